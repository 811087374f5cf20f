//! From examples to guesses: layouts and rules come from the smallest, and the rest correct them.

use crate::layout::{Block, Count, Example};
use crate::table::{self, Table};
use crate::{Guess, Layout, Rule, rules, search};
use judge_base::text;
use judge_spec::syntax::{self, Statement};

/// The smallest examples are studied, up to this size in all.
const STUDIED_BYTES: usize = 3 << 20;

/// Where the examples stop making sense.
#[derive(Debug)]
pub struct NoFit {
    /// By its place among those given.
    pub example: usize,
    /// From 1.
    pub line: usize,
    /// The layout up to there.
    pub start: String,
}

/// A last line that all the examples share, and that reads like a sign to stop.
fn terminator(examples: &[Example]) -> Option<Layout> {
    let last = examples[0].lines.last()?.0;
    let is_sign = |token: &[u8]| [&b"0"[..], b"-1", b"END", b"end", b"#", b"*"].contains(&token);
    let ends_so = |it: &Example| matches!(it.lines[..], [_, .., (line, _)] if line == last);
    let line = Statement::line(text::tokens(last).map(table::fixed));
    (examples.iter().all(ends_so) && text::tokens(last).all(is_sign))
        .then(|| syntax::unplaced([line]))
}

impl Guess {
    /// Up to `most`, the likeliest first. There has to be an example.
    pub fn best(examples: &[&[u8]], most: usize) -> Result<Vec<Guess>, NoFit> {
        let mut numbered = Vec::from_iter(examples.iter().copied().enumerate());
        numbered.sort_by_key(|(_, example)| example.len());
        let (mut studied, mut bytes) = (Vec::new(), 0);
        for (_, example) in &numbered {
            bytes += example.len();
            studied.extend(
                (bytes <= STUDIED_BYTES || studied.is_empty()).then(|| Example::new(example)),
            );
        }
        let found = search::layouts(&studied);
        // A count that explains the last line too is the better reading.
        let is_counted = |all: &Vec<Vec<Block>>| {
            matches!(all[0].last(), Some(Block::Repeat(Count::Linear { .. }, _)))
        };
        let end = terminator(&studied).filter(|_| !found.as_ref().is_ok_and(is_counted));
        let before_end = |it: &Example<'_>| it.lines.len() - 1;
        let cut = Vec::from_iter(studied.iter().filter(|_| end.is_some()).map(|it| Example {
            lines: it.lines[..before_end(it)].to_vec(),
            lines_read: 0.into(),
        }));
        let ended = end.and_then(|end| {
            let blocks = search::layouts(&cut).ok()?.remove(0);
            let is_open = matches!(blocks.last(), Some(Block::Repeat(Count::Open, _)));
            is_open.then(|| (Table::new(&blocks, &cut), end))
        });
        let plain =
            found.iter().flatten().map(|blocks| (Table::new(blocks, &studied), Layout::new()));

        let (mut guesses, mut misfit) = (Vec::new(), None);
        for (table, end) in ended.into_iter().chain(plain) {
            let Some((layout, rules)) = rules::mine(table) else { continue };
            match Guess::corrected(&[layout, end].concat(), rules, &numbered) {
                Ok(guess) => guesses.push(guess),
                Err(no_fit) => misfit = misfit.or(Some(no_fit)),
            }
            if guesses.len() >= most {
                break;
            }
        }
        match &found {
            _ if !guesses.is_empty() => Ok(guesses),
            Ok(_) => Err(misfit.unwrap_or(NoFit {
                example: numbered[0].0,
                line: 1,
                start: String::new(),
            })),
            Err(furthest) => {
                let stuck = furthest
                    .cursors
                    .iter()
                    .find(|it| it.lines_left() > 0)
                    .unwrap_or(&furthest.cursors[0]);
                let start =
                    rules::mine(Table::new(&furthest.blocks, std::slice::from_ref(stuck.example)));
                let place = studied.iter().position(|it| std::ptr::eq(it, stuck.example));
                let start = syntax::print(&mut start.unwrap_or_default().0);
                Err(NoFit { example: numbered[place.unwrap_or(0)].0, line: stuck.line + 1, start })
            }
        }
    }

    /// Holds the rules to every example: bounds grow to fit, and any other rule that one breaks goes.
    fn corrected(
        layout: &Layout,
        mut rules: Vec<Rule>,
        examples: &[(usize, &[u8])],
    ) -> Result<Guess, NoFit> {
        let no_fit =
            |example, line| NoFit { example, line, start: syntax::print(&mut layout.clone()) };
        let mut guess = Guess::new(layout, rules.clone()).map_err(|_| no_fit(examples[0].0, 1))?;
        for &(number, example) in examples {
            if guess.tight.admits(example) {
                continue;
            }
            let example = guess.tight.tidy(example.to_vec());
            let spans =
                guess.tight.spans(&example).map_err(|invalid| no_fit(number, invalid.line))?;
            rules.iter_mut().for_each(|rule| rule.widen(&spans));
            loop {
                guess = Guess::new(layout, rules.clone()).map_err(|_| no_fit(number, 1))?;
                let Err(invalid) = guess.tight.check(&example) else { break };
                let broken = guess.doubt(&example).broken;
                if broken.is_empty() {
                    return Err(no_fit(number, invalid.line));
                }
                rules = (0..)
                    .zip(rules)
                    .filter(|(it, _)| !broken.contains(it))
                    .map(|it| it.1)
                    .collect();
            }
        }
        Ok(guess)
    }
}
