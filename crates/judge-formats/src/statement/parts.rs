//! The parts of a statement that are taken from the problem, in Markdown.

use super::wording::Wording;
use crate::source::SubtaskSummary;
use anyhow::{Context, Result, bail, ensure};
use judge_model::*;
use judge_spec::prose::{Sentence, tex_of_name, tex_of_number};
use std::ops::RangeInclusive;

/// A larger sample is no use on a page.
const LARGEST_SAMPLE: usize = 64 << 10;

fn bounded(name: &str, limit: &RangeInclusive<i64>) -> Sentence {
    let name = match name.strip_prefix("len(").and_then(|it| it.strip_suffix(')')) {
        Some(word) => format!("|{}|", tex_of_name(word)),
        None => tex_of_name(name),
    };
    let [low, high] = [limit.start(), limit.end()].map(|&end| tex_of_number(end.into()));
    Sentence::Formula(if low == high {
        format!("{name} = {low}")
    } else {
        format!(r"{low} \le {name} \le {high}")
    })
}

/// The spec's rules, or else the stated limits.
pub fn limits(problem: &Problem, wording: &Wording) -> String {
    let stated =
        || problem.parameters.limits.iter().map(|(name, limit)| bounded(name, limit)).collect();
    let sentences: Vec<_> = problem.spec.as_ref().map_or_else(stated, |spec| spec.sentences(None));
    sentences.iter().map(|sentence| format!("- {}\n", wording.say(sentence))).collect()
}

pub fn subtasks(problem: &Problem, subtasks: &[SubtaskSummary], wording: &Wording) -> String {
    let mut table = format!("| {} |\n|---|--:|---|\n", wording.subtask_columns.join(" | "));
    for SubtaskSummary { name, score, limits, rules } in subtasks {
        let own = limits
            .iter()
            .filter(|(name, limit)| problem.parameters.limits.get(*name) != Some(limit));
        let mut sentences = Vec::from_iter(own.map(|(name, limit)| bounded(name, limit)));
        if let (Some(spec), Some(rules)) = (&problem.spec, rules) {
            sentences.extend(spec.sentences(Some(rules)));
        }
        let mut said =
            Vec::from_iter(sentences.iter().map(|it| wording.say(it).replace('|', r"\|")));
        said.extend(said.is_empty().then(|| wording.no_more_limits.to_string()));
        table += &format!(
            "| {} | {score} | {} |\n",
            name.replace('_', r"\_"),
            said.join(wording.separator)
        );
    }
    table
}

/// What the solver and the interactor say on a test: its lines after `>`, and theirs after `<`.
pub fn interaction(problem: &Problem, test: &Test) -> Result<Vec<u8>> {
    let solver = problem.solver()?.enter(problem.limits)?;
    let outcome =
        problem.output_check.attempt(&*solver, &test.load(problem)?, Conditions::default())?;
    if let Some(cause) = outcome.cause {
        bail!("the solver fails the test {}: {cause}", test.name);
    }
    Ok(with_final_newline(outcome.transcript.unwrap_or_default()))
}

/// Fenced as `input1`, `output1` or `interaction1`, which Hydro knows too.
pub fn samples(problem: &Problem, suite: &Suite) -> Result<String> {
    let mut text = String::new();
    for (number, test) in (1..).zip(suite.tests.iter().filter(|test| test.is_sample)) {
        let blocks = match test.load(problem)? {
            _ if problem.output_check.is_interactive() => {
                vec![("interaction", interaction(problem, test)?)]
            }
            Case { input, answer, .. } => {
                vec![("input", input), ("output", answer.unwrap_or_default())]
            }
        };
        for (kind, bytes) in blocks {
            ensure!(
                bytes.len() <= LARGEST_SAMPLE,
                "the test {} is over 64 KiB, which is too long for a sample",
                test.name
            );
            let block = String::from_utf8(with_final_newline(bytes))
                .with_context(|| format!("the test {} is not UTF-8", test.name))?;
            let longest = block.split(|it| it != '`').map(str::len).max().unwrap_or(0);
            let fence = "`".repeat(longest.max(2) + 1);
            text += &format!("{fence}{kind}{number}\n{block}{fence}\n\n");
        }
    }
    Ok(text)
}
