//! Keyboard input, and the menu in which a person picks a legal move with the arrows or by typing its name.

use serde::{Deserialize, Serialize};

/// After this key, further keys spell the start of a move's name.
pub const START_TYPING: char = '/';
const DIGITS: [Key; 10] = {
    let mut keys = [Key::Char('0'); 10];
    let mut digit = 0;
    while digit < 10 {
        keys[digit as usize] = Key::Char((b'0' + digit) as char);
        digit += 1;
    }
    keys
};

/// A key that a person plays with. Each game says what its keys do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Key {
    Left,
    Right,
    Up,
    Down,
    Char(char),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct KeyBinding {
    pub keys: &'static [Key],
    /// How the on-screen hints name these keys. An empty label leaves them out of the hints.
    pub label: &'static str,
    pub action: &'static str,
}

#[derive(Clone, Default)]
pub struct Menu {
    /// The name of the highlighted move. It stays highlighted on the next turn if it is still legal.
    marked: String,
    /// The index of the highlighted move, which is needed because two moves may have the same name.
    place: usize,
    typed: Option<String>,
}

impl Menu {
    pub const KEYS: [KeyBinding; 4] = [
        KeyBinding { keys: &[Key::Left, Key::Right, Key::Up, Key::Down], label: "← →", action: "pick a move" },
        KeyBinding { keys: &[Key::Char(START_TYPING)], label: "/", action: "type it" },
        KeyBinding { keys: &[Key::Char(' ')], label: "space", action: "play it" },
        KeyBinding { keys: &DIGITS, label: "", action: "play the move of that name" },
    ];

    /// Shows the highlighted move, as in `call (2/3)`. `names` lists the legal moves, and must not be empty.
    pub fn text(&self, names: &[String]) -> String {
        let place = self.place_among(names);
        format!("{} ({}/{})", names[place], place + 1, names.len())
    }

    /// Handles a key press. If the key plays a move, returns that move's index. `others` has the other names of
    /// each move, if the game gives any.
    pub fn press(&mut self, key: Key, names: &[String], others: &[Vec<String>]) -> Option<usize> {
        self.place = self.place_among(names);
        let typed = self.typed.take();
        let mut plays = false;
        match key {
            Key::Left | Key::Up => self.place = (self.place + names.len() - 1) % names.len(),
            Key::Right | Key::Down => self.place = (self.place + 1) % names.len(),
            Key::Char(' ') => plays = true,
            Key::Char(START_TYPING) => self.typed = Some(String::new()),
            Key::Char(letter) => plays = self.type_on(typed, letter, names, others),
        }
        self.marked.clone_from(&names[self.place]);
        plays.then_some(self.place)
    }

    fn place_among(&self, names: &[String]) -> usize {
        if names.get(self.place) == Some(&self.marked) {
            return self.place;
        }
        names.iter().position(|name| *name == self.marked).unwrap_or(0)
    }

    /// Adds a typed letter and highlights the shortest name with that prefix. Returns true if the move should be played
    /// at once, because the letter alone is a whole name and no other name begins with it.
    fn type_on(&mut self, so_far: Option<String>, letter: char, names: &[String], others: &[Vec<String>]) -> bool {
        let start = format!("{}{letter}", so_far.as_deref().unwrap_or_default());
        let lower = start.to_lowercase();
        let others = others.iter().enumerate().flat_map(|(place, names)| names.iter().map(move |name| (place, name)));
        let mut fitting = Vec::from_iter(names.iter().enumerate().chain(others));
        fitting.retain(|(_, name)| name.to_lowercase().starts_with(&lower));
        let Some(&(place, shortest)) = fitting.iter().min_by_key(|(_, name)| (name.len(), !name.starts_with(&start)))
        else {
            self.typed = so_far;
            return false;
        };
        self.place = place;
        if so_far.is_none() && fitting.len() == 1 && shortest.to_lowercase() == lower {
            return true;
        }
        self.typed = Some(start);
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn played(menu: &mut Menu, keys: &str, names: &str) -> Vec<String> {
        let names: Vec<String> = names.split(' ').map(str::to_owned).collect();
        keys.chars()
            .filter_map(|key| menu.press(Key::Char(key), &names, &[]))
            .map(|place| names[place].clone())
            .collect()
    }

    #[test]
    fn a_name_is_typed_and_a_digit_plays_only_where_no_other_name_begins_with_it() {
        for (keys, expected) in
            [("2", "2"), ("1 ", "1"), ("12 ", "12"), ("/QH ", "Qh"), ("/b/qxs ", "Qs"), ("/2 ", "2")]
        {
            assert_eq!(played(&mut Menu::default(), keys, "12 1 2 b2 Qh Qs"), [expected], "{keys}");
        }
    }

    #[test]
    fn a_move_is_typed_by_its_other_names_too() {
        let names = ["f2f3", "g1f3", "b2c3", "d2c3"].map(str::to_owned);
        let others = ["f3", "Nf3", "bxc3", "Bxc3"].map(|name| vec![name.to_owned()]);
        for (place, name) in others.iter().enumerate() {
            let mut menu = Menu::default();
            let keys = format!("/{} ", name[0]);
            assert_eq!(keys.chars().find_map(|key| menu.press(Key::Char(key), &names, &others)), Some(place));
        }
    }

    #[test]
    fn the_last_move_stays_marked() {
        let mut menu = Menu::default();
        assert_eq!(played(&mut menu, " ", "call raise"), ["call"]);
        assert_eq!(played(&mut menu, " ", "fold call raise"), ["call"]);
    }
}
