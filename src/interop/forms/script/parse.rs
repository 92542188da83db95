//! Guards the shell parser, which recurses and backtracks without a limit of its own.

use brush_parser::ast::Program;
use brush_parser::word::{self, BraceExpressionOrText, WordPieceWithSource};
use brush_parser::{ParseError, ParserOptions, SourceInfo, Token, TokenizerError};

use crate::interop::forms::budget::{Budget, Excess, STEP};

/// Commands within commands.
const NESTING: usize = 20;
/// The `$(` and `${` of one script that hold more than plain text, and so could be nested.
const OPEN_EXPANSIONS: usize = 500;
/// How often the work of parsing one word may double.
const DOUBLINGS: usize = 12;
/// Words in one `[[ … ]]`.
const LONGEST_TEST: usize = 200;

pub enum Fault {
    /// Only its line: the parser's message quotes the script, passwords and all.
    Syntax(usize),
    Excess(usize, Excess),
}

pub fn script(text: &str, budget: &Budget) -> Result<Program, Fault> {
    let open = open_brackets(text)
        .filter(|at| text[..*at].ends_with('$'))
        .count();
    if open > OPEN_EXPANSIONS {
        return Err(Fault::Excess(1, Excess::Nesting));
    }
    budget
        .spend(text.len().saturating_mul(STEP + open / STEP))
        .map_err(|it| Fault::Excess(1, it))?;
    let (options, last_line) = (ParserOptions::default(), text.lines().count());
    let tokens =
        brush_parser::uncached_tokenize_str(&format!("{text}\n"), &options.tokenizer_options());
    let tokens = tokens.map_err(|error| match error {
        TokenizerError::UnterminatedSingleQuote(at)
        | TokenizerError::UnterminatedDoubleQuote(at)
        | TokenizerError::UnterminatedBackquote(at) => Fault::Syntax(at.line),
        _ => Fault::Syntax(last_line),
    })?;
    check_tokens(&tokens, budget)?;
    brush_parser::parse_tokens(&tokens, &options, &SourceInfo::default()).map_err(|error| {
        match error {
            ParseError::ParsingNearToken(token) => Fault::Syntax(token.location().start.line),
            _ => Fault::Syntax(last_line),
        }
    })
}

/// The brackets that are not seen to close before a quote or another bracket. Whatever the quoting,
/// nothing can be nested deeper than there are of these.
fn open_brackets(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices(['(', '{']).filter_map(|(at, open)| {
        let mut rest = text[at + 1..].chars();
        let next = rest.find(|it| "(){}'\"`\\#<\n".contains(*it));
        (next != Some(if open == "(" { ')' } else { '}' })).then_some(at)
    })
}

/// The parser may read a command once more for each block around it.
fn check_tokens(tokens: &[Token], budget: &Budget) -> Result<(), Fault> {
    // What would close each open block, and where that block began.
    let mut open: Vec<(&str, usize)> = Vec::new();
    let mut has_closed = false;
    for (index, token) in tokens.iter().enumerate() {
        let (text, line) = (token.to_str(), token.location().start.line);
        let back = |steps| index.checked_sub(steps).map(|it| &tokens[it]);
        let before = back(1).map_or("\n", Token::to_str);
        let ends_command = has_closed || ["\n", ";", "&", ";;"].contains(&before);
        let depth = open.len();
        let starts_command = !matches!(back(1), Some(Token::Word(..)))
            || [
                "then", "do", "else", "elif", "if", "while", "until", "{", "!", "time", "-p",
            ]
            .contains(&before)
            || back(2).is_some_and(|it| it.to_str() == "function");
        let is_closed = |closer| open.last().is_some_and(|(it, _)| *it == closer);
        match text {
            "(" => open.push((")", index)),
            "{" if starts_command => open.push(("}", index)),
            "[[" if starts_command => open.push(("]]", index)),
            "if" if starts_command => open.push(("fi", index)),
            "case" if starts_command => open.push(("esac", index)),
            "do" if starts_command => open.push(("done", index)),
            // A loop's condition comes before its `do`, and may be a loop too.
            "while" | "until" if starts_command => open.push(("do", index)),
            ")" | "]]" if is_closed(text) => _ = open.pop(),
            "}" | "fi" | "esac" | "done" if is_closed(text) && ends_command => _ = open.pop(),
            _ => {}
        }
        has_closed = open.len() < depth;
        if let [.., ("do", _), ("done", _)] = open[..]
            && text == "do"
        {
            open.remove(open.len() - 2);
        }
        let tests_since = open
            .iter()
            .find(|(closer, _)| *closer == "]]")
            .map(|(_, since)| *since);
        if open.len() > NESTING || tests_since.is_some_and(|since| index - since > LONGEST_TEST) {
            return Err(Fault::Excess(line, Excess::Nesting));
        }
        let doublings = open
            .iter()
            .filter(|(closer, _)| [")", "esac"].contains(closer))
            .count();
        budget
            .spend(4 << doublings)
            .map_err(|it| Fault::Excess(line, it))?;
        // The parser panics at a file descriptor that is no 32-bit number.
        let is_redirection = matches!(token, Token::Operator(..)) && text.starts_with(['<', '>']);
        let is_adjacent =
            back(1).is_some_and(|it| it.location().end.index == token.location().start.index);
        if is_redirection
            && is_adjacent
            && before.bytes().all(|it| it.is_ascii_digit())
            && before.parse::<i32>().is_err()
        {
            return Err(Fault::Syntax(line));
        }
    }
    Ok(())
}

/// The pieces of a word, or nothing if it is too tangled to be worth reading.
pub fn word(text: &str, budget: &Budget) -> Result<Option<Vec<WordPieceWithSource>>, Excess> {
    let Some(work) = word_work(text) else {
        return Ok(None);
    };
    budget.spend(work)?;
    Ok(word::parse(text, &ParserOptions::default()).ok())
}

fn word_work(text: &str) -> Option<usize> {
    let first = open_brackets(text).find(|at| text[..*at].ends_with('$'));
    let tangled = first.map_or("", |at| &text[at - 1..]);
    let brackets = open_brackets(tangled)
        .filter(|at| tangled[*at..].starts_with('(') || tangled[..*at].ends_with('$'));
    // An index is read again for each form that `${name[index]…}` could have.
    let indices = tangled.split("${").skip(1).filter(|it| {
        it.trim_start_matches(|it: char| it.is_alphanumeric() || "_!#".contains(it))
            .starts_with('[')
    });
    let doublings = 2 * brackets.count() + 4 * indices.count();
    (doublings <= DOUBLINGS).then(|| STEP + text.len().saturating_mul(1 << (doublings / 2)))
}

/// The parts of a word such as `a.{b,c}` or `{1..3}`, if it is one.
pub fn braces(text: &str, budget: &Budget) -> Result<Option<Vec<BraceExpressionOrText>>, Excess> {
    let opens = text.matches('{').count() - text.matches("${").count();
    let has_long_number = text
        .split(|it: char| !it.is_ascii_digit())
        .any(|it| it.len() > 18);
    let may_expand =
        (1..=4).contains(&opens) && (text.contains(',') || text.contains("..")) && !has_long_number;
    let Some(work) = word_work(text).filter(|_| may_expand) else {
        return Ok(None);
    };
    budget.spend(work.saturating_mul(1 << opens))?;
    Ok(
        word::parse_brace_expansions(text, &ParserOptions::default())
            .ok()
            .flatten(),
    )
}
