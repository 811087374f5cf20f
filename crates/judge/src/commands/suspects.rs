//! The solutions that `judge harden` tries to fail: those declared wrong, and mutants of right ones.

use super::copies::{Copier, Original, contestant_of};
use anyhow::Result;
use judge_base::{events, workers};
use judge_engine::harden::{Hardening, Nature, Pool, Suspect};
use judge_model::{Expectation, Limits, Submission, Verdict};
use judge_mutate::{Mutant, Syntax, switches};
use judge_run::{Errors, Source, languages};
use std::ops::Range;
use std::sync::Arc;

/// More add little.
const MOST_ORIGINALS: usize = 3;
/// A build with switches is tried this often, each time without those on the lines that had errors.
const MOST_BUILDS: usize = 3;

#[derive(Default)]
pub struct Suspects<'a> {
    /// The declared ones, and then the mutants of each original in turn.
    pub all: Vec<Suspect<'a>>,
    /// The accepted solutions that were mutated.
    pub originals: Vec<String>,
    /// How accepted solutions fail the suite, if any do.
    pub faults: Vec<String>,
}

pub fn gather<'a>(
    copier: Copier<'a>,
    hardening: &Hardening<'a>,
    pool: &Pool,
) -> Result<Suspects<'a>> {
    let (problem, mut suspects) = (copier.problem, Suspects::default());
    let wrong = problem.submissions.iter().filter(|it| is_wrong(&it.expectation));
    suspects.all.extend(wrong.map(|it| declared(copier, it)));

    let mut originals = Vec::<Original>::new();
    for (submission, fault) in hardening.try_the_accepted(pool)? {
        let is_new = originals.iter().all(|it| it.submission.path != submission.path);
        match fault {
            Some(fault) => suspects
                .faults
                .push(format!("{} should pass, but {fault}", copier.name_of(submission))),
            None if is_new && originals.len() < MOST_ORIGINALS => {
                originals.extend(copier.original(submission)?)
            }
            None => {}
        }
    }
    let originals = Vec::from_iter(originals.into_iter().map(Arc::new));
    let all =
        workers::map(hardening.jobs, &originals, |_, it| mutants(copier, it, hardening, pool))?;
    let mut ranked = Vec::new();
    for (original, mutants) in originals.iter().zip(all) {
        suspects.originals.extend(mutants.is_some().then(|| original.name.clone()));
        ranked.extend(mutants.into_iter().flatten().enumerate());
    }
    ranked.sort_by_key(|(turn, _)| *turn);
    suspects.all.extend(ranked.into_iter().map(|(_, suspect)| suspect));
    Ok(suspects)
}

fn is_wrong(expectation: &Expectation) -> bool {
    let demands_failure = |rule: &judge_model::Rule| {
        rule.short_of_the_best
            || [&rule.required, &rule.overall]
                .into_iter()
                .flatten()
                .any(|it| !it.contains(&Verdict::Ac))
    };
    match expectation {
        Expectation::Exactly(verdict, _) => ![Verdict::Ac, Verdict::Ce].contains(verdict),
        Expectation::Rules(rules) => rules.iter().any(demands_failure),
    }
}

/// Only an interpreter's shortcut is worth having: a compiler's takes a second build.
fn declared<'a>(copier: Copier<'a>, submission: &'a Submission) -> Suspect<'a> {
    let source = Source {
        flags: submission.flags.clone(),
        shortcuts: true,
        ..submission.path.clone().into()
    };
    // A package may run it with another interpreter, or with files around it.
    let is_forked =
        !copier.problem.is_package && languages::of(&source.path).is_some_and(|it| it.forks);
    Suspect {
        name: submission.name.clone(),
        nature: Nature::Declared(&submission.expectation),
        constants: source.constants(),
        enter: Box::new(move |limits| {
            let quick = is_forked.then(|| copier.enter(&source, limits)).transpose()?;
            Ok(contestant_of((submission.enter)(limits)?)
                .map(|plain| (plain, quick.and_then(Result::ok))))
        }),
    }
}

