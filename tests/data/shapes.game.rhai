//! A game that shows each kind of shape. It ends with the move 9.
const SEATS = 1;

fn start() { #{ last: -1 } }

fn moves(state) { if state.last == 9 { [] } else { 0..10 } }

fn play(state, move) { #{ last: move } }

fn payoff(state, seat) { 0 }

fn scene(view, seat) {
    let moves = (0..10).map(|move| if view.last != 9 { move });
    [
        #{ shape: "heading", text: "part 1" },
        #{ shape: "table", at: [-1, -1], size: [10, 7] },
        #{ shape: "grid", size: [8, 1], colour: ["wood", "brown"], columns: "abcdefgh" },
        #{ shape: "cell", at: 0, color: "red", move: moves[0] },
        #{ shape: "disc", at: 1, seat: 0, move: moves[1] },
        #{ shape: "piece", at: 2, text: "♘", move: moves[2] },
        #{ shape: "card", at: 3, text: "Th", move: moves[3] },
        #{ shape: "die", at: 4, value: 5, move: moves[4] },
        #{ shape: "counter", at: 5, value: 42, move: moves[5] },
        #{ shape: "label", at: 6, text: "go", move: moves[6] },
        #{ shape: "mark", at: 7, move: moves[7] },
        #{ shape: "label", at: [4, 3], align: "left", text: "<b>&amp;</b>" },
        #{ shape: "hexes", at: [0, 3], size: 2 },
        #{ shape: "cell", at: [1, 1], move: moves[8] },
        #{ shape: "line", at: 0, to: 1, colour: "#123456" },
        #{ shape: "caption", seat: 0, text: "</svg><img src=x onerror=alert(1)>" },
        if view.last != 9 { #{ shape: "button", move: 9, text: "give up" } },
    ]
}
