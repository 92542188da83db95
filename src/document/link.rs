//! A drawing as a link: `#v1.` or `#v2.`, and the base64url of its saved form, compressed with zlib.

use base64::Engine;
use base64::alphabet::URL_SAFE;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::json::{larger_than, too_large};
use super::saved::{self, ReadError, Restored};
use super::{Document, limits};

/// Whatever follows a link may spill into its last character. The checksum guards the content.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));

const CUT: &str = "This link is cut off: its end is missing. Copy all of it, or ask for the \
                   drawing as a file.";
const DAMAGED: &str = "This link is damaged: some of its characters were changed or lost. Ask \
                       for it again, or for the drawing as a file.";

pub fn to_link(document: &Document) -> String {
    let json = saved::to_json(document);
    let mut text = json.to_string();
    let mut link = String::new();
    // Chat apps take a final `_` or `-` for punctuation. A space after the JSON changes the ending.
    for _ in 0..8 {
        let packed = compress_to_vec_zlib(text.as_bytes(), 6);
        link = format!("#v{}.{}", json[saved::MARKER], BASE64.encode(packed));
        if !link.ends_with(['_', '-']) {
            break;
        }
        text.push(' ');
    }
    link
}

/// Whether the text holds what is meant as a link to a drawing, of any version, whole or not.
pub fn is_link(text: &str) -> bool {
    find(text).is_some()
}

/// Takes a fragment or a whole URL, also amid other words and as chat and mail programs pass it on.
pub fn from_link(text: &str) -> Result<Restored, ReadError> {
    if text.len() > limits::FILE_BYTES {
        return Err(too_large());
    }
    from_link_within(text, limits::FILE_BYTES)
}

/// For links that come in bulk, of which none may unpack to more than `most_bytes`.
pub fn from_link_within(text: &str, most_bytes: usize) -> Result<Restored, ReadError> {
    let (version, rest) = find(text).ok_or("This is not a link to a drawing: it has no `#v1.`.")?;
    if version
        .parse()
        .is_ok_and(|version: u64| version > saved::VERSION)
    {
        return Err(saved::too_new("link", version));
    }
    let packed = BASE64.decode(payload(rest)).map_err(|_| DAMAGED)?;
    let bytes =
        decompress_to_vec_zlib_with_limit(&packed, most_bytes).map_err(|error| {
            match error.status {
                TINFLStatus::HasMoreOutput => larger_than(most_bytes),
                TINFLStatus::FailedCannotMakeProgress | TINFLStatus::NeedsMoreInput => CUT.into(),
                _ => DAMAGED.into(),
            }
        })?;
    saved::from_text(str::from_utf8(&bytes).map_err(|_| DAMAGED)?)
}

/// The version, and all that follows its dot.
fn find(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start_matches(|letter: char| letter.is_whitespace() || is_unseen(letter));
    text.match_indices('v')
        .find_map(|(start, _)| link_at(text, start))
}

/// Where each link in the text has its `v`.
pub fn starts(text: &str) -> impl Iterator<Item = usize> {
    let places = text.match_indices('v').map(|(start, _)| start);
    places.filter(|start| link_at(text, *start).is_some())
}

fn link_at(text: &str, start: usize) -> Option<(&str, &str)> {
    let (before, after) = (&text[..start], &text[start + 1..]);
    if !(before.is_empty() || before.ends_with('#') || before.ends_with("%23")) {
        return None;
    }
    let (version, rest) = after.split_at(after.bytes().take_while(u8::is_ascii_digit).count());
    let dots = [".", "\\.", "%2E", "%2e"];
    let rest = dots
        .iter()
        .find_map(|dot| rest.strip_prefix(dot))
        .or(rest.is_empty().then_some(""))?;
    ((1..=6).contains(&version.len()) && !version.starts_with('0')).then_some((version, rest))
}

/// What programs slip into long words so that they wrap.
fn is_unseen(letter: char) -> bool {
    matches!(
        letter,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}'
    )
}

