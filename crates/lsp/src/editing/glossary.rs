//! The help text for the names that Plotwright defines. Game-specific names are in `GameInfo::glossary`.

/// Pairs of a name and its help text. A function's name includes its parameters, as in `min(a, b)`.
pub type Terms = &'static [(&'static str, &'static str)];

pub const CONSTANTS: Terms = &[
    ("GAME", "The game that it plays: a bundled one, or NAME for a file NAME.game.rhai beside this one."),
    ("RULES", "The rule set to use when a command gives none."),
    ("EXTENDS", "A bundled strategy or a file, whose constants and functions this script inherits."),
    ("WEIGHTS", "A weight for each primitive that counts. The host adds up weight times primitive."),
    ("PARAMS", "Numbers of your own, or arrays of them, which hooks read from `w`. The host never sums them."),
    ("PRIMITIVES", "Functions of this script that serve as primitives, each with a line of help."),
    ("PATTERNS", "Pictures that serve as primitives, top row first: `#` is filled, `.` is empty and `?` is either."),
    ("MODEL", "What a learned evaluator looks at. `plotwright train` teaches it, and it adds the primitive `learned`."),
    ("PLOTS", "For each plot, the weights and parameters that differ in it, and optionally its own `search`."),
    ("DEFAULT_PLOT", "The plot in force at the start."),
    ("SEARCH", "How far to look ahead."),
    ("TUNE", "`[low, high]` or `[low, high, step]` for each weight or search key that `plotwright tune` may vary."),
];

pub const HOOKS: Terms = &[
    ("plot", "Called before each decision. Returns a plot's name, `()` to stay, or `#{ plot, set, search }`."),
    ("choose", "Called at each decision. Returns a move, moves to search among, a map of probabilities, or `()`."),
    ("reward", "The value of one move; the search adds these up. Without it, `step.weighted(w)`."),
    ("evaluate", "The value of a board at which the search stops. Without it, `board.weighted(w)`."),
    ("prior", "How promising a move is to its maker, as a logit. Alpha-beta and MCTS try the best first."),
    ("noisy", "Whether alpha-beta follows this move past its depth, as chess programs do captures."),
    ("playout", "A move's weight in the random games of MCTS, from 0 up. Without it, 1."),
    ("situation", "With the `goal` \"equilibrium\": an array of integers, which is all that the model tells apart."),
    ("finish", "Called once, when the game ends. Returns a map of numbers, which are the game's stats."),
];

pub const GAME_CONSTANTS: Terms = &[
    ("SEATS", "How many play, from 1 to 8."),
    (
        "GOAL",
        "`\"win\"` if only the order of the payoffs counts, or `\"score\"` if every point does. By default, inferred.",
    ),
    ("TEAMS", "The seats that win together, as in `[[0, 2], [1, 3]]`. By default, those that are always paid alike."),
    ("UNIT", "What screens call the score, such as `\"chips\"`."),
    ("ACTIONS", "How many action numbers the moves use, from 0. By default, one more than the greatest move seen."),
    ("REPETITIONS", "A position that comes up this often ends the game."),
    ("SYMMETRIES", "For `train`: each way to turn or mirror the board, as a map of where `moves` and each input go."),
    ("SEAT_NAMES", "What screens call the seats, as in `[\"White\", \"Black\"]`."),
    ("OPTIONS", "Defaults that `--rule KEY=VALUE` can change. A comment beside one is its help."),
    ("PRIMITIVES", "A line of help for each function `name(state, seat)` that strategies may read."),
];

