const GAME = "pairs"; const WEIGHTS = #{ heap: 1 }; const SEARCH = #{ playouts: 6 };
