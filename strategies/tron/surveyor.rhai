//! Takes the most territory, as a flood fill from all the riders measures it, even if the rivals guess its move.
const GAME = "tron";
const WEIGHTS = #{
    is_riding: 1000,
    territory: 1,
    // With room to spare, keeping to the walls wastes the fewest cells.
    exits: -0.3,
};
const SEARCH = #{ method: "alphabeta", nodes: 5_000 };
