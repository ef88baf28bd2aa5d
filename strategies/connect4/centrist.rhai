//! Likes the middle and making threats, and looks four discs ahead. One to learn from.
//!
//! The search sees wins and losses by itself. The weights only rank the positions that are still open.
const GAME = "connect4";
const WEIGHTS = #{
    centre: 3,
    threats: 2,
    rival_threats: -2,
};
const SEARCH = #{ depth: 4 };
