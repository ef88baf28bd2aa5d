//! The functions through which the host calls a script.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    Plot,
    Choose,
    Reward,
    Evaluate,
    Line,
    Attack,
}

impl Hook {
    pub const ALL: [Self; 6] = [Self::Plot, Self::Choose, Self::Reward, Self::Evaluate, Self::Line, Self::Attack];

    pub fn name(self) -> &'static str {
        ["plot", "choose", "reward", "evaluate", "line", "attack"][self as usize]
    }

    /// What the first parameter is; the second is always `w`.
    pub fn subject(self) -> &'static str {
        ["turn", "turn", "step", "board", "ranks", "turn"][self as usize]
    }

    /// Pure hooks give the same value every time, and so can be compiled.
    pub fn is_pure(self) -> bool {
        matches!(self, Self::Reward | Self::Evaluate | Self::Line)
    }

    pub fn signature(self) -> String {
        format!("{}({}, w)", self.name(), self.subject())
    }
}
