//! How much a sound suite shows. Nothing here contradicts anything, so it gives notes and no faults.

use super::{CountedCopy, Inspection, doubts};
use anyhow::Result;
use judge_base::events::Task;
use judge_base::{files, text, workers};
use judge_model::*;
use std::collections::BTreeMap;

/// A solution that prints one answer passes nearly all of a suite in which that has this share.
const LOPSIDED: f64 = 0.95;
const LEAST_LARGE_TOKENS: u64 = 10_000;
const MOST_LISTED: usize = 8;

pub struct Spread {
    pub different: usize,
    /// Its start, as it can be shown.
    pub commonest: String,
    pub times: usize,
}

/// What one test has, and what the solver does on it.
struct Measured {
    answer_hash: String,
    answer_start: String,
    tokens: u64,
    counts: Option<Vec<u64>>,
}

fn listed(names: impl IntoIterator<Item = String>) -> String {
    let mut names = Vec::from_iter(names);
    let more = names.split_off(names.len().min(MOST_LISTED)).len();
    let list = text::escape(names.join(", ").as_bytes());
    if more > 0 { format!("{list} and {more} more") } else { list }
}

fn spread(tests: &[Measured]) -> Option<Spread> {
    let mut answers = BTreeMap::new();
    for test in tests {
        answers.entry(&test.answer_hash).or_insert((0, &test.answer_start)).0 += 1;
    }
    let &(times, commonest) = answers.values().max()?;
    let has_answers = answers.len() > 1 || !commonest.is_empty();
    has_answers.then(|| Spread { different: answers.len(), commonest: commonest.clone(), times })
}

/// Whether a large test gets next to no work, or next to none of the solver's code. A solver that leaves
/// its loops to a library shows no work on any test, and is not accused.
fn is_idle(test: &Measured, tests: &[Measured], reached: usize) -> bool {
    let work = |it: &Measured| it.counts.iter().flatten().sum::<u64>();
    let is_busy = |it: &Measured| it.tokens >= 20 && 4 * work(it) >= it.tokens;
    let own = test.counts.iter().flatten().filter(|&&it| it > 0).count();
    test.tokens >= LEAST_LARGE_TOKENS
        && ((100 * work(test) < test.tokens && tests.iter().any(is_busy)) || 3 * own < reached)
}

fn notes_on_code(copy: &CountedCopy, suite: &Suite, tests: &[Measured]) -> Vec<String> {
    let name = text::escape(copy.name.as_bytes());
    let Some(runs) = tests.iter().map(|it| it.counts.clone()).collect::<Option<Vec<_>>>() else {
        return vec![format!(
            "the lines that the tests reach are unknown, as {name} fails with counters in it"
        )];
    };
    let lines =
        copy.unreached(&runs).into_iter().map(|it| match (it.lines.start(), it.lines.end()) {
            (first, last) if first == last => first.to_string(),
            (first, last) => format!("{first}-{last}"),
        });
    let lines = listed(lines);
    let reached =
        (0..copy.blocks.len()).filter(|&block| runs.iter().any(|it| it[block] > 0)).count();
    let idle = suite.tests.iter().zip(tests).filter(|(_, test)| is_idle(test, tests, reached));
    let idle = listed(idle.map(|(test, _)| test.name.clone()));
    let notes = [
        (!lines.is_empty()).then(|| format!("no test reaches these lines of {name}: {lines}")),
        (!idle.is_empty())
            .then(|| format!("{name} does almost nothing on these large tests: {idle}")),
    ];
    notes.into_iter().flatten().collect()
}

pub fn assess(
    problem: &Problem,
    suite: &Suite,
    copy: Option<&CountedCopy>,
    jobs: usize,
    inspection: &mut Inspection,
) -> Result<()> {
    let task = Task::start("weighing the tests", Some(suite.tests.len()));
    let tests = workers::map(jobs, &suite.tests, |_, test| {
        let case = test.load(problem)?;
        task.advance();
        let start = Vec::from_iter(text::tokens(case.answer()).take(8)).join(&b' ');
        Ok(Measured {
            answer_hash: files::hash(text::tokens(case.answer())),
            answer_start: text::excerpt(&start, 24),
            // A long word is as much work as a long list.
            tokens: text::token_count(&case.input).max(case.input.len() / 20) as u64,
            counts: copy.map(|it| it.counts(problem, &case)).transpose()?.flatten(),
        })
    })?;
    drop(task);
    inspection.spread = spread(&tests).filter(|_| !problem.output_check.is_interactive());
    if let Some(Spread { commonest, times, .. }) = &inspection.spread
        && *times > 2
        && *times as f64 >= LOPSIDED * tests.len() as f64
    {
        inspection.notes.push(format!(
            "a program that only prints `{commonest}` passes {times} of the {} tests",
            tests.len()
        ));
    }
    inspection.notes.extend(copy.iter().flat_map(|copy| notes_on_code(copy, suite, &tests)));
    let mut by_size = Vec::from_iter(suite.tests.iter().zip(&tests));
    by_size.sort_by_key(|(_, measured)| measured.tokens);
    let by_size = Vec::from_iter(by_size.into_iter().map(|(test, _)| test));
    inspection.notes.extend(doubts::of_the_checker(problem, &by_size)?);
    inspection.notes.extend(doubts::of_accepted_solutions(problem, &by_size, jobs)?);
    Ok(())
}
