//! Each declared solution gets exactly its verdict and score, and the solver full marks.

use super::Report;
use crate::contestant::{Allowance, Contestant, Verdict};
use crate::grade::{Grade, Grader, TestResult};
use crate::problem::{PROBLEMS, Problem};
use crate::program::Source;
use crate::show::{self, escape};
use crate::suite::Suite;
use crate::workers;
use anyhow::Result;
use std::fmt::Write;

/// A solution declared too slow has to miss this multiple of the time limit.
const SLOW_MARGIN: f64 = 2.0;

struct Entrant {
    name: String,
    declared: (Verdict, u32),
    contestant: Result<Contestant, String>,
}

pub fn check(problem: &Problem, grader: &Grader, report: &mut Report) -> Result<()> {
    let Suite { tests, subtasks } = grader.suite;
    let runs = (1 + problem.manifest.solutions.len()) * tests.len();
    let bar = show::progress(Some(runs), format!("{}: solutions", problem.id));
    let names: String = subtasks.iter().map(|(name, _)| format!("{name}\t")).collect();
    let mut matrix = format!("solution\t{names}score\tfirst failure\n");
    for Entrant { name, declared, contestant } in entrants(problem, grader)? {
        let grade = match contestant {
            Ok(contestant) => grader.grade(&contestant, &bar)?,
            Err(message) => Grade::compile_error(message),
        };
        let cell = |subtask| verdict_in(&grade, subtask).painted() + "\t";
        let cells: String = (0..subtasks.len()).map(cell).collect();
        let failure = grade.tests.iter().find(|test| test.verdict != Verdict::Ac);
        let failure = escape(failure.map_or("", |test| &test.name).as_bytes());
        writeln!(matrix, "{name}\t{cells}{}\t{failure}", grade.score)?;

        if let Some(test) = passed_by_margin(&grade, grader.suite, problem.allowance()) {
            let test = escape(test.name.as_bytes());
            report
                .faults
                .push(format!("{name} is too slow on {test}, but by under {SLOW_MARGIN}x"));
        } else if (grade.verdict, grade.score) != declared {
            let ((verdict, score), got) = (declared, format!("{} {}", grade.verdict, grade.score));
            let detail = grade.detail.map(|detail| format!("; {detail}")).unwrap_or_default();
            report
                .faults
                .push(format!("{name} is declared {verdict} {score}, but gets {got}{detail}"));
        }
    }
    Ok(write!(report.text, "\n{}\n", show::table(&matrix)?)?)
}

fn entrants(problem: &Problem, grader: &Grader) -> Result<Vec<Entrant>> {
    let (folder, allowance) = (problem.folder(PROBLEMS)?, problem.allowance());
    let mut entrants = workers::map(grader.jobs, &problem.manifest.solutions, |_, solution| {
        let solution = solution.get_ref();
        let (path, flags) = (folder.join(&solution.file), solution.flags.clone());
        let margin = if solution.verdict == Verdict::Tle { SLOW_MARGIN } else { 1.0 };
        let allowance = Allowance { seconds: margin * allowance.seconds, ..allowance };
        Ok(Entrant {
            name: show::path(&solution.file),
            declared: (solution.verdict, solution.score),
            contestant: Contestant::build(&Source { path, compiler: None, flags }, allowance)?,
        })
    })?;
    let scores = grader.suite.subtasks.iter().map(|&(_, score)| score);
    let solver = Entrant {
        name: "(solver)".to_string(),
        declared: (Verdict::Ac, scores.fold(0, u32::saturating_add)),
        contestant: Ok(grader.jury.solver_as_contestant(allowance)?),
    };
    entrants.insert(0, solver);
    Ok(entrants)
}

fn verdict_in(grade: &Grade, subtask: usize) -> Verdict {
    grade.subtasks.get(subtask).map_or(grade.verdict, |subtask| subtask.verdict)
}

/// A test of a passed subtask that the true limit would have failed.
fn passed_by_margin<'a>(
    grade: &'a Grade,
    suite: &Suite,
    allowance: Allowance,
) -> Option<&'a TestResult> {
    grade.tests.iter().filter(|result| result.seconds > allowance.seconds).find(|result| {
        let test = suite.tests.iter().filter(|test| test.name == result.name);
        test.flat_map(|test| &test.counts_for).any(|&it| verdict_in(grade, it) == Verdict::Ac)
    })
}