pub const RULES: Terms = &[
    ("start", "The first state: a map of integers and booleans, and of arrays and maps of them."),
    ("moves", "The legal moves, or what chance may do, as integers in a fixed order. `[]` ends the game."),
    ("play", "The state after the move."),
    ("payoff", "What a finished game is worth to the seat, as a whole number. Higher is better."),
    ("to_move", "The seat to act, from 0, or `CHANCE`."),
    ("odds", "The weight of one of chance's moves, relative to the others."),
    ("view", "The state with all that the seat may not know blanked out."),
    ("guess", "A whole state that fits the view, drawn with `rand_int`, `rand_float` and `pick`."),
    ("move_name", "A word for the move, for people."),
    ("draw", "The state as an array of text rows."),
    ("scene", "What the seat sees, as an array of shapes such as `#{ shape: \"disc\", at: [0, 0], seat: 1 }`."),
    ("play_all", "The state after a move made at once. `moves` has each seat's move, or `()` if it had none."),
    ("key", "The part of the state that makes two positions the same, for search and `REPETITIONS`."),
    ("from_text", "The state that a typed position, such as a FEN, stands for. `throw` if it cannot be read."),
    ("to_text", "The position as text that `from_text` reads."),
    ("read_moves", "The names of the moves in a record that is written in the game's own way."),
    ("other_names", "An array of other names by which people may type the move."),
];

pub const CHANCE: Terms = &[
    ("CHANCE", "What `to_move` gives where chance acts."),
    ("EVERYONE", "What `to_move` gives where the seats move at once."),
];

pub const PARAMETERS: Terms = &[
    ("w", "The weights and parameters of the plot in force, as floats."),
    ("board", "A position, with its board primitives."),
    ("step", "One move, with its step primitives and the boards around it."),
    ("turn", "All that the player knows at this decision."),
    ("ranks", "For each cell of a row or column, log2 of its tile, or 0."),
];

pub const BOARD: Terms = &[
    ("weighted(w)", "The sum of weight times primitive, over the board primitives."),
    ("moves()", "The legal steps from this board; none if the game is over."),
    ("sample()", "The board after chance acts, by the script's own random numbers."),
];

pub const BOARD_OF_A_SCRIPT: Terms = &[("state", "The game's state, as the seat that decides may know it.")];

pub const STEP: Terms = &[
    ("board", "The board after the move."),
    ("before", "The board before the move."),
    ("depth", "How many moves ahead this move is, from 1."),
    ("weighted(w)", "The sum of weight times primitive, over the step primitives."),
];

pub const STEP_OF_A_SCRIPT: Terms = &[("name", "The move's name.")];

pub const FIELDS: Terms = &[
    ("board", "The position as it stands."),
    ("moves", "The legal steps."),
    ("move_number", "Counts this seat's moves, from 1."),
    ("score", "The score so far."),
    ("seat", "The number of the seat, from 0."),
    ("policy", "A solved model's probability for each legal move, by its name."),
];

pub const TURN_METHODS: Terms = &[
    ("search()", "The host's search, over all moves or those given: `#{ step, value, depth }` for each, best first."),
    ("nodes_left()", "How many more nodes the script may look at in this decision."),
];

pub const RANKED: Terms = &[
    ("step", "The move."),
    ("value", "The value that the search gives the move."),
    ("depth", "How many moves deep that value looks."),
];

pub const WEIGHTS: Terms = &[("plot", "The name of the plot in force; empty if there is none.")];

pub const SEARCH: Terms = &[
    ("method", "`\"beam\"`, `\"expectimax\"`, `\"alphabeta\"` or `\"mcts\"`."),
    ("depth", "How many moves to look ahead."),
    ("width", "The positions that a beam keeps at each level."),
    ("unknown", "How many pieces to look past the known ones."),
    ("nodes", "A budget of moves to score in one decision. 0 removes an inherited budget."),
    ("milliseconds", "A budget by the clock. A seed then no longer repeats a game."),
    ("ponder", "The `nodes` of the largest search that `plotwright bot` makes under timed rules."),
    ("threads", "Threads within one decision."),
    ("cutoff", "A search stops at positions less likely than this."),
    ("loss", "The value of a lost position."),
    ("floor", "A lower bound on each outcome's value when the search averages over random events."),
    ("playouts", "A budget of playouts, for Monte Carlo tree search."),
    ("rollout", "The most random moves in a playout, before the position is judged."),
    ("exploration", "UCT's constant, as a share of the gap between the best and the worst playout."),
    ("reduce_after", "Alpha-beta tries the moves after this many less deeply at first."),
];

