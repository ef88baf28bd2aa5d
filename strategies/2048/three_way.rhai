//! Slides left, right or up, at random.
const EXTENDS = "two_way";

// The parent's `choose` now calls this one.
fn directions() {
    ["left", "right", "up"]
}
