//! `judge stress`

use super::judging::Entry;
use crate::contestant::{Contestant, Verdict};
use crate::problem::{Library, manifest::Programs};
use crate::stress::{Finding, Schedule, Stress};
use crate::{cli, compare, files, show, workers};
use anyhow::{Context, Result, anyhow, ensure};
use generators::Settings;
use serde::Serialize;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const USUAL_SECONDS: f64 = 10.0;
const LINES_SHOWN: usize = 24;

#[derive(Serialize)]
struct Report {
    verdict: Verdict,
    solution: String,
    cases: u64,
    seconds: f64,
    seed: u64,
    reached: Settings,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
    #[serde(flatten)]
    failure: Option<Failure>,
}

#[derive(Serialize)]
struct Failure {
    input: String,
    expected: String,
    actual: String,
    /// The command that prints the input as it was found.
    generated_by: Option<String>,
    tokens_before: usize,
    tokens: usize,
    shrinking: Shrinking,
    saved: Option<String>,
    replay: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Shrinking {
    Finished,
    CutShort,
    NoValidator,
}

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

/// Under the first number that is free, or that holds this very case.
fn save(finding: &Finding, folder: &Path) -> Result<PathBuf> {
    let parts =
        [("ans", &finding.expected), ("actual", &finding.outcome.output), ("in", &finding.input)];
    let path = |number: u64, extension: &str| folder.join(format!("{number}.{extension}"));
    let usable = |&number: &u64| {
        let free = |extension| !files::exists(&path(number, extension));
        parts.iter().all(|(extension, bytes)| files::holds(&path(number, extension), bytes))
            || ["in", "ans", "out", "actual"].into_iter().all(free)
    };
    let number = (1..u64::MAX).find(usable).context("the folder is full")?;
    parts
        .iter()
        .try_for_each(|(extension, bytes)| files::create(&path(number, extension), bytes))?;
    Ok(path(number, "in"))
}

fn command(words: impl IntoIterator<Item = String>) -> String {
    let plain = |word: &str| {
        word.contains('=') && word.chars().all(|it| it.is_alphanumeric() || "=_-".contains(it))
    };
    let quote = |word: String| match shlex::try_quote(&word) {
        Ok(quoted) if !plain(&word) => quoted.into_owned(),
        _ => word,
    };
    Vec::from_iter(words.into_iter().map(quote)).join(" ")
}

/// `judge`, the command, and what finds the same problem from the same folder.
fn judge_words(name: &str, options: &cli::Stress, library: &Library) -> Vec<String> {
    let root = library.root.as_ref().filter(|_| library.root_was_given);
    let root = root.into_iter().flat_map(|root| ["--root".to_string(), root.display().to_string()]);
    ["judge", name].map(String::from).into_iter().chain(options.id.clone()).chain(root).collect()
}

fn generating_command(
    options: &cli::Stress,
    library: &Library,
    stress: &Stress,
    case: u64,
) -> String {
    let recipe = stress.schedule.recipe(options.seed, case);
    match &options.generator {
        Some(path) => command([path.display().to_string()].into_iter().chain(recipe.arguments())),
        None => command([judge_words("gen", options, library), recipe.flags()].concat()),
    }
}

fn replay_command(options: &cli::Stress, library: &Library, folder: &Path) -> String {
    let judging = &options.judging;
    let path = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
    let flags = [
        ("-s", path(&judging.solution)),
        ("--tests", Some(folder.display().to_string())),
        ("--compiler", judging.compiler.as_ref().map(|name| name.display().to_string())),
        ("--flags", judging.flags.clone()),
        ("--checker", path(&judging.checker)),
        ("--tolerance", judging.tolerance.map(|it| it.to_string())),
        ("--time-limit", judging.time_limit.map(|it| it.to_string())),
        ("--memory-limit", judging.memory_limit.map(|it| it.to_string())),
    ];
    let given = flags.into_iter().filter_map(|(flag, value)| Some([flag.to_string(), value?]));
    command(judge_words("test", options, library).into_iter().chain(given.flatten()))
}

fn print(report: &Report, finding: Option<&Finding>, json: bool) -> Result<()> {
    if json {
        return show::print_json(report);
    }
    let Report { solution, seconds, seed, detail, .. } = report;
    let (verdict, detail) = (report.verdict.painted(), detail.as_deref().unwrap_or_default());
    let cases = show::count(report.cases, "case");
    let (Some(failure), Some(finding)) = (&report.failure, finding) else {
        if report.verdict == Verdict::Ce {
            return show::print(&format!("{verdict}: {solution} does not compile; {detail}\n"));
        }
        let reached = report.reached.iter().map(|(name, value)| format!(" {name}={value}"));
        let reached = match show::escape(reached.collect::<String>().as_bytes()) {
            none if none.is_empty() => none,
            some => format!("Highest settings:{some}\n"),
        };
        let text =
            format!("{verdict}: {solution} passed {cases} in {seconds:.1} s (seed {seed})\n");
        return show::print(&(text + &reached));
    };

    let Failure { tokens_before, tokens, .. } = *failure;
    let place = failure
        .generated_by
        .as_ref()
        .map_or("the given input".to_string(), |_| format!("case {} (seed {seed})", report.cases));
    let mut text = format!("{verdict}: {solution} fails {place}\n");
    let size = show::count(tokens as u64, "token");
    let from = if tokens < tokens_before {
        format!(", from {}", indicatif::HumanCount(tokens_before as u64))
    } else {
        String::new()
    };
    match failure.shrinking {
        Shrinking::Finished => writeln!(text, "Shrunk to {size}{from}"),
        Shrinking::CutShort => writeln!(text, "Shrunk to {size}{from}; stopped early"),
        Shrinking::NoValidator => {
            writeln!(text, "The smallest one generated; shrinking needs a validator")
        }
    }?;
    for (label, bytes) in [
        ("Input", &finding.input),
        ("Expected", &finding.expected),
        ("Actual", &finding.outcome.output),
    ] {
        write!(text, "\n{label}:{}", show::head(bytes, LINES_SHOWN))?;
    }
    writeln!(text, "\nCause: {detail}\n")?;
    for (label, line) in [
        ("Found by:", &failure.generated_by),
        ("Saved as:", &failure.saved),
        ("Replay:", &failure.replay),
    ] {
        if let Some(line) = line {
            writeln!(text, "{label:9} {}", show::escape(line.as_bytes()))?;
        }
    }
    show::print(&text)
}
