//! Programs that tell whether an input is valid.

use super::testlib::{self, Testlib};
use super::{JuryProgram, last_line, role};
use crate::launch::{self, Job, Place, Run};
use crate::{Source, Unavailable};
use anyhow::{Result, bail};
use judge_base::{events, files, text, workers};
use judge_model::*;
use std::path::PathBuf;
use std::sync::OnceLock;

/// It exits with 0 on a valid input, and may report what it saw as lines of `name value` or
/// `name lowest highest`.
pub struct ValidatorProgram {
    program: JuryProgram,
    limits: Ranges,
    testlib: Option<Testlib>,
    /// Whether it is told the testset and the group even if it is not testlib's, as in Polygon.
    is_always_told: bool,
}

impl ValidatorProgram {
    pub fn new(program: JuryProgram, limits: Ranges) -> ValidatorProgram {
        let testlib = Testlib::of(&program.source.path);
        ValidatorProgram { testlib, program, limits, is_always_told: false }
    }

    pub fn of_polygon(program: JuryProgram) -> ValidatorProgram {
        ValidatorProgram { is_always_told: true, ..ValidatorProgram::new(program, Ranges::new()) }
    }

    fn job<'a>(&self, input: &'a [u8], arguments: &TestArguments) -> Job<'a> {
        let group = arguments.subtask.iter().flat_map(|name| ["--group", name]);
        let words = arguments.validator.iter().map(String::as_str).chain(group);
        let is_told = self.is_always_told || self.testlib.is_some();
        let arguments = launch::words(&Vec::from_iter(words.filter(|_| is_told)));
        Job { input, arguments, ..self.program.job() }
    }
}

role!(ValidatorProgram);

/// Why a validator refused an input, unless it ended with `valid`.
fn refusal(program: &JuryProgram, run: &Run, valid: i32) -> Result<Option<String>> {
    let remark = text::excerpt(&last_line([&run.stderr, &run.stdout]), 200);
    match run.usage.ending {
        Ending::Exited(code) if code == valid => Ok(None),
        Ending::Exited(_) if !remark.is_empty() => Ok(Some(remark)),
        // A failed assertion is a common way to say no.
        Ending::Exited(_) | Ending::Signalled(_) => Ok(Some(program.failure(run).to_string())),
        _ => bail!(program.failure(run)),
    }
}

impl Validator for ValidatorProgram {
    fn heeds_subtasks(&self) -> bool {
        self.is_always_told || self.testlib.as_ref().is_some_and(|it| it.asks_for_group)
    }

    fn bounds(&self, input: &[u8], arguments: &TestArguments) -> Result<Vec<Bound>> {
        const LOG: &str = "overview.log";
        if self.testlib.is_none() {
            return Ok(Vec::new());
        }
        let mut job = Job { collect: vec![LOG], ..self.job(input, arguments) };
        job.arguments.extend([
            launch::Argument::Text("--testOverviewLogFileName".into()),
            launch::Argument::Scratch(LOG),
        ]);
        let log = self.program.run(job)?.collected.pop().flatten().unwrap_or_default();
        Ok(testlib::bounds_in(&String::from_utf8_lossy(&log)))
    }

    fn validate(&self, input: &[u8], arguments: &TestArguments) -> Result<Validity> {
        let run = self.program.run(self.job(input, arguments))?;
        if let Some(cause) = refusal(&self.program, &run, 0)? {
            return Ok(Err(cause));
        }
        let mut seen = Ranges::new();
        for line in String::from_utf8_lossy(&run.stdout).lines() {
            let mut words = line.split_whitespace();
            let Some(name) = words.next().filter(|name| self.limits.contains_key(*name)) else {
                continue;
            };
            for value in words.map_while(|word| word.parse::<i64>().ok()) {
                if let Err(cause) = check_setting(name, value, &self.limits) {
                    return Ok(Err(cause.to_string()));
                }
                let range = seen.entry(name.to_string()).or_insert(value..=value);
                *range = value.min(*range.start())..=value.max(*range.end());
            }
        }
        Ok(Ok(seen))
    }
}

