//! The natural rules that all the examples keep, each with the odds that it is meant.
//!
//! A rule starts from a *prior*, how often contests have such a rule, and gains by how unlikely the
//! examples would be to keep it by chance. People type tidy samples, so no one example counts for much.

mod bounds;
mod formulas;
mod lists;
mod relations;
mod words;

use crate::table::{FILE, Table};

/// A rule that is less likely than this is left out.
const LEAST_ODDS: f64 = 0.08;

#[derive(Clone, PartialEq)]
pub enum Claim {
    /// A name, and a bound in the spec's own notation. Of several on one side, the last is tightest.
    AtLeast(String, String),
    AtMost(String, String),
    Letters(String, String),
    /// A name, a relation, and a formula of other names.
    Below(String, &'static str, String),
    Other(String),
}

#[derive(Clone)]
pub struct Rule {
    pub claim: Claim,
    /// That it is meant, from 0 to 1. Those with 1 only keep the names bounded.
    pub odds: f64,
    /// If it only keeps an input from being shorter: the least size that it allows.
    pub size_floor: Option<i128>,
}

/// A column of numbers, or the lengths of a column of words.
pub struct Series {
    pub name: String,
    pub column: usize,
    pub scope: usize,
    pub values: Vec<i128>,
    /// They count in units of ten to the power of minus this.
    pub scale: u32,
    pub is_size: bool,
    pub is_length: bool,
    /// The size that it seems to stay within, as a vertex or a place does.
    pub id_of: Option<usize>,
}

pub struct Miner<'a> {
    table: Table<'a>,
    series: Vec<Series>,
    rules: Vec<Rule>,
}

pub fn posterior(prior: f64, chance: f64) -> f64 {
    (prior / (prior + (1.0 - prior) * chance)).min(0.99)
}

fn number(token: &[u8]) -> Option<(i128, u32)> {
    let text = str::from_utf8(token).ok()?;
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let digits = whole.strip_prefix('-').unwrap_or(whole);
    let is_plain = |part: &str| part.len() <= 19 && part.bytes().all(|it| it.is_ascii_digit());
    let is_number = is_plain(digits)
        && is_plain(fraction)
        && !matches!(digits.as_bytes(), [] | [b'0', _, ..])
        && !text.ends_with('.');
    let units: i128 = if fraction.is_empty() {
        whole.parse().ok()?
    } else {
        [whole, fraction].concat().parse().ok()?
    };
    (is_number && fraction.len() <= 15 && (units != 0 || digits == whole))
        .then_some((units, fraction.len() as u32))
}

impl Series {
    pub fn low(&self) -> i128 {
        self.values.iter().copied().min().unwrap_or(1)
    }

    pub fn high(&self) -> i128 {
        self.values.iter().copied().max().unwrap_or(1)
    }

    pub fn written(&self, value: i128) -> String {
        let mut text = Vec::new();
        judge_spec::write_number(&mut text, value, self.scale, 0);
        let text = String::from_utf8_lossy(&text).into_owned();
        match text.trim_end_matches('0') {
            short @ ("1" | "-1") if text.len() > short.len() + 4 => {
                format!("{short}e{}", text.len() - short.len())
            }
            _ => text,
        }
    }
}

/// The layout as text, and the rules. `None` if a word has letters that no spec can name.
pub fn mine(table: Table) -> Option<(String, Vec<Rule>)> {
    let mut miner = Miner { table, series: Vec::new(), rules: Vec::new() };
    for column in 0..miner.table.columns.len() {
        let series = miner.series_of(column);
        miner.series.push(series);
    }
    miner.find_sizes_of_words();
    miner.find_ids();
    miner.pair_ids();
    miner.name_columns();
    for id in 0..miner.series.len() {
        if miner.series[id].is_length {
            miner.word_rules(id)?;
        }
        miner.bounds(id);
    }
    miner.relations();
    miner.list_rules();
    Some((miner.table.text(), miner.rules))
}

