const GAME = "tetris";
