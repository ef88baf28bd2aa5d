//! Plays whist by imagining the other hands, and playing each such deal out at random.
const GAME = "whist";
const SEARCH = #{ playouts: 300 };
