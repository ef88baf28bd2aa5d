//! The whole `plotwright` command line, with one more game.
//!
//! ```text
//! cargo run --release --example pig -- tournament steady daring timid --rule goal=50
//! ```

mod game;

use std::process::ExitCode;

use plotwright::{MeteredAllocator, Registry};

#[global_allocator]
static ALLOCATOR: MeteredAllocator = MeteredAllocator::new();

fn main() -> ExitCode {
    let registry = Registry::bundled()
        .with_game(game::Pig { goal: 100 })
        .with_strategy("steady", include_str!("steady.rhai"))
        .with_strategy("daring", include_str!("daring.rhai"))
        .with_strategy("timid", include_str!("timid.rhai"));
    plotwright::run_command_line(&registry)
}
