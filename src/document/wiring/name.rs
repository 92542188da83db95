//! A node's name, broken into lines that fit. No font is at hand here, so widths are estimates.

/// In ems of a semibold sans-serif, erring on the wide side.
fn letter_width(letter: char) -> f64 {
    match letter {
        'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ' ' | '\'' => 0.3,
        'f' | 'r' | 't' | '/' | '(' | ')' => 0.41,
        'm' | 'w' | 'M' | 'W' | '@' => 0.95,
        'A'..='Z' => 0.72,
        '0'..='9' => 0.66,
        ..'\u{500}' => 0.61,
        _ => 1.1,
    }
}

/// In ems.
pub fn text_width(text: &str) -> f64 {
    text.chars().map(letter_width).sum()
}

/// How many of these letters fit, and at least one.
fn fitting(letters: &mut dyn Iterator<Item = &char>, mut room: f64) -> usize {
    let fits = |letter: &&char| {
        room -= letter_width(**letter);
        room >= 0.0
    };
    letters.take_while(fits).count().max(1)
}

/// At most `most` lines of `width` ems. They break after `.`, `-` and `_` where that loses
/// nothing. A name that is still too long loses its middle, since names tend to differ at their ends.
pub fn name_lines(name: &str, width: f64, most: usize) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let (mut lines, mut rest) = (Vec::new(), &letters[..]);
    while !rest.is_empty() {
        let (mut end, left) = (
            fitting(&mut rest.iter(), width),
            most.saturating_sub(lines.len() + 1),
        );
        if end < rest.len() && left == 0 {
            let head = match most {
                ..=1 => fitting(&mut rest.iter(), width / 2.0 - 0.5),
                _ => 0,
            };
            let room = if head > 0 {
                width / 2.0 - 0.5
            } else {
                width - 1.0
            };
            let tail = &rest[rest.len() - fitting(&mut rest.iter().rev(), room)..];
            lines.push(
                rest[..head]
                    .iter()
                    .chain(&['\u{2026}'])
                    .chain(tail)
                    .collect(),
            );
            break;
        }
        if end < rest.len() {
            let leaves_room = |at: &usize| {
                rest[*at..].iter().map(|it| letter_width(*it)).sum::<f64>() <= width * left as f64
            };
            let breaks = || (1..=end).rev().take_while(leaves_room);
            let joint = breaks().find(|at| ".-_:/ ".contains(rest[at - 1]));
            let hump = breaks().find(|at| rest[*at].is_ascii_uppercase());
            end = joint.or(hump).unwrap_or(end);
        }
        lines.push(rest[..end].iter().collect());
        rest = &rest[end..];
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::name_lines;

    #[test]
    fn names_break_at_their_joints_and_lose_only_their_middle() {
        let lines = |name, width, most| name_lines(name, width, most).join("|");
        assert_eq!(lines("orders.created", 12.0, 2), "orders.created");
        assert_eq!(
            lines("orders.created-eu_west", 9.0, 2),
            "orders.created-|eu_west"
        );
        assert_eq!(lines("ExtractedFileQueue", 8.0, 2), "ExtractedFile|Queue");
        assert_eq!(lines("aaaaaaaaaabbbbbbbbbb", 5.0, 1), "aaa…bbb");
        assert_eq!(lines("aaaaaaaaaabbbbbbbbbbc", 5.0, 2), "aaaaaaaa|…bbbbbc");
        assert_eq!(lines("", 5.0, 1), "");
        assert_eq!(lines("界界", 0.0, 1), "界…界");
    }
}
