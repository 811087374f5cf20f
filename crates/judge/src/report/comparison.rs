//! An answer and an output side by side, cut to the part around their first difference.

use super::paint;
use judge_base::text;
use judge_model::Tokens;
use unicode_width::UnicodeWidthStr;

const ROWS: usize = 8;
/// Rows and tokens shown before the first that differs.
const CONTEXT: usize = 2;
const MARGIN: usize = 10;

/// Lines that are not blank, as white space does not count.
fn rows(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text::lines(text).filter(|line| !line.is_empty())
}

fn pairs<'a>(answer: &'a [u8], output: &'a [u8]) -> impl Iterator<Item = [Option<&'a [u8]>; 2]> {
    let (mut answer, mut output) = (rows(answer), rows(output));
    std::iter::from_fn(move || {
        Some([answer.next(), output.next()]).filter(|pair| *pair != [None; 2])
    })
}

/// Without `tokens`, a checker decides, and a difference is no fault.
pub fn side_by_side(
    answer: &[u8],
    output: &[u8],
    tokens: Option<Tokens>,
    screen_width: usize,
) -> String {
    let differ = |[expected, found]: [Option<&[u8]>; 2]| {
        tokens.is_some_and(|it| {
            it.first_difference(found.unwrap_or_default(), expected.unwrap_or_default()).is_some()
        })
    };
    let (total, differing) =
        (pairs(answer, output).count(), pairs(answer, output).filter(|&pair| differ(pair)).count());
    let first = pairs(answer, output).position(differ).unwrap_or(0).saturating_sub(CONTEXT);
    let most = (screen_width.saturating_sub(MARGIN + 3) / 2).max(16);
    let cells = Vec::from_iter(
        pairs(answer, output)
            .skip(first)
            .take(ROWS)
            .map(|pair| (differ(pair), cells(pair, &differ, most))),
    );
    let title = if tokens.is_some() { "Expected" } else { "Answer file" };
    let width = cells.iter().map(|(_, [left, _])| left.width).max().unwrap_or(0).max(title.len());

    let mut shown = format!("{:MARGIN$}{title:width$}   Actual\n", "");
    let mut is_pointed_at = false;
    for (number, (differs, [left, right])) in (first + 1..).zip(cells) {
        let mark = if differs { paint(false, "!") } else { "|".to_string() };
        let padding = " ".repeat(width - left.width);
        shown += format!("{number:>8}  {}{padding} {mark} {}", left.text, right.text).trim_end();
        shown += "\n";
        if let Some((start, length)) =
            right.difference.filter(|_| !std::mem::replace(&mut is_pointed_at, true))
        {
            shown += &format!(
                "{:1$}{2}\n",
                "",
                MARGIN + width + 3 + start,
                paint(false, "^".repeat(length))
            );
        }
    }
    match tokens {
        Some(_) => {
            shown
                + &format!(
                    "{} of {} differ{}\n",
                    text::number(differing as u64),
                    text::count(total as u64, "line"),
                    if differing == 1 { "s" } else { "" }
                )
        }
        None if total > ROWS => {
            shown + &format!("    ... and {}\n", text::count((total - ROWS) as u64, "more line"))
        }
        None => shown,
    }
}

#[derive(Default)]
struct Cell {
    text: String,
    width: usize,
    /// The column and the width of its first token that differs.
    difference: Option<(usize, usize)>,
}

fn cells(
    pair: [Option<&[u8]>; 2],
    differ: &impl Fn([Option<&[u8]>; 2]) -> bool,
    most: usize,
) -> [Cell; 2] {
    let tokens = |side: usize| text::tokens(pair[side].unwrap_or_default());
    let padded = |side| tokens(side).map(Some).chain(std::iter::repeat(None));
    let mut both = padded(0).zip(padded(1)).map(<[_; 2]>::from).take_while(|it| *it != [None; 2]);
    let first = both.position(differ);
    let fits = pair.iter().all(|line| line.unwrap_or_default().len() <= most);
    let start = first.filter(|_| !fits).map_or(0, |first| first.saturating_sub(CONTEXT));
    // A line may have millions of tokens, and a cell has room for fewer than its width.
    let words = [0, 1].map(|side| Vec::from_iter(tokens(side).skip(start).take(most)));
    let at = |index: usize| [0, 1].map(|side| words[side].get(index - start).copied());
    [0, 1].map(|side| {
        let mut cell = Cell::default();
        cell.push(
            if pair[side].is_none() {
                "(no line)"
            } else if start > 0 {
                "..."
            } else {
                ""
            },
            None,
        );
        for (index, &word) in (start..).zip(&words[side]) {
            // A long word is shown from just before where it differs.
            let other = at(index)[1 - side].unwrap_or_default();
            let common = word.iter().zip(other).take_while(|(a, b)| a == b).count();
            let skipped = if word.len().max(other.len()) > most / 2 && word.is_ascii() {
                common.saturating_sub(4)
            } else {
                0
            };
            let room = most.saturating_sub(cell.width + 7);
            if !fits && room < if Some(index) == first { 2 } else { word.len().min(most / 2) } {
                cell.push("...", None);
                break;
            }
            let word = match fits {
                true => text::escape(word),
                false => format!(
                    "{}{}",
                    if skipped > 0 { "..." } else { "" },
                    text::excerpt(&word[skipped..], room.min(most / 2))
                ),
            };
            cell.push(&word, differ(at(index)).then_some(side == 0));
        }
        cell
    })
}

impl Cell {
    /// `verdict` is set for a token that differs: true for the right one.
    fn push(&mut self, word: &str, verdict: Option<bool>) {
        if self.width > 0 {
            (self.text, self.width) = (format!("{} ", self.text), self.width + 1);
        }
        self.difference = self.difference.or(verdict.map(|_| (self.width, word.width().max(1))));
        self.text += &verdict.map_or(word.to_string(), |is_right| paint(is_right, word));
        self.width += word.width();
    }
}
