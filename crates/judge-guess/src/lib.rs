//! Guesses a spec from examples of an input. Internal: nothing here is a stable interface.
//!
//! A guess is the simplest layout that reads all the examples, and the natural rules that they all
//! keep. Some of those hold only by chance, so each has its odds of being meant. The *tight* guess
//! keeps them all. An input that breaks some carries a [`Doubt`].
#![forbid(unsafe_code)]
#![allow(missing_docs)]

mod layout;
pub mod priors;
mod rules;
mod search;
mod table;
mod writing;

use self::layout::{Block, Count, Example};
use self::rules::{Claim, Rule};
use self::table::Table;
use judge_base::text;
use judge_spec::{Spec, SpecError};
use std::sync::{Arc, OnceLock};

/// The guess is made from the smallest examples, up to this size in all. The rest only correct it.
const STUDIED_BYTES: usize = 3 << 20;

pub struct Guess {
    layout: String,
    rules: Vec<Rule>,
    /// For each rule, the spec that has it alone.
    single: Vec<OnceLock<Option<Spec>>>,
    pub tight: Arc<Spec>,
}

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

/// How an input leaves what the examples show.
#[derive(Clone, Default)]
pub struct Doubt {
    /// The rules that it breaks, by number, the likeliest first.
    pub broken: Vec<usize>,
    /// That one of them is meant, from 0 to 1.
    pub odds: f64,
    /// Of the first: what the input has, and the rule.
    pub shown: Option<(String, String)>,
}

/// A last line that all the examples share, and that reads like a sign to stop.
fn terminator(examples: &[Example]) -> Option<String> {
    let last = examples[0].lines.last()?.0;
    let is_sign = |token: &[u8]| [&b"0"[..], b"-1", b"END", b"end", b"#", b"*"].contains(&token);
    let is_shared = examples
        .iter()
        .all(|it| it.lines.len() > 1 && it.lines.last().is_some_and(|line| line.0 == last));
    (is_shared && text::tokens(last).all(is_sign))
        .then(|| Vec::from_iter(text::tokens(last).map(table::quoted)).join(" ") + "\n")
}

impl Guess {
    pub fn of(examples: &[&[u8]]) -> Result<Guess, NoFit> {
        Guess::best(examples, 1).map(|mut all| all.remove(0))
    }

    /// Up to `most`, the likeliest first. There has to be an example.
    pub fn best(examples: &[&[u8]], most: usize) -> Result<Vec<Guess>, NoFit> {
        let mut order = Vec::from_iter(0..examples.len());
        order.sort_by_key(|&it| examples[it].len());
        let mut bytes = 0;
        let count = order
            .iter()
            .take_while(|&&it| (bytes += examples[it].len(), bytes <= STUDIED_BYTES).1)
            .count()
            .max(1);
        let (first, rest) = order.split_at(count);
        let studied = Vec::from_iter(first.iter().map(|&it| Example::new(examples[it])));
        let end = terminator(&studied);
        let before_end = |example: &Example<'_>| example.lines.len() - 1;
        let cut = Vec::from_iter(studied.iter().filter(|_| end.is_some()).map(|it| Example {
            lines: it.lines[..before_end(it)].to_vec(),
            lines_read: 0.into(),
        }));
        let found = search::layouts(&studied);
        let is_open =
            |blocks: &Vec<Block>| matches!(blocks.last(), Some(Block::Repeat(Count::Open, _)));
        // A count that explains the last line too is the better reading.
        let is_counted = found.as_ref().is_ok_and(|all| {
            !is_open(&all[0])
                && matches!(all[0].last(), Some(Block::Repeat(Count::Linear { .. }, _)))
        });
        let ended = end
            .filter(|_| !is_counted)
            .zip(Some(&cut).filter(|it| !it.is_empty()).and_then(|cut| search::layouts(cut).ok()));
        let ended = ended.iter().flat_map(|(end, all)| {
            all.iter()
                .take(1)
                .filter(|it| is_open(it))
                .map(|blocks| (Table::new(blocks, &cut), end.as_str()))
        });
        let plain = found.iter().flatten().map(|blocks| (Table::new(blocks, &studied), ""));

        let mut no_fit = NoFit { example: first[0], line: 1, start: String::new() };
        let mut guesses = Vec::new();
        for (table, end) in ended.chain(plain) {
            let Some((layout, rules)) = rules::mine(table) else { continue };
            let numbered =
                |numbers: &[usize]| Vec::from_iter(numbers.iter().map(|&it| (it, examples[it])));
            match Guess::corrected(layout + end, rules, &numbered(first), &numbered(rest)) {
                Ok(guess) => guesses.push(guess),
                Err(misfit) if no_fit.start.is_empty() => no_fit = misfit,
                Err(_) => {}
            }
            if guesses.len() >= most {
                break;
            }
        }
        if let (Err(furthest), true) = (&found, guesses.is_empty()) {
            let stuck = furthest.cursors.iter().position(|it| it.lines_left() > 0).unwrap_or(0);
            let start = rules::mine(Table::new(
                &furthest.blocks,
                std::slice::from_ref(furthest.cursors[stuck].example),
            ))
            .map(|(layout, _)| layout)
            .unwrap_or_default();
            no_fit = NoFit {
                example: first[studied
                    .iter()
                    .position(|it| std::ptr::eq(it, furthest.cursors[stuck].example))
                    .unwrap_or(0)],
                line: furthest.cursors[stuck].line + 1,
                start,
            };
        }
        if guesses.is_empty() { Err(no_fit) } else { Ok(guesses) }
    }

