const EXTENDS = "warlord";
