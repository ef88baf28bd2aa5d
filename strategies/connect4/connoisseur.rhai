//! Knows which threats will decide the ending, and searches as deeply as its budget allows.
const GAME = "connect4";
const WEIGHTS = #{
    centre: 3,
    open_twos: 1,
    threats: 3,
    rival_threats: -3,
    good_threats: 8,
    rival_good_threats: -8,
};
const SEARCH = #{ nodes: 200_000 };
