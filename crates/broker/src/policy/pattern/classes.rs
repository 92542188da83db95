//! The sets of bytes that have a name. Erlang's PCRE reads a byte above 127 as Latin-1.

use super::Bits;

/// Each pair of bytes is the first and the last of a range.
fn ranges(ends: &[u8]) -> Bits {
    ends.chunks(2).flat_map(|pair| pair[0]..=pair[1]).collect()
}

const UPPER: &[u8] = b"AZ\xC0\xD6\xD8\xDE";
const LOWER: &[u8] = b"az\xAA\xAA\xB5\xB5\xBA\xBA\xDF\xF6\xF8\xFF";

/// As in `[[:alpha:]]`.
pub fn named(name: &[u8]) -> Option<Bits> {
    let letters = || ranges(UPPER) | ranges(LOWER);
    Some(match name {
        b"alpha" => letters(),
        b"alnum" => letters() | ranges(b"09"),
        b"word" => letters() | ranges(b"09__"),
        b"upper" => ranges(UPPER),
        b"lower" => ranges(LOWER),
        b"digit" => ranges(b"09"),
        b"xdigit" => ranges(b"09afAF"),
        b"space" => ranges(b"\t\r  "),
        b"blank" => ranges(b"\t\t  "),
        b"punct" => ranges(b"!/:@[`{~"),
        b"graph" => ranges(b"!~"),
        b"print" => ranges(b" ~"),
        b"cntrl" => ranges(b"\0\x1F\x7F\x7F"),
        b"ascii" => ranges(b"\0\x7F"),
        _ => return None,
    })
}

/// As in `\d`. The capital letter stands for the rest.
pub fn escaped(letter: u8) -> Option<Bits> {
    let bytes = match letter.to_ascii_lowercase() {
        b'd' => named(b"digit")?,
        b'w' => named(b"word")?,
        b's' => named(b"space")?,
        b'h' => ranges(b"\t\t  \xA0\xA0"),
        b'v' => ranges(b"\n\r\x85\x85"),
        _ => return None,
    };
    Some(if letter.is_ascii_uppercase() {
        !bytes
    } else {
        bytes
    })
}

pub fn word() -> Bits {
    escaped(b'w').expect("it is listed")
}

pub fn in_both_cases(bytes: Bits) -> Bits {
    let upper = ranges(UPPER);
    let letters = bytes.iter().filter(|byte| upper.contains(byte & !0x20));
    bytes | letters.map(|byte| byte ^ 0x20).collect()
}
