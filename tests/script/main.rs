//! Strategies and games that are scripts.

mod games;
mod strategies;

use plotwright_arena::{Contestant, MatchConfig, MatchRunner, following, game_seed, silent};
use plotwright_core::{Result, Rules, threads};
use plotwright_script::{LiveStrategy, Strategy};

/// One game, played a few decisions at a time.
struct Solo(MatchRunner);

impl Solo {
    fn new(strategy: &Strategy, seed: u64) -> Self {
        Self::start(strategy.rules(), seed, &*silent(strategy.clone()))
    }

    fn following(live: &LiveStrategy, seed: u64) -> Self {
        Self::start(live.current().rules(), seed, &*following(live.clone()))
    }

    fn start(rules: &Rules, seed: u64, contestant: &dyn Contestant) -> Self {
        Self(MatchRunner::new(&MatchConfig::new(rules.clone(), None), game_seed(seed, 0), &[contestant]).unwrap())
    }

    fn advance(&mut self, decisions: u64) -> Result<()> {
        let mut made = 0;
        threads::with_large_stack(|| {
            self.0
                .finish(|more| {
                    made += more;
                    made < decisions
                })
                .unwrap();
            self.0.check_no_fault()
        })
    }

    fn moves(&self) -> u64 {
        self.0.moves_made(0)
    }

    fn board(&self) -> String {
        self.0.panels().unwrap()[0].grid.lines().join("\n")
    }
}

/// How many cases a generator should write. The variable `PLOTWRIGHT_CASES` asks for more.
fn generated_cases(usual: u64) -> u64 {
    std::env::var("PLOTWRIGHT_CASES").map_or(usual, |cases| cases.parse().unwrap())
}
