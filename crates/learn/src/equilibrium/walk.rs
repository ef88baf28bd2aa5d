//! A game as a solver sees it: every seat's moves and chance's, from the real positions.

use plotwright_core::{
    Action, Actor, GivenPosition, Interests, Line, MoveBatch, Position, Result, Rules, limits, referee_line,
};

/// What a finished game is worth to each seat.
pub type Worths = [f64; limits::SEATS];

pub struct Game {
    pub rules: Rules,
    pub start: Box<dyn Position>,
    pub seats: usize,
    /// As in a match, the game ends when the seat to move has made this many moves.
    pub max_moves: u64,
}

impl Game {
    pub fn new(rules: &Rules, max_moves: Option<u64>) -> Result<Self> {
        let start = rules.set.set_up(&GivenPosition::default())?;
        let max_moves = max_moves.unwrap_or(limits::MOVES_OF_A_SEAT);
        Ok(Self { rules: rules.clone(), seats: start.seats(), start, max_moves })
    }

    /// Whether there are two seats, and one loses whatever the other wins.
    pub fn is_two_seat_zero_sum(&self) -> bool {
        self.seats == 2 && self.rules.properties().objective.interests == Interests::Opposed
    }

    pub fn worths(&self, payoffs: &[i64]) -> Worths {
        let objective = &self.rules.properties().objective;
        std::array::from_fn(|seat| if seat < self.seats { objective.worth(payoffs, seat) } else { 0.0 })
    }

    /// What worths are counted in. In a game played to win, a win is 1 point and a loss -1.
    pub fn unit(&self) -> &str {
        let properties = self.rules.properties();
        if properties.objective.plays_to_win() { "points" } else { &properties.score_name }
    }

    /// The position that a path leads to. Each step of a path is an index among the legal moves.
    pub fn position_after(&self, path: &[u32]) -> Result<Box<dyn Position>> {
        let mut position = self.start.fork();
        for &index in path {
            position.play(position.moves()[index as usize])?;
        }
        Ok(position)
    }

    /// A path as `--moves` takes it.
    pub fn record_of(&self, path: &[u32]) -> Result<String> {
        let mut position = self.start.fork();
        let mut record = String::new();
        for &index in path {
            let mv = position.moves()[index as usize];
            record += &position.move_name(mv)?;
            position.play(mv)?;
            record.push(if position.is_within_joint_move() { '+' } else { ' ' });
        }
        Ok(record.trim_end_matches([' ', '+']).to_owned())
    }
}

/// Goes up and down a game's tree, and knows the path to where it is.
pub struct Walk<'a> {
    pub game: &'a Game,
    pub path: Vec<u32>,
    line: Box<dyn Line>,
    moves_made: [u64; limits::SEATS],
}

impl<'a> Walk<'a> {
    pub fn new(game: &'a Game) -> Self {
        Self { game, path: Vec::new(), line: referee_line(&*game.start), moves_made: [0; limits::SEATS] }
    }

    #[inline]
    pub fn actor(&self) -> Actor {
        match self.line.actor() {
            Actor::Seat(seat) if self.moves_made[seat] >= self.game.max_moves => Actor::Nobody,
            actor => actor,
        }
    }

    pub fn actions(&self) -> Vec<Action> {
        let mut actions = Vec::with_capacity(self.line.move_count());
        self.line.actions(&mut actions);
        actions
    }

    /// The probability of each outcome, at a chance node.
    pub fn odds(&mut self) -> Result<Vec<f64>> {
        let mut odds = Vec::with_capacity(self.line.move_count());
        self.line.odds(&mut odds).map(|()| odds)
    }

    pub fn move_count(&self) -> usize {
        self.line.move_count()
    }

    pub fn view_key(&mut self, seat: usize) -> Result<u64> {
        self.line.view_key(seat)
    }

    /// The position as `seat` sees it, for a script to read.
    pub fn board(&mut self, seat: usize) -> Result<&dyn MoveBatch> {
        self.line.board(seat)
    }

    #[inline]
    pub fn play(&mut self, index: usize) -> Result<()> {
        if let Actor::Seat(seat) = self.line.actor() {
            self.moves_made[seat] += 1;
        }
        self.path.push(index as u32);
        self.line.play(index)
    }

    #[inline]
    pub fn take_back(&mut self) {
        self.line.take_back();
        self.path.pop();
        if let Actor::Seat(seat) = self.line.actor() {
            self.moves_made[seat] -= 1;
        }
    }

    pub fn worths(&mut self) -> Result<Worths> {
        let mut payoffs = [0; limits::SEATS];
        for (seat, payoff) in payoffs[..self.game.seats].iter_mut().enumerate() {
            *payoff = self.line.payoff(seat)?;
        }
        Ok(self.game.worths(&payoffs[..self.game.seats]))
    }
}