/// All of a package's input validators. One that cannot run here is named, and left out.
pub struct PackageValidators {
    folder: PathBuf,
    all: Vec<Member>,
    usable: OnceLock<Vec<usize>>,
}

struct Member {
    /// Its file's name without the extension, by which tests give it arguments.
    name: String,
    program: JuryProgram,
    /// For an interpreter such as `checktestdata`, which exits with 0 and not 42.
    script: Option<PathBuf>,
}

impl PackageValidators {
    /// Each program comes with the file that it was made from.
    pub fn new(folder: PathBuf, programs: Vec<(PathBuf, JuryProgram)>) -> PackageValidators {
        let member = |(path, mut program): (PathBuf, JuryProgram)| {
            let tool = match path.extension().and_then(|it| it.to_str()) {
                Some("ctd") => Some("checktestdata"),
                Some("viva") => Some("viva.sh"),
                _ => None,
            };
            let script = tool.and_then(|_| std::path::absolute(&program.source.path).ok());
            if let Some(tool) = tool {
                let missing =
                    Unavailable(format!("{} needs {tool}, which was not found", program.name()));
                // problemtools installs checktestdata under the second name.
                match which::which(tool)
                    .or_else(|_| which::which(tool.replace("checktestdata", "pyctd")))
                {
                    Ok(tool) => program.source = Source::from(tool),
                    Err(_) => _ = program.built.set(Err(super::Failure::Unavailable(missing))),
                }
            }
            Member {
                name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
                program,
                script,
            }
        };
        PackageValidators {
            folder,
            all: programs.into_iter().map(member).collect(),
            usable: OnceLock::new(),
        }
    }

    fn usable(&self) -> Result<impl Iterator<Item = &Member>> {
        if self.usable.get().is_none() {
            let built = workers::map(2, &self.all, |_, member| match member.program.built() {
                Err(error) if error.is::<Unavailable>() => Ok(Err(error)),
                built => built.map(|_| Ok(())),
            })?;
            self.usable.get_or_init(|| {
                built
                    .iter()
                    .filter_map(|it| it.as_ref().err())
                    .for_each(|it| events::warn(format!("skipped: {it}")));
                (0..built.len()).filter(|&index| built[index].is_ok()).collect()
            });
        }
        Ok(self.usable.get().into_iter().flatten().map(|&index| &self.all[index]))
    }
}

impl Role for PackageValidators {
    fn prepare(&self) -> Result<String> {
        self.usable()?.map(|it| Ok(it.program.built()?.0.fingerprint.as_str())).collect()
    }

    fn takes_shortcut(&self) -> bool {
        self.all.iter().any(|it| it.program.source.takes_shortcut())
    }

    fn path(&self) -> Option<PathBuf> {
        Some(self.folder.clone())
    }
}

impl Validator for PackageValidators {
    fn is_usable(&self) -> Result<bool> {
        Ok(self.usable()?.next().is_some())
    }

    fn validate(&self, input: &[u8], arguments: &TestArguments) -> Result<Validity> {
        let given = files::contents(arguments.files.as_deref())?;
        for Member { name, program, script } in self.usable()? {
            let own = arguments.named_validators.get(name).unwrap_or(&arguments.validator);
            let mut job = Job {
                input,
                arguments: launch::words(&[&own[..], &arguments.solution].concat()),
                ..program.job()
            };
            if let Some(script) = script {
                job.arguments = launch::words(&[script]);
                if script.extension().is_some_and(|it| it == "viva") {
                    job.arguments.push(launch::Argument::Text("/dev/stdin".into()));
                }
            } else if program.source.has_scripts() && given.is_empty() {
                job.place = Place::In(program.built()?.0.placeholders.out.clone());
            }
            let run = program.run(job.with_files(&given))?;
            if let Some(cause) = refusal(program, &run, if script.is_some() { 0 } else { 42 })? {
                let named = cause.starts_with(&program.name());
                return Ok(Err(if named {
                    cause
                } else {
                    format!("{} says: {cause}", program.label())
                }));
            }
        }
        Ok(Ok(Ranges::new()))
    }
}
