//! The solutions that `judge harden` tries to fail: those declared wrong, and mutants of right ones.

use anyhow::Result;
use judge_base::{cache, events, files};
use judge_engine::harden::{Entered, Hardening, Suspect};
use judge_formats::{Options, ProblemSource};
use judge_model::{Entry, Expectation, Limits, Problem, Submission, Verdict};
use judge_mutate::Syntax;
use judge_run::{Source, languages, roles};
use std::sync::Arc;

/// Each has to be run on the whole suite first, and more add little.
const MOST_ORIGINALS: usize = 3;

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
    origin: &'a dyn ProblemSource,
    hardening: &Hardening<'a>,
) -> Result<Suspects<'a>> {
    let (problem, mut suspects) = (hardening.problem, Suspects::default());
    let builder = Builder { origin, problem };
    let declared = problem.submissions.iter().filter(|it| is_wrong(&it.expectation));
    suspects.all.extend(declared.map(|it| builder.declared(it)));

    let (mut mutated, mut ranked) = (Vec::new(), Vec::new());
    for original in problem.submissions.iter().filter(|it| it.expectation.is_to_pass()) {
        let name = builder.name_of(original);
        if mutated.len() < MOST_ORIGINALS
            && !mutated.contains(&&original.path)
            && let Some(mutants) = builder.mutants(original, &name, hardening)?
        {
            mutated.push(&original.path);
            suspects.originals.push(name);
            ranked.extend(mutants.into_iter().enumerate());
            continue;
        }
        let fault = match (original.enter)(problem.limits)? {
            Entry::Ready { contestant, .. } => hardening.fault_of(&*contestant)?,
            Entry::CompileError(_) => Some("it does not compile".to_string()),
            Entry::Skipped(_) => None,
        };
        suspects.faults.extend(fault.map(|fault| format!("{name} should pass, but {fault}")));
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

#[derive(Clone, Copy)]
struct Builder<'a> {
    origin: &'a dyn ProblemSource,
    problem: &'a Problem,
}

impl<'a> Builder<'a> {
    /// Only an interpreter's shortcut is worth having: a compiler's takes a second build.
    fn with_shortcut(
        self,
        entry: Entry,
        source: Option<Source>,
        limits: Limits,
    ) -> Result<Result<Entered, String>> {
        let plain = match entry {
            Entry::Ready { contestant, .. } => contestant,
            Entry::CompileError(_) => return Ok(Err("it does not compile".to_string())),
            Entry::Skipped(cause) => return Ok(Err(cause)),
        };
        let source =
            source.filter(|it| languages::of(&it.path).is_some_and(|language| language.forks));
        let quick = source
            .map(|it| roles::enter(&Source { shortcuts: true, ..it }, limits, &self.problem.files))
            .transpose()?;
        Ok(Ok((
            plain,
            if let Some(Entry::Ready { contestant, .. }) = quick { Some(contestant) } else { None },
        )))
    }

    fn declared(self, submission: &'a Submission) -> Suspect<'a> {
        let source = Source { flags: submission.flags.clone(), ..submission.path.clone().into() };
        Suspect {
            name: submission.name.clone(),
            declared: Some(&submission.expectation),
            constants: source.constants(),
            enter: Box::new(move |limits| {
                // A package may run it with another interpreter, or with files around it.
                let source = Some(source.clone()).filter(|_| !self.problem.is_package);
                self.with_shortcut((submission.enter)(limits)?, source, limits)
            }),
        }
    }

    /// A submission with this text in place of its own.
    fn enter_copy(
        self,
        original: &Submission,
        text: &str,
        limits: Limits,
    ) -> Result<Result<Entered, String>> {
        let name = original.path.file_name().unwrap_or_default();
        let mut source = self
            .origin
            .solution(&cache::unpack(&[(name.into(), text)])?.join(name), &Options::default())?;
        source.flags.extend(original.flags.iter().cloned());
        if text.contains("#include \"") {
            source = source.with_headers(&[std::path::absolute(files::folder_of(&original.path))?]);
        }
        source.rebuilt = true;
        self.with_shortcut(
            roles::enter(&source, limits, &self.problem.files)?,
            Some(source),
            limits,
        )
    }

    fn name_of(self, submission: &Submission) -> String {
        let within = self.origin.folder().and_then(|it| submission.path.strip_prefix(it).ok());
        within.map_or(submission.name.clone(), |path| path.display().to_string())
    }

    /// `None` if its language has no mutants, or even a plain copy fails the suite.
    fn mutants(
        self,
        original: &'a Submission,
        name: &str,
        hardening: &Hardening,
    ) -> Result<Option<Vec<Suspect<'a>>>> {
        let source = Source::from(original.path.clone());
        let language = source.installed_language().filter(|_| original.path.is_file());
        let Some(syntax) = language.and_then(|it| Syntax::of(it.code)) else { return Ok(None) };
        let text: Arc<str> =
            String::from_utf8_lossy(&files::read_text(Some(&original.path))?).into();
        let fault = match self.enter_copy(original, &text, self.problem.limits)? {
            Ok((copy, _)) => hardening.fault_of(&*copy)?,
            Err(cause) => Some(cause),
        };
        if let Some(fault) = fault {
            events::warn(format!("{name} is not mutated, as even a plain copy fails: {fault}"));
            return Ok(None);
        }
        let constants = source.constants();
        let suspects = judge_mutate::mutants(&text, syntax).into_iter().map(|mutant| {
            let (name, text) = (format!("{name}:{}: {}", mutant.line, mutant.change), text.clone());
            let enter =
                Box::new(move |limits| self.enter_copy(original, &mutant.apply(&text), limits));
            Suspect { name, declared: None, constants: constants.clone(), enter }
        });
        Ok(Some(suspects.collect()))
    }
}
