const GAME = "tetris";
const MODEL = #{ file: "blocks.safetensors", inputs: ["heights", "holes", "lines"], hidden: [3, 2] };