/// One source that has many of the mutants, and their numbers.
fn switchboard(
    copier: Copier,
    original: &Original,
    mutants: &[Mutant],
) -> Result<Option<(Source, Vec<usize>)>> {
    let lines_of = |mutant: &Mutant| mutant.switched_lines(&original.text);
    let mut switched =
        Vec::from_iter(mutants.iter().enumerate().filter(|(_, it)| lines_of(it).is_some()));
    let error = regex_lite::Regex::new(
        r":(\d+):\d+: +(?:error|required from here|note: in instantiation)",
    )?;
    for _ in (0..MOST_BUILDS).take_while(|_| original.syntax == Syntax::C) {
        let source = copier.source(original, &switches::switched(&original.text, &switched))?;
        let source = Source { errors: Errors::All, ..source };
        let Err(said) = judge_run::build(&source)? else {
            return Ok(Some((source, switched.into_iter().map(|(number, _)| number).collect())));
        };
        let lines = Vec::from_iter(error.captures_iter(&said).filter_map(|it| it[1].parse().ok()));
        switched.retain(|(_, it)| {
            lines_of(it).is_some_and(|own| lines.iter().all(|it| !own.contains(it)))
        });
    }
    Ok(None)
}

/// The bytes of the blocks that no test and no surveyed input reaches.
fn unreached(
    copier: Copier,
    original: &Original,
    hardening: &Hardening,
    pool: &Pool,
) -> Result<Vec<Range<usize>>> {
    copier.counted(original)?.map_or(Ok(Vec::new()), |copy| hardening.unreached(&copy, pool))
}

/// `None` if even a plain copy fails the suite.
fn mutants<'a>(
    copier: Copier<'a>,
    original: &Arc<Original<'a>>,
    hardening: &Hardening,
    pool: &Pool,
) -> Result<Option<Vec<Suspect<'a>>>> {
    let all = judge_mutate::mutants(&original.text, original.syntax);
    let pace_of = |source: &Source| match copier.enter(source, copier.problem.limits)? {
        Ok(copy) => hardening.patience_with(&*copy, pool),
        Err(cause) => Ok(Err(cause)),
    };
    let mut board = switchboard(copier, original, &all)?;
    let mut pace = board.as_ref().map(|(source, _)| pace_of(source)).transpose()?;
    if !matches!(pace, Some(Ok(_))) {
        board = None;
        pace = Some(pace_of(&copier.source(original, &original.text)?)?);
    }
    let patience = match pace.expect("it was just set") {
        Ok(patience) => patience,
        Err(fault) => {
            events::warn(format!(
                "{} is not mutated, as even a plain copy fails: {fault}",
                original.name
            ));
            return Ok(None);
        }
    };
    let unreached = unreached(copier, original, hardening, pool)?;
    let constants = Source::from(original.submission.path.clone()).constants();
    let suspects = all.into_iter().enumerate().map(|(number, mutant)| {
        let switch =
            board.as_ref().filter(|(_, numbers)| numbers.contains(&number)).map(|(source, _)| {
                Source {
                    variables: vec![(switches::VARIABLE.to_string(), number.to_string())],
                    ..source.clone()
                }
            });
        let nature = Nature::Mutant {
            patience,
            needs_a_build: switch.is_none() && original.syntax != Syntax::Python,
            is_reached: unreached.iter().all(|it| !it.contains(&mutant.span.start)),
        };
        let name = format!("{}:{}: {}", original.name, mutant.line, mutant.change);
        let original = original.clone();
        let enter = move |limits: Limits| {
            let own = || {
                anyhow::Ok(Source {
                    rebuilt: true,
                    ..copier.source(&original, &mutant.apply(&original.text))?
                })
            };
            Ok(copier.enter(&switch.clone().map_or_else(own, Ok)?, limits)?.map(|it| (it, None)))
        };
        Suspect { name, nature, constants: constants.clone(), enter: Box::new(enter) }
    });
    Ok(Some(suspects.collect()))
}
