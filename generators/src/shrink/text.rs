//! Shrinks an input of unknown format, as lines of tokens. Most guesses break the format, so this
//! is of use only where a validator rejects them.

use super::{Fails, IDLE_ROUNDS, except, halvings, lower, runs};
use std::ops::Range;

/// Numbers tried as the count of what is dropped: this many from the top, and as many just before.
const COUNTS_TRIED: usize = 4;

type Lines = Vec<Vec<String>>;
/// A line, and a token in it.
type Place = (usize, usize);

/// Shrinks until no step helps. The result is the last candidate that failed.
pub fn shrink(start: &str, fails: Fails<String>) -> String {
    let lines =
        start.lines().map(|line| line.split_whitespace().map(String::from).collect()).collect();
    let mut search = Search { best: lines, text: start.to_string(), fails };
    search.run();
    search.text
}

struct Search<'a> {
    best: Lines,
    text: String,
    fails: Fails<'a, String>,
}

impl Search<'_> {
    fn run(&mut self) -> Option<()> {
        let mut idle = 0;
        while idle < IDLE_ROUNDS {
            let before = self.text.clone();
            self.drop_lines()?;
            self.drop_parts(|line| line.len(), |line, run| *line = except(line, run))?;
            self.drop_parts(word_length, |line, run| line[0].replace_range(run.clone(), ""))?;
            self.renumber()?;
            self.lower_numbers()?;
            if self.text == before {
                break;
            }
            idle = if self.text.len() < before.len() { 0 } else { idle + 1 };
        }
        Some(())
    }

    fn adopt(&mut self, candidate: Lines) -> Option<bool> {
        let text: String = candidate.iter().map(|line| line.join(" ") + "\n").collect();
        let fails = candidate != self.best && (self.fails)(&text)?;
        if fails {
            (self.best, self.text) = (candidate, text);
        }
        Some(fails)
    }

    /// Tries `candidate` with each likely count before `place` lowered by `dropped`, then as it is.
    fn adopt_recounted(
        &mut self,
        candidate: Lines,
        place: Place,
        dropped: &[usize],
    ) -> Option<bool> {
        let earlier = || {
            numbers(&candidate[..candidate.len().min(place.0 + 1)]).filter(|&(at, _)| at < place)
        };
        let mut counts: Vec<_> =
            earlier().take(COUNTS_TRIED).chain(earlier().rev().take(COUNTS_TRIED)).collect();
        counts.sort_unstable();
        counts.dedup();
        for &dropped in dropped {
            for &((line, token), count) in
                counts.iter().filter(|&&(_, count)| count >= dropped as i64)
            {
                let mut recounted = candidate.clone();
                recounted[line][token] = (count - dropped as i64).to_string();
                if self.adopt(recounted)? {
                    return Some(true);
                }
            }
        }
        self.adopt(candidate)
    }

    fn drop_lines(&mut self) -> Option<()> {
        // Short runs are tried at every offset, as a record may be several lines long.
        for length in halvings(self.best.len()).filter(|&length| length > 4).chain((1..=4).rev()) {
            let mut end = self.best.len();
            while end >= length {
                let run = end - length..end;
                let mut records = vec![length, length.div_ceil(2), 1];
                records.dedup();
                let dropped =
                    self.adopt_recounted(except(&self.best, &run), (run.start, 0), &records)?;
                end -= if dropped || length > 4 { length } else { 1 };
            }
        }
        Some(())
    }

    /// Drops runs from a line together with the equally long ones after it, then from it alone.
    fn drop_parts(
        &mut self,
        len: fn(&[String]) -> usize,
        cut: fn(&mut Vec<String>, &Range<usize>),
    ) -> Option<()> {
        for line in 0..self.best.len() {
            let alike = self.best[line..]
                .iter()
                .take_while(|other| len(other) == len(&self.best[line]))
                .count();
            let starts_a_block = line < 2 || len(&self.best[line - 1]) != len(&self.best[line]);
            for height in [alike].into_iter().filter(|_| starts_a_block && alike > 1).chain([1]) {
                for length in halvings(len(&self.best[line])).skip(1) {
                    for run in runs(len(&self.best[line]), length) {
                        let mut candidate = self.best.clone();
                        candidate[line..line + height]
                            .iter_mut()
                            .filter(|line| len(line) >= run.end)
                            .for_each(|line| cut(line, &run));
                        self.adopt_recounted(candidate, (line, run.start.min(1)), &[run.len()])?;
                    }
                }
            }
        }
        Some(())
    }

    /// Replaces each number by its rank in its line, which keeps permutations and sorted lists valid.
    fn renumber(&mut self) -> Option<()> {
        for line in 0..self.best.len() {
            let values: Vec<_> =
                numbers(&self.best[line..=line]).filter(|&(_, value)| value > 0).collect();
            let mut sorted: Vec<i64> = values.iter().map(|&(_, value)| value).collect();
            sorted.sort_unstable();
            sorted.dedup();
            let mut candidate = self.best.clone();
            for ((_, token), value) in values {
                candidate[line][token] =
                    sorted.partition_point(|&other| other <= value).to_string();
            }
            self.adopt(candidate)?;
        }
        Some(())
    }

    /// Moves numbers towards zero: all that are equal together, then each alone.
    fn lower_numbers(&mut self) -> Option<()> {
        for together in [true, false] {
            let places: Vec<Place> = numbers(&self.best).map(|(place, _)| place).collect();
            for &(line, token) in &places {
                let same = |&&(other_line, other): &&Place| {
                    self.best[other_line][other] == self.best[line][token]
                };
                let group: Vec<Place> = if together {
                    places.iter().filter(same).copied().collect()
                } else {
                    vec![(line, token)]
                };
                let value: i64 = self.best[line][token].parse().ok()?;
                let mut set = |size: i64| {
                    let mut candidate = self.best.clone();
                    group.iter().for_each(|&(line, token)| {
                        candidate[line][token] = (size * value.signum()).to_string()
                    });
                    self.adopt(candidate)
                };
                if group[0] == (line, token) && value != 0 && !set(0)? {
                    lower(1, value.saturating_abs(), set)?;
                }
            }
        }
        Some(())
    }
}

/// The length of a line that is one ASCII word, such as a string or a row of a grid; else 0.
fn word_length(line: &[String]) -> usize {
    match line {
        [word] if word.is_ascii() => word.len(),
        _ => 0,
    }
}

fn numbers(lines: &[Vec<String>]) -> impl DoubleEndedIterator<Item = (Place, i64)> {
    lines.iter().enumerate().flat_map(|(line, tokens)| {
        tokens
            .iter()
            .enumerate()
            .filter_map(move |(token, text)| Some(((line, token), text.parse().ok()?)))
    })
}
