//! Learns Connect Four from its own games: plotwright train connect4_network.rhai --minutes 5
const GAME = "connect4";
const MODEL = #{
    file: "connect4_network.safetensors",
    inputs: ["cells", "threat_cells", "my_turn", "open_twos", "wins_at_hand", "rival_wins_at_hand"],
};
const SEARCH = #{ depth: 4 };
