//! What tells one test from another. A wrong solution fails on some kind of input, so a strong suite has
//! as many kinds as it can.

use judge_base::text;
use judge_model::Trace;
use judge_spec::{Range, Spec};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

/// Of a long answer, only this many tokens are told apart.
const MOST_TOKENS: usize = 200;
/// Pairs are formed among this many names.
const MOST_NAMES: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// An accepted solution reaches a block of its code.
    Block,
    /// It does that about so many times.
    Repeats,
    /// It does at least so much work in all.
    Work,
    /// The answer is of a class, such as `NO`, or negative.
    Answer,
    /// It is of that class while a name is at some level.
    AnswerAtLevel,
    /// A name's values are at a level of their range, such as near its low end.
    Level,
    /// Two names are at some levels, or in some order.
    Pair,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Trait {
    pub kind: Kind,
    detail: u64,
}

impl Kind {
    pub fn weight(self) -> f64 {
        match self {
            Kind::Answer => 30.0,
            Kind::Work => 10.0,
            Kind::Block | Kind::Level => 5.0,
            Kind::AnswerAtLevel => 3.0,
            Kind::Repeats | Kind::Pair => 1.0,
        }
    }

    fn with(self, detail: impl Hash) -> Trait {
        Trait {
            kind: self,
            detail: BuildHasherDefault::<DefaultHasher>::default().hash_one(detail),
        }
    }
}

fn scale(count: usize) -> u32 {
    (count + 1).ilog2().div_ceil(2)
}

/// A word stands for itself only if a solution's source has it.
fn class(token: &[u8], words: &[Vec<u8>]) -> String {
    let token_text = String::from_utf8_lossy(token);
    match token_text.parse::<f64>() {
        _ if words.iter().any(|it| it == token) => token_text.into_owned(),
        Ok(value) if value.fract() == 0.0 && value.abs() <= 5.0 => value.to_string(),
        Ok(value) if value.is_finite() => {
            format!("{} {}", value < 0.0, (value.abs().log10() / 3.0).floor())
        }
        _ => format!("a word of {}", scale(token.len())),
    }
}

fn level(value: i128, limit: Range) -> i128 {
    match value {
        _ if value == limit.low => -100,
        _ if value == limit.high => 100,
        -2..=2 => value,
        _ if value > limit.high / 2 => 99,
        _ => value.signum() * i128::from(3 + value.abs().ilog10().div_ceil(2)),
    }
}

pub fn of_case(spec: Option<&Spec>, input: &[u8], answer: &[u8], words: &[Vec<u8>]) -> Vec<Trait> {
    let classes = Vec::from_iter(text::tokens(answer).take(MOST_TOKENS).map(|it| class(it, words)));
    let mut traits = vec![Kind::Answer.with((classes.first(), scale(classes.len()).min(2)))];
    traits.extend(classes.iter().map(|it| Kind::Level.with(it)));
    let Some((spec, Ok(spans))) = spec.map(|it| (it, it.spans(input))) else { return traits };
    let limits = spec.limits();
    let names = spans.iter().filter_map(|(name, span)| {
        let limit = *limits.get(name)?;
        Some((name, span.high, level(span.low, limit), level(span.high, limit)))
    });
    let names = Vec::from_iter(names.take(MOST_NAMES));
    for (place, &(name, value, lowest, highest)) in names.iter().enumerate() {
        traits.push(Kind::Level.with((name, false, lowest)));
        traits.push(Kind::Level.with((name, true, highest)));
        traits.push(Kind::AnswerAtLevel.with((name, highest, classes.first())));
        for &(other, other_value, _, other_highest) in &names[..place] {
            traits.push(Kind::Pair.with((name, highest, other, other_highest)));
            traits.push(Kind::Pair.with((name, other, value.cmp(&other_value))));
        }
    }
    traits
}

pub fn of_trace(solution: usize, trace: &Trace) -> impl Iterator<Item = Trait> {
    trace.features().flat_map(move |(place, times)| {
        [Kind::Block.with((solution, place)), Kind::Repeats.with((solution, place, times))]
    })
}

/// For inputs of one size. Each step is a quarter of a doubling.
pub fn of_work(solution: usize, trace: &Trace) -> impl Iterator<Item = Trait> {
    let steps = u128::from(trace.work().max(1)).saturating_pow(4).ilog2();
    (0..steps).map(move |step| Kind::Work.with((solution, step)))
}
