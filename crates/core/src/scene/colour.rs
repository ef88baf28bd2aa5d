//! The colours of scenes, and their names.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rgb(pub [u8; 3]);

impl Rgb {
    pub const BLACK: Self = Self::hex(0x10141c);
    pub const WHITE: Self = Self::hex(0xf7f7f2);
    pub const FELT: Self = Self::hex(0x1d6b47);
    pub const WOOD: Self = Self::hex(0xd9b57f);
    /// The first eight are the colours of the seats, in order.
    pub const NAMED: [(&str, Self); 13] = [
        ("red", Self::hex(0xe5484d)),
        ("yellow", Self::hex(0xf5d033)),
        ("blue", Self::hex(0x2f6fdb)),
        ("green", Self::hex(0x4fbf5a)),
        ("purple", Self::hex(0xb069e0)),
        ("orange", Self::hex(0xf58f2b)),
        ("cyan", Self::hex(0x2fd0dd)),
        ("grey", Self::hex(0x8b93a3)),
        ("black", Self::BLACK),
        ("white", Self::WHITE),
        ("brown", Self::hex(0xa3764f)),
        ("felt", Self::FELT),
        ("wood", Self::WOOD),
    ];

    pub const fn hex(number: u32) -> Self {
        let [_, red, green, blue] = number.to_be_bytes();
        Self([red, green, blue])
    }

    /// Reads a colour's name, or `#rrggbb`.
    pub fn parse(text: &str) -> Option<Self> {
        if let Some(digits) = text.strip_prefix('#') {
            let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
            return if is_hex { u32::from_str_radix(digits, 16).ok().map(Self::hex) } else { None };
        }
        Self::NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|&(_, colour)| colour)
    }

    /// The colour of each seat. One that is named after a colour has that one, and the rest take those that are left.
    pub fn of_seats(seats: usize, names: &[String]) -> Vec<Self> {
        let own = Vec::from_iter((0..seats).map(|seat| names.get(seat).and_then(|name| Self::parse(name))));
        let mut left = Self::NAMED.iter().map(|&(_, colour)| colour).filter(|&colour| !own.contains(&Some(colour)));
        own.iter().map(|own| own.or_else(|| left.next()).unwrap_or(Self::WHITE)).collect()
    }

    pub fn name(self) -> Option<&'static str> {
        Self::NAMED.iter().find(|&&(_, colour)| colour == self).map(|&(name, _)| name)
    }

    /// Black or white, whichever is easier to read on this colour.
    pub fn ink(self) -> Self {
        let [red, green, blue] = self.0.map(u32::from);
        if 299 * red + 587 * green + 114 * blue > 140_000 { Self::BLACK } else { Self::WHITE }
    }

    /// The colour that lies `share` of the way from this one to `other`.
    pub fn mixed(self, other: Self, share: f32) -> Self {
        Self(std::array::from_fn(|at| (f32::from(self.0[at]) * (1.0 - share) + f32::from(other.0[at]) * share) as u8))
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}
