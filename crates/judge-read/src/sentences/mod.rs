//! From paragraphs to sentences in the one form that the phrases are written for.
//!
//! A formula that compares stands between ⟦ and ⟧, any other between ‹ and ›, and code or a short
//! quotation between « and ». Formulas have the signs of a spec.

mod bare;
mod tex;

pub use tex::plain;

use self::bare::Piece;
use crate::page::{Page, Section};
use crate::phrases::{is_wide, regex};
use regex_lite::Captures;

pub struct Sentence {
    pub text: String,
    pub section: Section,
    pub paragraph: usize,
}

fn compares(formula: &str) -> bool {
    let unquoted = regex!(r#""[^"]*"|[_^]\{[^}]*\}"#).replace_all(formula, "");
    unquoted.contains(['<', '>', '=', '∈', '∉', '≡', '∤']) && !unquoted.contains(":=")
}

/// The place of each bracket's partner, if it has one.
fn partners(formula: &str) -> Vec<(usize, Option<usize>)> {
    let (mut all, mut open) = (Vec::new(), Vec::new());
    for (place, letter) in formula.char_indices() {
        match letter {
            '(' | '[' => open.push(place),
            ')' | ']' => match open.pop() {
                Some(start) => all.push((start, Some(place))),
                None => all.push((place, None)),
            },
            _ => {}
        }
    }
    all.extend(open.into_iter().map(|place| (place, None)));
    all.sort_unstable();
    all
}

/// One formula may hold several, with brackets, signs or words between them.
fn marked(formula: &str) -> String {
    let formula = formula.trim();
    let parted = |before: &str, between: &str, after: &str| {
        [marked(before), between.into(), marked(after)].concat()
    };
    if let Some(word) = regex!(r#"^"([^"]+)"$"#).captures(formula) {
        return format!("«{}»", &word[1]);
    }
    // A list that is named as a whole, as in `A = (A_1, …, A_N)`, compares nothing.
    if let Some(list) = regex!(r"^(\w) ?= ?[(\[]((\w)_[^<>=]*…[^<>=]*)[)\]]$")
        .captures(formula)
        .filter(|it| it[1] == it[3])
    {
        return format!("‹{}›", &list[2]);
    }
    if let Some(chain) = regex!(r"^(\d+) ?= ?(\w_\{[01]\})( ?<.*….*)$").captures(formula) {
        let (first, name, rest) = (&chain[1], &chain[2], &chain[3]);
        return format!("⟦{name} = {first}⟧, ⟦{first} <= {name}{rest}⟧");
    }
    if let Some(ends) =
        regex!(r"^(-?\d+) ?[…~] ?([^,…]+)$|^\[(-?\d[^,]*),([^,]+)\]$").captures(formula)
    {
        let mut ends = ends.iter().skip(1).flatten().map(|it| format!("‹{}›", it.as_str().trim()));
        return Vec::from_iter(&mut ends).join(" to ");
    }
    for (start, end) in partners(formula).into_iter().filter(|_| !formula.contains('"')) {
        match end {
            Some(end) if compares(&formula[start..end]) => {
                let inner = format!(" ({})", marked(&formula[start + 1..end]));
                return parted(&formula[..start], &inner, &formula[end + 1..]);
            }
            None if start == 0 || start + 1 == formula.len() => {
                return parted(&formula[..start], &formula[start..=start], &formula[start + 1..]);
            }
            _ => {}
        }
    }
    let between =
        regex!(r"[;⇒]|\b(?:and|or|for|all|if)\b|[\x{3000}-\x{9fff}]+|^[,.:]|[,.]$").find(formula);
    match between.filter(|it| formula[..it.start()].matches('"').count().is_multiple_of(2)) {
        Some(it) => parted(
            &formula[..it.start()],
            &format!(" {} ", it.as_str().replace(';', ",")),
            &formula[it.end()..],
        ),
        None if formula.is_empty() => String::new(),
        None if compares(formula) => format!("⟦{formula}⟧"),
        None => format!("‹{formula}›"),
    }
}

pub fn normal_form(text: &str) -> String {
    let text = text
        .replace(['«', '»', '“', '”', '「', '」'], "\"")
        .replace(['‘', '’'], "'")
        .replace('\u{200b}', "");
    let quotation =
        regex!(r#"`[^`]+`|\$[^$]+\$|"`([^`]+)`"|'`([^`]+)`'|"([^"]{1,40})"|\B'([^' ]{1,12})'\B"#);
    let as_code = |found: &Captures| match found.iter().skip(1).flatten().next() {
        Some(quoted) => format!("`{}`", quoted.as_str().replace('`', "")),
        None => found[0].to_string(),
    };
    let text = quotation.replace_all(&text, as_code);
    let piece = |piece| match piece {
        Piece::Prose(prose) => prose,
        Piece::Code(code) => {
            format!("«{}»", regex!(r#"^['"](.+)['"]$"#).replace(code.trim(), "$1"))
        }
        Piece::Formula(formula) if formula.len() > 1000 => "[a long formula]".to_string(),
        Piece::Formula(formula) => marked(&plain(&formula)),
    };
    let text = String::from_iter(bare::pieces(&text).into_iter().map(piece));
    let text = text
        .replace("cannot", "can not")
        .replace("can't", "can not")
        .replace("won't", "will not")
        .replace("n't", " not");
    let mut normal = String::new();
    for word in text.split_whitespace() {
        let is_joined = normal.is_empty() || normal.ends_with(is_wide) || word.starts_with(is_wide);
        normal.extend([if is_joined { "" } else { " " }, word]);
    }
    normal.replace('（', "(").replace('）', ")").replace(" ,", ",").replace("( ", "(")
}

fn split(text: &str) -> Vec<&str> {
    let (mut sentences, mut start) = (Vec::new(), 0);
    let (mut is_marked, mut depth) = (false, 0);
    for (place, letter) in text.char_indices() {
        let end = place + letter.len_utf8();
        let (before, after) = (&text[..place], &text[end..]);
        match letter {
            '⟦' | '‹' | '«' => is_marked = true,
            '⟧' | '›' | '»' => is_marked = false,
            _ if is_marked => {}
            '(' => depth += i32::from(after.contains(')')),
            ')' => depth = (depth - 1).max(0),
            _ if depth > 0 => {}
            // Places in brackets after a full stop belong to the rule before it.
            '.' | '!' | '?'
                if !after.starts_with(' ')
                    || after.starts_with(" (⟦")
                    || before.ends_with(".e")
                    || before.ends_with(".g") => {}
            '，' if !after.starts_with("对于") => {}
            '.' | '!' | '?' | '。' | '；' | '，' => {
                sentences.push(text[start..end].trim());
                start = end;
            }
            _ => {}
        }
    }
    sentences.push(text[start..].trim());
    sentences.retain(|it| !it.is_empty());
    sentences
}

/// Those of the paragraphs for which `is_wanted` holds, given their section and their raw text.
pub fn of(page: &Page, is_wanted: impl Fn(Section, &str) -> bool) -> Vec<Sentence> {
    let mut all = Vec::new();
    for (paragraph, own) in page.paragraphs.iter().enumerate() {
        if !own.has_lines && is_wanted(own.section, &own.text) {
            let text = normal_form(&own.text);
            let sentence =
                |text: &str| Sentence { text: text.to_string(), section: own.section, paragraph };

            all.extend(split(&text).into_iter().map(sentence));
        }
    }
    all
}

impl Sentence {
    /// For people to read.
    pub fn shown(&self) -> String {
        let text = self.text.replace(['⟦', '⟧', '‹', '›'], "").replace(['«', '»'], "\"");
        judge_base::text::excerpt(regex!(r"_\{(\w)\}").replace_all(&text, "_$1").as_bytes(), 300)
    }
}