    /// Holds the rules to every example: bounds grow to fit, and any other rule that one breaks goes.
    fn corrected(
        layout: String,
        mut rules: Vec<Rule>,
        studied: &[(usize, &[u8])],
        others: &[(usize, &[u8])],
    ) -> Result<Guess, NoFit> {
        let no_fit = |example, line| NoFit { example, line, start: layout.clone() };
        let mut guess =
            Guess::new(&layout, rules.clone()).ok_or_else(|| no_fit(studied[0].0, 1))?;
        for &(number, example) in studied.iter().chain(others) {
            if guess.tight.admits(example) {
                continue;
            }
            let example = guess.tight.tidy(example.to_vec());
            let spans =
                guess.tight.spans(&example).map_err(|invalid| no_fit(number, invalid.line))?;
            rules.iter_mut().for_each(|rule| rule.widen(&spans));
            loop {
                guess = Guess::new(&layout, rules.clone()).ok_or_else(|| no_fit(number, 1))?;
                let Err(invalid) = guess.tight.check(&example) else { break };
                let broken = guess.doubt(&example).broken;
                if broken.is_empty() {
                    return Err(no_fit(number, invalid.line));
                }
                rules = (0..)
                    .zip(rules)
                    .filter(|(it, _)| !broken.contains(it))
                    .map(|(_, rule)| rule)
                    .collect();
            }
        }
        Ok(guess)
    }

    fn new(layout: &str, rules: Vec<Rule>) -> Option<Guess> {
        let tight = parse(layout, rules.iter())?.into();
        Some(Guess {
            layout: layout.to_string(),
            single: rules.iter().map(|_| OnceLock::new()).collect(),
            rules,
            tight,
        })
    }

    /// With the user's own rules. Any guessed rule that cannot hold beside them goes.
    pub fn with_rules(self, name: &str, text: &str) -> Result<Guess, SpecError> {
        let bare = Spec::parse(
            "the guess",
            &written(&self.layout, self.rules.iter().filter(|it| it.odds >= 1.0)),
        )?;
        bare.with_rules(name, text)?;
        let mut rules = self.rules;
        rules.push(Rule { claim: Claim::Other(text.to_string()), odds: 1.0, size_floor: None });
        let mut kept = Vec::from_iter(rules.iter().map(|rule| rule.odds >= 1.0));
        let mut order = Vec::from_iter((0..rules.len()).filter(|&it| !kept[it]));
        order.sort_by(|&a, &b| rules[b].odds.total_cmp(&rules[a].odds));
        for number in order {
            kept[number] = true;
            kept[number] =
                parse(&self.layout, rules.iter().zip(&kept).filter(|it| *it.1).map(|it| it.0))
                    .is_some();
        }
        let rules = Vec::from_iter(rules.into_iter().zip(kept).filter(|it| it.1).map(|it| it.0));
        let tight = Spec::parse("the guess", &written(&self.layout, rules.iter()))?.into();
        Ok(Guess {
            single: rules.iter().map(|_| OnceLock::new()).collect(),
            layout: self.layout,
            rules,
            tight,
        })
    }

    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// By number, those with lower `odds`, and those that only keep a size at `least` or more.
    pub fn weak_rules(&self, odds: f64, least: i128) -> Vec<usize> {
        let is_weak = |rule: &Rule| rule.odds < odds || rule.size_floor >= Some(least);
        (0..self.rules.len()).filter(|&it| is_weak(&self.rules[it])).collect()
    }

    /// The guess without some of its rules, by number. Those that keep names bounded always stay.
    pub fn without(&self, dropped: &[usize]) -> Option<Spec> {
        let kept = self
            .rules
            .iter()
            .enumerate()
            .filter(|(number, rule)| rule.odds >= 1.0 || !dropped.contains(number));
        parse(&self.layout, kept.map(|(_, rule)| rule))
    }

    pub fn doubt(&self, input: &[u8]) -> Doubt {
        let Err(invalid) = self.tight.check(input) else { return Doubt::default() };
        let mut broken = Vec::new();
        for (number, rule) in self.rules.iter().enumerate().filter(|(_, rule)| rule.odds < 1.0) {
            let others = Vec::from_iter((0..self.rules.len()).filter(|&it| it != number));
            let alone = self.single[number].get_or_init(|| self.without(&others));
            broken.extend(
                alone
                    .as_ref()
                    .and_then(|spec| spec.check(input).err())
                    .map(|invalid| (number, rule, invalid.what)),
            );
        }
        broken.sort_by(|a, b| b.1.odds.total_cmp(&a.1.odds));
        Doubt {
            odds: if broken.is_empty() {
                1.0
            } else {
                1.0 - broken.iter().map(|it| 1.0 - it.1.odds).product::<f64>()
            },
            shown: Some(broken.first().map_or((invalid.what, String::new()), |(_, rule, what)| {
                (what.clone(), rule.claim.text())
            })),
            broken: broken.into_iter().map(|(number, ..)| number).collect(),
        }
    }
}

fn written<'a>(layout: &str, rules: impl Iterator<Item = &'a Rule>) -> String {
    let claims = Vec::from_iter(rules.map(|rule| (&rule.claim, rule.odds >= 1.0)));
    format!("{layout}\n{}", writing::written(&claims))
}

fn parse<'a>(layout: &str, rules: impl Iterator<Item = &'a Rule>) -> Option<Spec> {
    Spec::parse("the guess", &written(layout, rules)).ok()
}
