const GAME = "tetris";
const MODEL = #{ file: "numpy_net.safetensors", inputs: ["holes", "heights"], hidden: [3, 2] };