impl Miner<'_> {
    fn add(&mut self, claim: Claim, odds: f64) {
        if odds >= LEAST_ODDS {
            self.rules.push(Rule { claim, odds, size_floor: None });
        }
    }

    fn add_other(&mut self, text: String, odds: f64) {
        self.add(Claim::Other(text), odds);
    }

    fn examples(&self) -> usize {
        self.table.scopes[FILE].rounds.len()
    }

    /// Each value of a series with that of an earlier one, if the two are known together.
    fn paired(&self, own: usize, earlier: usize) -> Option<Vec<[i128; 2]>> {
        let (own, earlier) = (&self.series[own], &self.series[earlier]);
        let rounds = self
            .table
            .rounds_of(earlier.scope, own.scope)
            .filter(|_| own.scale == earlier.scale)?;
        Some(
            own.values
                .iter()
                .zip(rounds)
                .map(|(&value, round)| [value, earlier.values[round]])
                .collect(),
        )
    }

    fn series_of(&self, column: usize) -> Series {
        let own = &self.table.columns[column];
        let (scope, name) = (own.scope, String::new());
        let lengths = own.tokens.iter().map(|it| it.len() as i128).collect();
        let word = Series {
            name,
            column,
            scope,
            values: lengths,
            scale: 0,
            is_size: true,
            is_length: true,
            id_of: None,
        };
        let Some(numbers) = own.tokens.iter().map(|it| number(it)).collect::<Option<Vec<_>>>()
        else {
            return word;
        };
        let scale = numbers.iter().map(|it| it.1).max().unwrap_or(0);
        let values = Vec::from_iter(
            numbers.iter().map(|&(units, own)| units.saturating_mul(10i128.pow(scale - own))),
        );
        // Digits are a word if an earlier number gives their length.
        let gives_length = |earlier: &Series| {
            let rounds = self.table.rounds_of(earlier.scope, scope).filter(|_| !earlier.is_length);
            rounds.is_some_and(|rounds| {
                word.values
                    .iter()
                    .zip(rounds)
                    .all(|(&length, round)| length == earlier.values[round])
            })
        };
        let is_alone = self.table.columns.iter().filter(|it| it.line == own.line).count() == 1
            && !self.table.scopes[scope].is_row;
        let is_telling = word.high() >= 3 && (is_alone || word.low() < word.high());
        // 10, 11 and 10000 are numbers.
        let is_binary = own.tokens.iter().all(|it| it.iter().all(|digit| b"01".contains(digit)))
            && own.tokens.iter().any(|it| it.len() >= 5 && it[1..].contains(&b'1'));
        let is_too_large = values.iter().any(|it| it.abs() > 10i128.pow(28));
        if is_too_large
            || (scale == 0
                && !own.is_count
                && (is_binary || (is_telling && self.series.iter().any(gives_length))))
        {
            return word;
        }
        Series { values, scale, is_size: own.is_count, is_length: false, ..word }
    }

    fn find_sizes_of_words(&mut self) {
        for word in 0..self.series.len() {
            let is_equal = |&earlier: &usize| {
                !self.series[earlier].is_length
                    && self.paired(word, earlier).is_some_and(|all| all.iter().all(|[a, b]| a == b))
            };
            let equal = (0..word).filter(|_| self.series[word].is_length).filter(is_equal);
            if let Some(size) = equal.min_by_key(|&it| self.series[it].is_size) {
                (self.series[size].is_size, self.series[word].id_of) = (true, Some(size));
            }
        }
    }

    /// A list's values are ids of the earliest number that they fill best.
    fn find_ids(&mut self) {
        for own in 0..self.series.len() {
            let Series { scope, is_length, is_size, scale, .. } = self.series[own];
            let fill = |earlier: usize| {
                let is_outer = self.series[earlier].scope != scope
                    && !self.table.are_twins(self.series[earlier].scope, scope);
                let pairs = self
                    .paired(own, earlier)
                    .filter(|_| is_outer && !self.series[earlier].is_length)?;
                let fills = pairs.iter().map(|&[value, bound]| {
                    (value <= bound).then(|| value as f64 / bound.max(1) as f64)
                });
                let mean = fills.sum::<Option<f64>>()? / pairs.len() as f64;
                let is_unused = !self.series[earlier].is_size;
                Some(mean + if earlier == 0 || is_unused { 0.12 } else { 0.0 })
                    .filter(|_| mean > 0.2)
            };
            let fills = (0..own).rev().filter_map(|earlier| Some((earlier, fill(earlier)?)));
            if !is_length && !is_size && scale == 0 && self.series[own].low() >= -1 {
                self.series[own].id_of =
                    fills.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(bound, _)| bound);
            }
        }
    }

    /// Two ids side by side are ids of the same things, if any count holds both.
    fn pair_ids(&mut self) {
        for own in 1..self.series.len() {
            let is_beside = self.table.columns[own].line == self.table.columns[own - 1].line
                && self.series[own].scope == self.series[own - 1].scope;
            let bounds = [own - 1, own]
                .map(|it| self.series[it].id_of.filter(|_| !self.series[it].is_length));
            let holds_both = |&bound: &usize| {
                [own - 1, own].iter().all(|&it| {
                    self.paired(it, bound)
                        .is_some_and(|all| all.iter().all(|[value, bound]| value <= bound))
                })
            };
            if let ([Some(a), Some(b)], true) = (bounds, is_beside)
                && let Some(bound) = [a.min(b), a.max(b)].into_iter().find(holds_both)
            {
                (self.series[own - 1].id_of, self.series[own].id_of) = (Some(bound), Some(bound));
            }
        }
    }

    fn name_columns(&mut self) {
        let mut taken = Vec::<String>::new();
        for id in 0..self.series.len() {
            let (own, scope) = (&self.series[id], &self.table.scopes[self.series[id].scope]);
            let counted = || {
                self.table
                    .scopes
                    .iter()
                    .enumerate()
                    .filter(|(_, it)| it.counted_by == [id])
                    .map(|(scope, _)| scope)
            };
            let holds = |outer: usize, wanted: &dyn Fn(&crate::table::Scope) -> bool| {
                self.table.scopes[1..].iter().any(|it| it.parent == outer && wanted(it))
            };
            let counts_tests = id == 0
                && counted().any(|scope| {
                    holds(scope, &|it| {
                        it.counted_by.iter().any(|&by| self.series[by].scope == scope)
                    })
                });
            let is_vertex_count =
                own.scope == FILE && id == 0 && self.series.iter().any(|it| it.id_of == Some(id));
            let letters = match () {
                _ if own.is_length => "srw",
                _ if counts_tests => "t",
                _ if counted().any(|scope| holds(scope, &|it| it.is_kind)) => "qm",
                _ if own.is_size || is_vertex_count => "nmqk",
                _ if scope.is_row => "abcd",
                _ if own.id_of.is_some() => "uvlrp",
                _ => "xyzkwcdefgh",
            };
            let numbered = (1..).flat_map(|turn| {
                letters
                    .chars()
                    .map(move |it| if turn == 1 { it.to_string() } else { format!("{it}{turn}") })
            });
            let name = numbered.into_iter().find(|it| !taken.contains(it)).unwrap_or_default();
            self.series[id].name =
                if own.is_length { format!("len({name})") } else { name.clone() };
            self.table.columns[id].name = name.clone();
            taken.push(name);
        }
    }
}

impl Rule {
    /// Whether it only bars a case that people forget: the least size, or two equal values.
    pub fn bars_a_corner(&self) -> bool {
        self.size_floor.is_some() || self.claim.text().starts_with("distinct(")
    }

    /// Moves a bound out, if it has to, to hold what an example spans.
    pub fn widen(&mut self, spans: &judge_spec::Spans) {
        let (name, bound, is_upper) = match &mut self.claim {
            Claim::AtLeast(name, bound) => (name, bound, false),
            Claim::AtMost(name, bound) => (name, bound, true),
            _ => return,
        };
        let value = bound.parse::<i128>().ok().or(bound
            .parse::<f64>()
            .ok()
            .filter(|_| bound.contains('e'))
            .map(|it| it as i128));
        match (spans.get(name), value) {
            (Some(span), Some(value)) if is_upper && span.high > value => {
                *bound = span.high.to_string()
            }
            (Some(span), Some(value)) if !is_upper && span.low < value => {
                *bound = span.low.to_string()
            }
            _ => {}
        }
    }
}
