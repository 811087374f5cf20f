//! Markdown that sites take and the parser does not, respelt so that it does. Code is left alone.

use super::parse;
use anyhow::Result;
use pulldown_cmark::{Event, Tag};
use regex_lite::{Captures, Regex};

/// In this order: a display in dollars or in brackets, a formula in brackets or in dollars, and an escape.
const FORMULA: &str = r"(?s)\$\$.+?\$\$|\\\[(?<display>.+?)\\\]|\\\((?<bracketed>.+?)\\\)|\$(?<inline>(?:[^$\\\n]|\\.|\n[^$\n])+)\$(?<digit>\d)?|\\.";
/// Between two prices, or two mentions of the sign.
const PROSE: &str = r"^[^\\=<>^_+]*\s(?:[a-z]{3,}|or|to)\s[^\\=<>^_+]*$";
const BOLD: &str = r"\*\*([^\s*](?:[^*\n]*[^\s*])?)\*\*";
/// It stands for each byte of code while the rest is respelt.
const HIDDEN: &str = "\0";

/// Each match outside code is replaced by what `respell` gives, if that gives anything.
fn respelt(
    text: &str,
    pattern: &str,
    is_hidden: fn(&Event) -> bool,
    respell: impl Fn(&Captures, &str) -> Option<String>,
) -> Result<String> {
    let mut visible = text.to_string();
    for (_, range) in parse(text).into_offset_iter().filter(|(event, _)| is_hidden(event)) {
        visible.replace_range(range.clone(), &HIDDEN.repeat(range.len()));
    }
    let (mut result, mut done) = (String::new(), 0);
    for found in Regex::new(pattern)?.captures_iter(&visible) {
        let range = found.get(0).map_or(0..0, |it| it.range());
        if let Some(new) = respell(&found, text) {
            result.extend([&text[done..range.start], &new]);
            done = range.end;
        }
    }
    Ok(result + &text[done..])
}

fn is_code(event: &Event) -> bool {
    matches!(event, Event::Start(Tag::CodeBlock(_)) | Event::Code(_))
}

/// `$ n $`, `\(n\)` and `\[n\]`.
pub fn with_plain_formulas(text: &str) -> Result<String> {
    let prose = Regex::new(PROSE)?;
    respelt(text, FORMULA, is_code, |found, text| {
        let whole = found
            .get(0)
            .filter(|it| !it.as_str().contains(HIDDEN) && !it.as_str().contains("\n\n"))?;
        if let Some(tex) = found.name("display").map(|it| it.as_str()) {
            // Markdown escapes a plain bracket in the same way.
            let is_alone = whole.start() == 0 || text[..whole.start()].ends_with('\n');
            let ends_its_line =
                text[whole.end()..].lines().next().is_none_or(|it| it.trim().is_empty());
            return ((is_alone && ends_its_line) || tex.contains(['\\', '^', '_', '=']))
                .then(|| format!("$${tex}$$"));
        }
        let tex = found
            .name("bracketed")
            .or(found.name("inline").filter(|it| !prose.is_match(it.as_str())))?
            .as_str();
        let is_a_price = found.name("digit").is_some() && tex.ends_with(' ');
        let trimmed = tex.trim();
        let end = if trimmed.ends_with('\\') && tex.ends_with(' ') { " {}" } else { "" };
        let digit = found.name("digit").map_or("", |it| it.as_str());
        (!is_a_price && !trimmed.is_empty()).then(|| format!("${trimmed}{end}${digit}"))
    })
}

/// `**注意：**这` is no bold text to the parser, which wants a space after the punctuation.
pub fn with_plain_bold(text: &str) -> Result<String> {
    let is_hidden = |event: &Event| {
        is_code(event) || matches!(event, Event::InlineMath(_) | Event::DisplayMath(_))
    };
    respelt(text, BOLD, is_hidden, |found, text| {
        let (whole, inner) = (found.get(0)?, &text[found.get(1)?.range()]);
        let clings = |outer: Option<char>, own: Option<char>| {
            outer.is_some_and(|it| it.is_alphanumeric() && !it.is_ascii())
                && own.is_some_and(|it| !it.is_alphanumeric())
                || outer.is_some_and(char::is_alphanumeric)
                    && own.is_some_and(|it| !it.is_alphanumeric() && !it.is_ascii())
        };
        let at_the_start = clings(text[..whole.start()].chars().next_back(), inner.chars().next());
        let at_the_end = clings(text[whole.end()..].chars().next(), inner.chars().next_back());
        (at_the_start || at_the_end).then(|| format!("<b>{inner}</b>"))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn formulas_and_bold_text_are_respelt_and_all_else_stays() {
        let respelt =
            |text| super::with_plain_bold(&super::with_plain_formulas(text).unwrap()).unwrap();
        for (text, plain) in [
            ("$ n $ and $m $, $ k$", "$n$ and $m$, $k$"),
            (r"Print \( a_i \).", "Print $a_i$."),
            ("A\n\n\\[ x \\]\n\nB \\[a^2\\]", "A\n\n$$ x $$\n\nB $$a^2$$"),
            ("**注意：**两个 **a** b，的**$n$**个", "<b>注意：</b>两个 **a** b，的<b>$n$</b>个"),
        ] {
            assert_eq!(respelt(text), plain);
        }
        for text in [
            "It costs $5 and $6.",
            "Use $ and $ signs.",
            r"See \[1\], \$ a \$.",
            "`$ a $` `**：**两`",
            r"$$ a \\[2pt] b \] $$",
            "2**(n)**3",
        ] {
            assert_eq!(respelt(text), text);
        }
    }
}
