//! The samples that a statement shows.

use super::{Block, Section, section_of};
use crate::phrases;

#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Input,
    Output,
}

/// What follows a text such as "Sample Input 1".
pub fn label(text: &str) -> Option<Side> {
    let bare = text.trim_matches(|it: char| !it.is_alphanumeric());
    let side = phrases::meaning("label", Some(bare).filter(|it| it.len() < 60)?)?;
    Some(if side == "input" { Side::Input } else { Side::Output })
}

/// Pages set samples with no-break spaces, and some mark an empty line with a tag.
fn cleaned(text: &str) -> String {
    let text = text.replace('\u{a0}', " ");
    let lines = text.lines().map(|line| if line == "<br>" { "" } else { line.trim_end() });
    let text = Vec::from_iter(lines).join("\n");
    String::from_iter(text.trim_matches('\n').lines().map(|line| format!("{line}\n")))
}

pub(super) fn among(blocks: &[Block]) -> Vec<Sample> {
    let (mut inputs, mut outputs, mut unlabelled) = (Vec::new(), Vec::new(), Vec::new());
    // A table has both labels before both texts.
    let mut labels = std::collections::VecDeque::new();
    let (mut is_among_samples, mut is_past_output) = (false, false);
    for block in blocks {
        match block {
            Block::Heading(text) | Block::Paragraph(text) if section_of(text).is_some() => {
                let is_of_samples = section_of(text) == Some(Section::Samples);
                is_among_samples = is_of_samples
                    || ((is_among_samples || is_past_output) && label(text).is_some());
                is_past_output |= section_of(text) == Some(Section::Output);
                labels = label(text).filter(|_| is_among_samples).into_iter().collect();
            }
            Block::Row(cells) if cells.iter().all(|it| label(it).is_some()) => {
                labels = cells.iter().filter_map(|it| label(it)).collect();
            }
            Block::Lines(text, language) => match label(language).or_else(|| labels.pop_front()) {
                Some(Side::Input) => inputs.push(cleaned(text)),
                Some(Side::Output) => outputs.push(cleaned(text)),
                None => unlabelled.extend(is_among_samples.then(|| cleaned(text))),
            },
            Block::Paragraph(text) => unlabelled.extend(is_among_samples.then(|| cleaned(text))),
            Block::Heading(_) | Block::Row(_) => {}
        }
    }
    if let ([], [input, output, ..]) = (&inputs[..], &unlabelled[..]) {
        return vec![Sample { input: input.clone(), output: output.clone() }];
    }
    inputs.into_iter().zip(outputs).map(|(input, output)| Sample { input, output }).collect()
}
