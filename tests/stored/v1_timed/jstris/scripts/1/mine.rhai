const EXTENDS = "dt10";
const RULES = "ppt";
const WEIGHTS = #{ frames: -0.05, attack: 2 };
