//! A tape is the replay record of one seat: numbers packed into text that needs no escaping in JSON, CSV or HTML.

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
/// Digits below this end a number; the other sixteen each carry four low bits and continue it.
const FINAL_DIGITS: u32 = 48;

#[derive(Clone, Debug)]
pub struct Tape(Option<String>);

impl Tape {
    pub fn new(record: bool) -> Self {
        Self(record.then(String::new))
    }

    #[inline]
    pub fn write(&mut self, mut number: u32) {
        let Some(text) = &mut self.0 else { return };
        while number >= FINAL_DIGITS {
            text.push(DIGITS[(FINAL_DIGITS + number % 16) as usize].into());
            number /= 16;
        }
        text.push(DIGITS[number as usize].into());
    }

    pub fn text(&self) -> String {
        self.0.clone().unwrap_or_default()
    }
}

/// Iterates over a tape's numbers, and stops at the first invalid character or number.
#[derive(Clone, Debug)]
pub struct TapeReader(std::vec::IntoIter<u8>);

impl TapeReader {
    pub fn new(text: &str) -> Self {
        Self(Vec::from(text).into_iter())
    }
}

impl Iterator for TapeReader {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        let mut number: u64 = 0;
        for shift in (0..32).step_by(4) {
            let byte = self.0.next()?;
            let digit = DIGITS.iter().position(|&known| known == byte)? as u64;
            match digit.checked_sub(FINAL_DIGITS.into()) {
                Some(low) => number |= low << shift,
                None => return u32::try_from(number | digit << shift).ok(),
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(plotwright_testing::seeded(256))]

        #[test]
        fn numbers_read_back(numbers: Vec<u32>, shift in 0..32u32) {
            let numbers: Vec<u32> = numbers.iter().map(|n| n >> shift).collect();
            let mut tape = Tape::new(true);
            for &n in &numbers {
                tape.write(n);
            }
            assert_eq!(TapeReader::new(&tape.text()).collect::<Vec<_>>(), numbers);
        }
    }
}
