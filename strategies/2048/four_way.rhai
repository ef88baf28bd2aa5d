//! Slides in any of the four directions, at random.
const EXTENDS = "two_way";

// `parent::` reaches the function that this one replaces.
fn directions() {
    parent::directions() + ["right", "down"]
}
