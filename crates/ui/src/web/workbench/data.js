// The types of the topics in the server's feed. The Rust files in `serve/` write them.

/** @typedef {import("#parts/seats.js").Seat} Seat */
/** @typedef {"left" | "right" | "up" | "down" | { char: string }} Key */

/**
 * @typedef {object} Setup
 * @property {string} rules
 * @property {string} game
 * @property {string} score_name
 * @property {[string, string][]} shapes
 * @property {{ key: Key, action: string, has_button: boolean }[]} keys
 * @property {GameOption[]} position_options
 * @property {GameOption[]} progress_options
 * @property {boolean} has_rival_boards
 */

/** @typedef {{ name: string, value_name: string | null, help: string }} GameOption */

/**
 * @typedef {object} Place
 * @property {boolean} is_past
 * @property {number} moment
 * @property {number} step
 * @property {number} first
 * @property {number} last
 * @property {boolean} has_earlier_game
 * @property {boolean} has_later_game
 */

/** A rectangle of a scene, by its middle. @typedef {{ x: number, y: number, width: number, height: number }} Area */

/**
 * @typedef {object} OfferedMove
 * @property {number} mv
 * @property {number} action
 * @property {string} name
 * @property {string} caption what its button says
 * @property {[x: number, y: number, letter: string][]} outline where a falling piece would land
 * @property {{ from: Area | null, at: Area }[]} spots where on the scene it is made, and with which piece
 */

/**
 * @typedef {object} Offer
 * @property {number} seat
 * @property {number} moves_made
 * @property {OfferedMove[]} moves
 * @property {number | null} slots the number of the game's actions, if each can have a place in a row of buttons
 */

/**
 * @typedef {object} Games
 * @property {string} seed
 * @property {number} game
 * @property {string} unit what a step is called
 * @property {number | null} stored_game the game's number in its results folder, if it came from one
 * @property {number} opening how many random moves come before the first step
 * @property {string | null} chapter what the parts of the game are called, such as "hand", if it has any
 * @property {{ name: string, is_human: boolean, is_stand_in: boolean }[]} players
 * @property {Seat[]} seats
 * @property {import("#parts/seats.js").Attack[] | null} blows
 * @property {boolean} has_plots
 * @property {boolean} is_shared
 * @property {Place} place
 * @property {boolean} is_paused
 * @property {number} doublings the speed, as a power of two
 * @property {boolean} has_ended
 * @property {boolean} is_last
 * @property {boolean} has_failed
 * @property {Offer | null} offer the human player's legal moves, when it is their turn
 * @property {string[]} lineups
 * @property {number} lineup
 * @property {number | null} followed
 * @property {{ moment: number, text: string }[]} marks the followed seat's worst moments, worst first
 * @property {boolean} is_explained
 * @property {boolean} has_stale_reasons
 * @property {boolean} has_secrets
 */

/** @typedef {{ name: string, factors: { reading: number, weight: number } | null, amount: number | null }} Share */

/**
 * @typedef {object} Candidate
 * @property {number} rank
 * @property {string} label
 * @property {number | null} value
 * @property {number} depth
 * @property {number | null} prior the odds that the policy or `prior` gives the move, before any search
 * @property {number | null} probability how often the script plays the move here, if it mixes its moves
 * @property {boolean} is_played
 * @property {string | null} board null if the scene after the move would rest on a guess
 * @property {Share[]} shares
 * @property {{ label: string, board: string | null }[]} line the principal variation after this move
 */

/**
 * @typedef {object} Reasons
 * @property {number} move_number
 * @property {string} plot
 * @property {string | null} how_chosen how the first move was picked, unless the values decided
 * @property {string[]} answers what the script's other hooks, such as `attack`, would do here
 * @property {boolean} has_secrets whether the game has hidden information, so the board after a move is a guess
 * @property {number} count the number of moves, including those left out of `moves`
 * @property {Seat["kind"]} kind
 * @property {number} columns
 * @property {string} before the board before the move
 * @property {Candidate[]} moves
 */

/** @typedef {{ seat: number, reasons?: Reasons, remark?: string }} Why */

/**
 * @typedef {object} Slider
 * @property {{ plot: string | null, name: string }} key
 * @property {boolean} is_parameter
 * @property {number} written
 * @property {number} value
 * @property {boolean} is_fixed
 * @property {[number, number] | null} bounds
 * @property {string} help
 */

/**
 * @typedef {object} History
 * @property {string} goal
 * @property {number} games
 * @property {number} moves
 * @property {string} unit
 * @property {{ games: number, moves: number, mean: number, stderr: number }[]} curve
 */

/**
 * @typedef {object} Script
 * @property {number} entrant
 * @property {string} name
 * @property {string[]} plots
 * @property {string | null} file
 * @property {number} version
 * @property {string | null} mistake
 * @property {Slider[]} sliders
 * @property {number} moved
 * @property {boolean} has_changed whether the file was edited after the sliders were moved
 * @property {{ is_good: boolean, text: string } | null} outcome
 * @property {string | null} fault the error that the sliders' values cause in the script
 * @property {{ file: string | null, exists: boolean, history: History | null } | null} model
 */

/**
 * @typedef {object} Written
 * @property {string | null} board
 * @property {Record<string, string>} options
 * @property {Written[]} [rivals]
 * @property {string} [previous_plot]
 */

/**
 * @typedef {object} Position
 * @property {Written & { script: number, author: string }} form
 * @property {boolean} is_thinking
 * @property {Seat} [seat]
 * @property {Seat[]} [rivals]
 * @property {string | null} added what came of adding the position to the suite
 * @property {Written | null} [written]
 * @property {OfferedMove[]} [moves]
 * @property {string[]} [notices]
 * @property {string[]} [prints]
 * @property {string} [error]
 * @property {Reasons} [reasons]
 */

/**
 * @typedef {object} Rung
 * @property {string} name
 * @property {boolean} is_current
 * @property {number} merit its Elo, or its mean score
 * @property {number | null} merit_error
 * @property {number} games
 * @property {number} points
 * @property {number} mean_score
 * @property {number} forfeits
 * @property {{ lead: number, error: number | null, is_better: boolean | null } | null} trend
 */

/** @typedef {{ rank: "wins" | "score", rungs: Rung[], games: number, is_resting: boolean }} Ladder */
/** @typedef {{ is_running: boolean, error?: string | null, mistakes?: Record<string, string | null> }} Job */
/** @typedef {Job & { ladder?: Ladder }} LadderJob */
/** @typedef {{ entrant?: number, minutes?: number, share?: number, history?: History, is_saved?: true }} Run */
/** @typedef {Job & Run} TrainingJob */
/** @typedef {{ tone: "plain" | "good" | "warning" | "bad", text: string }} LogEntry */

/**
 * @typedef {object} State
 * @property {Setup} setup
 * @property {Games} games
 * @property {Why | null} why
 * @property {{ entries: LogEntry[], mistakes: Record<string, LogEntry> }} log
 * @property {Script[]} scripts
 * @property {Position | null} position
 * @property {LadderJob} ladder
 * @property {TrainingJob} training
 */

/**
 * A part of the page.
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {(state: State) => void} show
 */

export const TOPICS = ["setup", "games", "why", "log", "scripts", "position", "ladder", "training"];
