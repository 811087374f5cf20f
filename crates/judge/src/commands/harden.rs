//! `judge harden`

use crate::cli::Harden;
use crate::report::harden::HardenReport;
use crate::{report, signals};
use anyhow::{Context, Result, bail, ensure};
use judge_base::{cache, events, files, workers};
use judge_engine::harden::{Entered, Hardening, Suspect};
use judge_engine::stress::Examples;
use judge_formats::problem_folder::Library;
use judge_formats::{Options, ProblemSource, Purpose, source, test_folder};
use judge_model::{Entry, Expectation, Limits, Problem, Submission, Verdict};
use judge_mutate::Syntax;
use judge_run::{Source, languages, roles};
use std::time::{Duration, Instant};

/// Each has to be run on the whole suite first, and more add little.
const MOST_ORIGINALS: usize = 3;

pub fn run(library: &Library, options: &Harden) -> Result<bool> {
    signals::catch()?;
    let (start, jobs) = (Instant::now(), options.jobs.count());
    let origin = &*source::open_problem(library, &options.id)?;
    let folder = options.save.clone().or(origin.fixtures());
    let folder = folder
        .context("this problem is only read, so name a folder for the new tests with --save")?;
    let open = |shortcuts| -> Result<Problem> {
        let flags = Options { spec: options.spec.clone(), shortcuts, ..Options::default() };
        let mut problem = origin.problem(Purpose::Stress, &flags)?;
        judge_engine::timing::recall(&mut problem)?;
        judge_engine::timing::settle(&mut problem, jobs)?;
        problem.prepare_validator()?;
        Ok(problem)
    };
    let (problem, quick) = (open(false)?, open(true)?);
    ensure!(
        problem.validator.is_some(),
        "a new test has to be valid, so this needs a validator or --spec"
    );
    problem.solver()?;
    let suite = problem.suite()?;
    if let Some(gap) = suite.gap() {
        bail!(gap);
    }
    let guess = problem
        .generator
        .is_none()
        .then(|| Examples::of_tests(&problem, &suite)?.guess(None))
        .transpose()?;
    if guess.is_some() {
        events::note("guessing what an input is from the tests; the validator has the last word");
    }
    let saved = options
        .save
        .as_ref()
        .filter(|it| it.is_dir())
        .map(|it| test_folder::fixtures(it, false))
        .transpose()?;
    let saved = saved.iter().flatten().map(|test| {
        Ok(judge_model::Case {
            arguments: problem.loosest_arguments.clone(),
            ..test.load(&problem)?
        })
    });
    let hardening = Hardening {
        problem: &problem,
        quick: &quick,
        suite: &suite,
        saved: saved.collect::<Result<_>>()?,
        guess: guess.as_ref(),
        start,
        time: Duration::from_secs_f64(options.seconds),
        seed: options.seed,
        jobs,
    };

    let builder = Builder { origin, problem: &problem };
    let mut suspects = Vec::from_iter(
        problem
            .submissions
            .iter()
            .filter(|it| is_wrong(&it.expectation))
            .map(|it| builder.declared(it)),
    );
    let (originals, mutants) = builder.mutants(&hardening)?;
    suspects.extend(mutants);
    // A folder of sources is told by its name alone, which at worst lets a second run go further.
    let sources = problem
        .submissions
        .iter()
        .flat_map(|it| [it.name.clone().into(), std::fs::read(&it.path).unwrap_or_default()]);
    let hardened = hardening.run(&suspects, &files::hash(sources))?;
    let added = hardened
        .cases
        .iter()
        .map(|case| test_folder::add(case, &folder, "hardened"))
        .collect::<Result<_>>()?;
    let report = HardenReport { suspects: &suspects, originals, added, hardened };
    match options.json {
        true => report::print_json(&report.json())?,
        false => report::print(&report.text()?)?,
    }
    workers::check_interrupt()?;
    Ok(report.passed())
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
        if languages::of(&original.path).is_some_and(|it| it.inputs == languages::Inputs::Headers)
            && text.contains("#include \"")
        {
            source.flags.push(format!(
                "-I{}",
                std::path::absolute(files::folder_of(&original.path))?.display()
            ));
        }
        source.rebuilt = true;
        self.with_shortcut(
            roles::enter(&source, limits, &self.problem.files)?,
            Some(source),
            limits,
        )
    }

    /// The names of the accepted solutions that were mutated, and their mutants in turns.
    fn mutants(self, hardening: &Hardening) -> Result<(Vec<String>, Vec<Suspect<'a>>)> {
        let (mut names, mut paths, mut ranked) = (Vec::new(), Vec::new(), Vec::new());
        for original in self.problem.submissions.iter().filter(|it| it.expectation.is_to_pass()) {
            let language = Source::from(original.path.clone())
                .installed_language()
                .filter(|_| original.path.is_file());
            let Some(syntax) = language.and_then(|it| Syntax::of(it.code)) else { continue };
            if names.len() == MOST_ORIGINALS || paths.contains(&&original.path) {
                continue;
            }
            paths.push(&original.path);
            let name = self.origin.folder().and_then(|folder| {
                Some(original.path.strip_prefix(folder).ok()?.display().to_string())
            });
            let name = name.unwrap_or(original.name.clone());
            let text: std::sync::Arc<str> =
                String::from_utf8_lossy(&files::read_text(Some(&original.path))?).into();
            let fault = match self.enter_copy(original, &text, self.problem.limits)? {
                Ok((copy, _)) => hardening.fault_of(&*copy)?,
                Err(cause) => Some(cause),
            };
            if let Some(fault) = fault {
                events::warn(format!("{name} is not mutated, as even a plain copy fails: {fault}"));
                continue;
            }
            let constants = Source::from(original.path.clone()).constants();
            for (turn, mutant) in judge_mutate::mutants(&text, syntax).into_iter().enumerate() {
                let (name, text) =
                    (format!("{name}:{}: {}", mutant.line, mutant.change), text.clone());
                let enter =
                    Box::new(move |limits| self.enter_copy(original, &mutant.apply(&text), limits));
                ranked.push((
                    turn,
                    Suspect { name, declared: None, constants: constants.clone(), enter },
                ));
            }
            names.push(name);
        }
        ranked.sort_by_key(|(turn, _)| *turn);
        Ok((names, ranked.into_iter().map(|(_, suspect)| suspect).collect()))
    }
}