/// The base64 characters, without line breaks, quoting marks, Markdown escapes or percent-encoding.
/// Words after the link do no harm, because a zlib stream marks its own end.
fn payload(text: &str) -> String {
    let mut payload = String::new();
    let mut letters = text.chars();
    while let Some(mut letter) = letters.next() {
        let escape = letters.as_str().get(..2).filter(|_| letter == '%');
        if let Some(byte) = escape.and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            letter = byte.into();
            letters.nth(1);
        }
        match letter {
            'A'..='Z' | 'a'..='z' | '0'..='9' | '-' | '_' => payload.push(letter),
            '\\' | '>' => {}
            _ if letter.is_whitespace() || is_unseen(letter) => {}
            _ => break,
        }
    }
    // A lone last character holds no whole byte.
    if payload.len() % 4 == 1 {
        payload.pop();
    }
    payload
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::draw;

    fn drawing() -> Document {
        draw("home:topic; home -[#.light]-> lights; lights => lamp; app >> home a.light On")
    }

    fn link_of(bytes: &[u8]) -> String {
        format!("#v1.{}", BASE64.encode(compress_to_vec_zlib(bytes, 1)))
    }

    #[test]
    fn opens_as_chat_and_mail_programs_pass_it_on() {
        let link = to_link(&drawing());
        let url = format!("https://example.org/v2.0/play?embed{link}");
        let (head, tail) = url.split_at(72);
        let escaped: String = link.bytes().map(|byte| format!("%{byte:02X}")).collect();
        for text in [
            link.clone(),
            link[1..].into(),
            format!("\u{feff} {url}\r\n"),
            format!("<{url}>"),
            format!("Look at {url}."),
            format!("{url} and tell me"),
            format!("[the drawing]({url})"),
            format!("\"{url}\","),
            format!("{url}=="),
            format!("{url}?utm_source=chat"),
            format!("{url}&data=05"),
            format!("{head}\r\n{tail}"),
            format!("> {head}\n> {tail}"),
            format!("{head}\u{200b}{tail}"),
            format!("{head}%0A{tail}"),
            url.replace('#', "%23"),
            url.replace('_', "\\_").replace('-', "\\-"),
            format!("#v1{}", &escaped[9..]),
        ] {
            assert_eq!(
                from_link(&text).map(|read| read.document),
                Ok(drawing()),
                "{text}"
            );
        }
    }

    #[test]
    fn every_shortened_link_is_called_cut() {
        let link = to_link(&drawing());
        for end in 3..link.len() {
            assert_eq!(from_link(&link[..end]), Err(CUT.into()), "{end}");
        }
    }

    #[test]
    fn no_changed_character_gives_another_drawing() {
        let link = to_link(&drawing());
        for index in 4..link.len() {
            for letter in ["A", "q", "7", "_", "!", "é", ""] {
                let changed = format!("{}{letter}{}", &link[..index], &link[index + 1..]);
                match from_link(&changed) {
                    Ok(read) => assert_eq!(read.document, drawing()),
                    Err(error) => assert!([CUT, DAMAGED].contains(&&*error.0), "{error}"),
                }
            }
        }
    }

    #[test]
    fn says_why_it_cannot_be_opened() {
        for (text, expected) in [
            ("#v3.AAAA".into(), "newer AMQP Playground (format 3"),
            ("#example/topic".into(), "not a link"),
            ("#v1.AAAAAAAA".into(), "damaged"),
            (link_of(b"\xff\xfe"), "damaged"),
            (link_of(b"{\"amqp_playground\":3}"), "format 3"),
            (link_of(b"[]"), "not a drawing"),
            (link_of(&vec![b' '; limits::FILE_BYTES + 1]), "100 MB"),
        ] {
            let message = from_link(&text).unwrap_err().0;
            assert!(message.contains(expected), "{message}");
        }
    }

    #[test]
    fn never_ends_in_punctuation() {
        let mut document = Document::default();
        for seed in 0..1000 {
            document.settings.seed = seed;
            let link = to_link(&document);
            assert!(!link.ends_with(['_', '-']), "{link}");
            assert_eq!(from_link(&link).unwrap().document, document);
        }
    }
}
