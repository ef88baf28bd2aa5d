//! Each Tetris kernel, the move generator and the searches, timed in real play.
//!
//! Every primitive is added, with a weight too small to change a move, to the same strategy in the
//! same game. Its cost is its time less that of `baseline`.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use plotwright::{Playthrough, Rules, Strategy};

const PRIMITIVES: [&str; 14] = [
    "well_runs",
    "hole_depth",
    "rows_with_holes",
    "pattern_diversity",
    "max_height",
    "bumpiness",
    "sealed_holes",
    "covered_cells",
    "fitting_pieces",
    "flush_heights",
    "well_depth",
    "stack_bumpiness",
    "t_slot_lines",
    "t_twist_lines",
];

fn time(criterion: &mut Criterion, group: &str, name: &str, strategy: &Strategy, decisions: u64) {
    let mut group = criterion.benchmark_group(group);
    group.sample_size(20).throughput(Throughput::Elements(decisions));
    group.bench_function(name, |bencher| bencher.iter(|| Playthrough::new(strategy, 1).advance(decisions)));
}

fn load(name: &str, rules: &str) -> Strategy {
    Rules::load(rules).and_then(|rules| Strategy::load(name, &rules)).expect("it is bundled")
}

fn primitives(criterion: &mut Criterion) {
    let baseline = load("dellacherie", "classic");
    time(criterion, "primitive", "baseline", &baseline, 10_000);
    for name in PRIMITIVES {
        time(criterion, "primitive", name, &baseline.with_weight(name, 1e-300).expect("it is a primitive"), 10_000);
    }
}

fn searches(criterion: &mut Criterion) {
    time(criterion, "search", "reachable placements", &load("dellacherie", "guideline"), 10_000);
    time(criterion, "search", "routes and ticks", &load("dellacherie", "battle"), 1_000);
    time(criterion, "search", "beam", &load("champion", "guideline"), 10);
    time(criterion, "search", "expectimax", &load("expectimax", "standard"), 300);
}

criterion_group!(benches, primitives, searches);
criterion_main!(benches);
