//! `judge stress`

mod replay;
mod report;

use self::replay::{generating_command, replay_command, save};
use self::report::{Failure, Report, Shrinking, print};
use super::judging::Entry;
use crate::contestant::{Contestant, Verdict};
use crate::problem::{Library, manifest::Programs};
use crate::stress::{Finding, Schedule, Stress};
use crate::{cli, compare, files, show, workers};
use anyhow::{Context, Result, anyhow, ensure};
use generators::Settings;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const USUAL_SECONDS: f64 = 10.0;

pub fn run(library: &Library, options: &cli::Stress) -> Result<bool> {
    workers::catch_interrupts()?;
    let cli::Stress { id, judging, generator, naive, validator, .. } = options;
    let problem = id.as_ref().map(|id| library.problem(id)).transpose()?;
    ensure!(
        problem.is_some() || (naive.is_some() && (generator.is_some() || options.input.is_some())),
        "name a problem, or give --generator and --naive"
    );
    let (generator, naive, validator) = (generator.clone(), naive.clone(), validator.clone());
    let given = Programs { generator, naive, validator, ..Programs::default() };
    let jury = judging.jury(problem.as_ref(), given)?;
    jury.prepare(&[&jury.generator, &jury.validator, &jury.naive])?;
    let Entry { contestant, name } = judging.entry(problem.as_ref(), &jury)?;
    let mut report = Report {
        verdict: Verdict::Ce,
        solution: name,
        cases: 0,
        seconds: 0.0,
        seed: options.seed,
        reached: Settings::new(),
        detail: contestant.as_ref().err().cloned(),
        failure: None,
    };
    let contestant = match (contestant, jury.compiled(&jury.solver)) {
        (Err(_), _) => return print(&report, None, judging.json).map(|()| false),
        (_, Some(builtin)) if judging.solution.is_none() => Contestant::InProcess(builtin.solver()),
        (Ok(contestant), _) => contestant,
    };
    let own_generator = problem.as_ref().filter(|_| options.generator.is_none());
    let stress = Stress {
        jury: &jury,
        contestant: &contestant,
        trusts_solver: judging.solution.is_some() && options.naive.is_none(),
        schedule: own_generator.map_or(Schedule::Seeds, |problem| Schedule::of(&problem.manifest)),
        seed: options.seed,
        jobs: judging.jobs.count(),
        tally: Default::default(),
    };

    let start = Instant::now();
    let found = find(&stress, options)?;
    report.seconds = (start.elapsed().as_secs_f64() * 1000.0).round() / 1000.0;
    report.reached = stress.tally().reached.clone();
    let warn = || stress.tally().warning().inspect(|warning| show::complain("warning", warning));
    let Some((case, mut finding)) = found else {
        (report.verdict, report.cases) = (Verdict::Ac, stress.tally().passed);
        warn();
        print(&report, None, judging.json)?;
        return workers::check_interrupt().map(|()| true);
    };

    let tokens_before = compare::tokens(&finding.input).count();
    let deadline = Instant::now() + Duration::from_secs_f64(options.shrink_seconds);
    let finished = stress.shrink(&mut finding, case, deadline);
    let usual_folder = || Path::new("failures").join(problem.as_ref().map_or("", |it| &it.id));
    let folder =
        options.save.clone().unwrap_or_else(usual_folder).components().collect::<PathBuf>();
    let saved = save(&finding, &folder);
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    report.failure = Some(Failure {
        input: text(&finding.input),
        expected: text(&finding.expected),
        actual: text(&finding.outcome.output),
        generated_by: case.map(|case| generating_command(options, library, &stress, case)),
        tokens_before,
        tokens: compare::tokens(&finding.input).count(),
        shrinking: match finished {
            _ if !jury.has(&jury.validator) => Shrinking::NoValidator,
            Ok(true) => Shrinking::Finished,
            _ => Shrinking::CutShort,
        },
        saved: saved.as_ref().ok().map(|path| path.display().to_string()),
        replay: saved.is_ok().then(|| replay_command(options, library, &folder)),
    });
    (report.verdict, report.detail) = (finding.outcome.verdict, finding.outcome.detail.clone());
    report.cases = case.unwrap_or(0) + 1;
    warn();
    print(&report, Some(&finding), judging.json)?;
    finished.context("while shrinking")?;
    saved.map(|_| false)
}

fn find(stress: &Stress, options: &cli::Stress) -> Result<Option<(Option<u64>, Finding)>> {
    let Some(path) = &options.input else {
        let seconds = options.seconds.or(options.cases.is_none().then_some(USUAL_SECONDS));
        let deadline = seconds.map(|seconds| Instant::now() + Duration::from_secs_f64(seconds));
        let found = stress.search(options.cases, deadline)?;
        return Ok(found.map(|(case, finding)| (Some(case), finding)));
    };
    let (jury, invalid) = (stress.jury, || format!("{} is not a valid input", path.display()));
    let input = jury.tidy(files::read_text(super::named_file(path))?).with_context(invalid)?;
    if jury.has(&jury.validator) {
        jury.validate(&input)?.map_err(|cause| anyhow!(cause)).with_context(invalid)?;
    }
    stress.tally().passed += 1;
    Ok(stress.try_input(&input)?.map(|finding| (None, finding)))
}
