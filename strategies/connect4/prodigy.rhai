//! Taught itself by self-play with search, from the discs and the cells that would complete a line.
//!
//! Its model was made, on one core, by:
//!   plotwright train prodigy.rhai --minutes 15 --threads 1 --seed 1
const GAME = "connect4";
const MODEL = #{ file: "prodigy.safetensors", inputs: ["cells", "threat_cells"], policy: true };
const SEARCH = #{ playouts: 800 };
