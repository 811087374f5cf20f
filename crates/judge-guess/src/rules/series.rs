//! Reads each column as numbers or as words, and finds which are sizes and which are ids.

use super::Miner;
use crate::table::{FILE, Scope};
use judge_spec::syntax::Formula;

/// A column of numbers, or the lengths of a column of words.
pub struct Series {
    /// Its name, or the length of that.
    pub formula: Formula,
    pub column: usize,
    pub scope: usize,
    pub values: Vec<i128>,
    /// They count in units of ten to the power of minus this.
    pub scale: u32,
    pub is_size: bool,
    pub is_length: bool,
    /// Whether it counts the tests in a file, or queries of several kinds.
    pub counts_tasks: bool,
    /// The size that it seems to stay within, as a vertex or a place does.
    pub id_of: Option<usize>,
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
}

impl Miner<'_> {
    pub(super) fn find_series(&mut self) {
        for column in 0..self.table.columns.len() {
            self.series.push(self.series_of(column));
        }
        self.find_sizes_of_words();
        self.find_ids();
        self.pair_ids();
        (0..self.series.len()).for_each(|id| self.give_a_name(id));
    }

    /// Each value of a series with that of an earlier one, if the two are known together.
    pub(super) fn paired(&self, own: usize, earlier: usize) -> Option<Vec<[i128; 2]>> {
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
        let scope = own.scope;
        let lengths = own.tokens.iter().map(|it| it.len() as i128).collect();
        let word = Series {
            formula: Formula::whole(0),
            counts_tasks: false,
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

    /// The letter that a statement would use for it.
    fn give_a_name(&mut self, id: usize) {
        let (own, scopes) = (&self.series[id], &self.table.scopes);
        let counts_one_with = |wanted: &dyn Fn(&Scope) -> bool| {
            scopes[1..].iter().any(|it| scopes[it.parent].counted_by == [id] && wanted(it))
        };
        let has_own_size =
            |it: &Scope| it.counted_by.iter().any(|&by| self.series[by].scope == it.parent);
        let counts_tests = id == 0 && counts_one_with(&has_own_size);
        let counts_queries = counts_one_with(&|it| it.is_kind);
        let counts_ids =
            own.scope == FILE && id == 0 && self.series.iter().any(|it| it.id_of == Some(id));
        let letters = match () {
            _ if own.is_length => "srw",
            _ if counts_tests => "t",
            _ if counts_queries => "qm",
            _ if own.is_size || counts_ids => "nmqk",
            _ if scopes[own.scope].is_row => "abcd",
            _ if own.id_of.is_some() => "uvlrp",
            _ => "xyzkwcdefgh",
        };
        let suffixes = [String::new()].into_iter().chain((2..).map(|turn: u32| turn.to_string()));
        let mut names =
            suffixes.flat_map(|suffix| letters.chars().map(move |it| format!("{it}{suffix}")));
        let is_free = |name: &String| self.table.columns.iter().all(|it| it.name != *name);
        self.table.columns[id].name = names.find(is_free).unwrap_or_default();
        let (own, name) = (&mut self.series[id], self.table.name(id));
        own.formula = if own.is_length { Formula::call("len", &[&name]) } else { name };
        own.counts_tasks = counts_tests || counts_queries;
    }
}
