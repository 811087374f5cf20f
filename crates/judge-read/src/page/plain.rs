//! From plain text to blocks. A line that is only a heading's words is that heading.

use super::samples::{self, Side};
use super::{Block, Section, copied, section_of};
use crate::phrases::{self, regex};

/// A page that was saved as one line to a paragraph may have its headings in the midst of those.
fn with_bold_headings_apart(text: &str) -> String {
    let apart = |found: &regex_lite::Captures| match section_of(&found[1]) {
        Some(_) => format!("\n{}\n", &found[1]),
        None => found[1].to_string(),
    };
    regex!(r"\*\*([^*\s][^*\n]*)\*\*").replace_all(text, apart).into_owned()
}

/// `raised` gains the numbers that are taken for flattened powers.
pub(super) fn blocks(text: &str, raised: &mut Vec<(String, String)>) -> Vec<Block> {
    let text = regex!(r"\\[()]|\${2,3}").replace_all(text, "$$");
    let text = with_bold_headings_apart(&text);
    let mut parts = vec![(None, String::new())];
    for line in text.lines() {
        match parts.last_mut() {
            _ if section_of(line).is_some() => parts.push((Some(line), String::new())),
            Some((_, body)) if !phrases::has("button", line) => body.extend([line, "\n"]),
            _ => {}
        }
    }
    let way = copied::Way::of(&text);
    let mut blocks = Vec::new();
    let (mut is_among_samples, mut is_past_output) = (false, false);
    for (heading, mut body) in parts {
        blocks.extend(heading.map(|it| Block::Heading(it.to_string())));
        let label = heading.and_then(samples::label);
        is_among_samples = heading.and_then(section_of) == Some(Section::Samples)
            || ((is_among_samples || is_past_output) && label.is_some());
        is_past_output |= heading.and_then(section_of) == Some(Section::Output);
        if !is_among_samples {
            body = way.restored(&body, raised);
            let lines = body.lines().map(str::trim).filter(|it| !it.is_empty());
            let as_block = |(number, line): (usize, &str)| match number == 0
                && heading.is_none()
                && line.len() < 100
            {
                true => Block::Heading(line.to_string()),
                false => Block::Paragraph(line.to_string()),
            };
            blocks.extend(lines.enumerate().map(as_block));
        } else if label == Some(Side::Input) {
            blocks.push(Block::Lines(body, String::new()));
        } else {
            // An explanation may follow an output, after an empty line.
            let pieces = body.trim_start_matches('\n').split_terminator("\n\n");
            let pieces = pieces.take(if label.is_some() { 1 } else { 2 });
            blocks.extend(pieces.map(|it| Block::Lines(it.to_string(), String::new())));
        }
    }
    blocks
}