pub const PLOT: Terms = &[("search", "The keys of `SEARCH` that differ in this plot.")];

pub const PLOT_ANSWER: Terms = &[
    ("plot", "The plot to be in from now on."),
    ("set", "Weights for this one decision."),
    ("search", "Keys of `SEARCH` for this one decision."),
];

pub const MODEL: Terms = &[
    ("file", "The model's file, beside the script."),
    ("goal", "What it learns: `\"reward\"`, `\"survival\"`, `\"result\"` or `\"equilibrium\"`."),
    ("tuples", "For tables: the groups of cells that each has an entry for, counted row by row from 0."),
    ("ranks", "For tables: how many kinds of cell they tell apart."),
    ("stages", "For tables: the large tiles from which a new set of tables is used, as `[16384, 16384 + 8192]`."),
    ("downgrade", "For tables: a board with this tile is searched with its large tiles halved."),
    ("bits", "For tables: 32, or 16 for a file half as large."),
    ("inputs", "For a network: the primitives that it reads."),
    ("hidden", "For a network: the units in each hidden layer."),
    ("policy", "With `true`, a network also learns which moves to try, by self-play with search."),
    ("playouts", "For a policy: the playouts for each move of a training game."),
];

pub const GOALS: Terms = &[
    ("reward", "The script's rewards that are still to come."),
    ("survival", "How long it can avoid losing."),
    ("result", "How the game will end."),
    ("equilibrium", "How often to play each move, so that no rival can exploit it."),
];

pub const PICTURE: Terms = &[
    ("rows", "The picture, top row first."),
    ("mirror", "Whether its mirror image counts too."),
    ("walls", "Whether it may overlap the walls and the floor by one cell, which count as filled."),
];

pub const FUNCTIONS: Terms = &[
    ("rand_int(low, high)", "A random integer, both ends included. It follows the game's seed."),
    ("rand_float()", "A random number from 0 up to 1. It follows the game's seed."),
    ("pick(array)", "One of the array's items, at random."),
    ("load(file)", "The contents of a JSON file. It works at the top level of a strategy."),
    ("print(value)", "Shows the value in the log. A function that prints is not compiled."),
    ("min(a, b)", "The smaller of two numbers."),
    ("max(a, b)", "The larger of two numbers."),
    ("abs(x)", "The number without its sign."),
    ("sqrt(x)", "The square root."),
    ("exp(x)", "e to this power."),
    ("ln(x)", "The natural logarithm."),
    ("log2(x)", "The logarithm to base 2."),
    ("floor(x)", "The number rounded down."),
    ("round(x)", "The nearest whole number."),
    ("to_int(x)", "As an integer, without its fraction."),
    ("to_float(x)", "As a float."),
    ("range(start, end, step)", "For `for`: the integers from `start` up or down to `end`, which is left out."),
];

pub const ARRAY: Terms = &[
    ("len()", "The number of items."),
    ("is_empty()", "Whether it has no items."),
    ("push(item)", "Adds an item at the end."),
    ("pop()", "Takes the last item off, and gives it."),
    ("contains(item)", "Whether it has this item."),
    ("map(closure)", "An array of what the closure gives for each item."),
    ("filter(closure)", "An array of the items for which the closure gives `true`."),
    ("find(closure)", "The first item for which the closure gives `true`, or `()`."),
    ("some(closure)", "Whether the closure gives `true` for any item."),
    ("all(closure)", "Whether the closure gives `true` for every item."),
    ("reduce(closure, start)", "Folds the items into one value, as in `.reduce(|sum, item| sum + item, 0)`."),
];

pub fn help_for(terms: &[(&'static str, &'static str)], name: &str) -> Option<&'static str> {
    terms.iter().find(|(term, _)| *term == name).map(|&(_, help)| help)
}
