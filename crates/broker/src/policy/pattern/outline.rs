//! A quick way to tell that a pattern cannot match a name, since every name meets every policy.

use super::{Anchor, Bits, Part};

/// Stands before the first byte and after the last.
const EDGE: u8 = 0;
/// Digits, capitals, small letters and the rest.
const KINDS: u8 = 4;
/// More alternatives than this are not told apart.
const MOST_WAYS: usize = 64;

/// A bit for each kind of byte in a text and, hashed, for each pair of neighbours.
#[derive(Clone, Copy)]
pub struct Outline(Bits);

impl Outline {
    pub fn of(name: &str) -> Self {
        let bytes = super::searched(name).iter().copied();
        let before = [EDGE].into_iter().chain(bytes.clone());
        let pairs = before.zip(bytes.clone().chain([EDGE]));
        Self(bytes.map(kind).chain(pairs.map(pair)).collect())
    }

    #[inline(always)]
    pub(super) fn has(&self, needed: &Self) -> bool {
        self.0.includes(&needed.0)
    }
}

fn kind(byte: u8) -> u8 {
    match byte {
        b'0'..=b'9' => 0,
        b'A'..=b'Z' => 1,
        b'a'..=b'z' => 2,
        _ => 3,
    }
}

fn pair((first, second): (u8, u8)) -> u8 {
    let [first, second] = [first, second].map(|byte| u32::from(byte.to_ascii_lowercase()));
    let hash = (first << 8 | second).wrapping_mul(0x9E37_79B1) >> 16;
    KINDS + (hash % (256 - u32::from(KINDS))) as u8
}

/// One way through a pattern, so far.
#[derive(Clone, Copy)]
struct Way {
    needs: Bits,
    /// The byte just passed, if it is known.
    last: Option<u8>,
}

impl Way {
    fn then(self, byte: Option<u8>, kind: Option<u8>) -> Self {
        let more = self.last.zip(byte).map(pair).into_iter().chain(kind);
        Self {
            needs: self.needs | more.collect(),
            last: byte,
        }
    }
}

/// A name that matches has at least one of these.
pub(super) fn needed_by(whole: &Part) -> Vec<Outline> {
    let start = Way {
        needs: Bits::NONE,
        last: None,
    };
    let ways = through(whole, &[start]);
    ways.iter().map(|way| Outline(way.needs)).collect()
}

fn through(part: &Part, ways: &[Way]) -> Vec<Way> {
    let all_then = |ways: &[Way], byte, kind| -> Vec<Way> {
        ways.iter().map(|way| way.then(byte, kind)).collect()
    };
    match part {
        Part::Byte(bytes) => {
            let only = |sort: fn(u8) -> u8| {
                let first = sort(bytes.iter().next()?);
                bytes.iter().all(|it| sort(it) == first).then_some(first)
            };
            all_then(ways, only(|it| it.to_ascii_lowercase()), only(kind))
        }
        Part::Sequence(parts) => parts
            .iter()
            .fold(ways.to_vec(), |ways, part| through(part, &ways)),
        Part::Either(parts) => {
            let each = parts.iter().flat_map(|part| through(part, ways));
            let all: Vec<Way> = each.take(MOST_WAYS + 1).collect();
            match all.len() {
                ..=MOST_WAYS => all,
                _ => all_then(ways, None, None),
            }
        }
        Part::Repeat { least: 0, .. } => all_then(ways, None, None),
        Part::Repeat { part, .. } => all_then(&through(part, ways), None, None),
        Part::Anchor(Anchor::Start) => {
            let at_start = |way: &Way| Way {
                last: Some(EDGE),
                ..*way
            };
            ways.iter().map(at_start).collect()
        }
        Part::Anchor(Anchor::End) => all_then(&all_then(ways, Some(EDGE), None), None, None),
        Part::Anchor(Anchor::WordEdge(_)) | Part::Look { .. } => ways.to_vec(),
    }
}
