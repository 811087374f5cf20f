//! An ICPC package, in the legacy format, which every judge that takes packages reads.

use super::{Export, quoted, wrappers};
use crate::statement;
use anyhow::Result;
use judge_base::{MIB, files};
use judge_model::*;
use judge_run::languages;
use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

/// A derived limit would swing with the noise in a very short run.
const HIGHEST_MULTIPLIER: f64 = 40.0;

/// As the format lets files be named.
pub(super) fn plain(name: &str) -> String {
    let name = name.replace(|it: char| !it.is_ascii_alphanumeric() && !"_-".contains(it), "_");
    Some(name.trim_matches(['_', '-'])).filter(|it| !it.is_empty()).unwrap_or("x").to_string()
}

impl Export<'_> {
    pub(super) fn is_scored(&self) -> bool {
        self.parts.len() > 1 || self.suite.root.out_of != Some(100.0) || self.has_points
    }

    pub(super) fn as_package(&self, folder: &Path) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        self.write_programs(folder, &mut notes)?;
        self.write_submissions(folder, &mut notes)?;
        let longest_answer = self.write_data(&folder.join("data"), &mut notes)?;
        files::create(&folder.join("problem.yaml"), self.settings(longest_answer)?.as_bytes())?;
        files::create(
            &folder.join(".timelimit"),
            format!("{}\n", self.problem.limits.seconds).as_bytes(),
        )?;
        self.write_statement(&folder.join("problem_statement"), &mut notes)?;
        if matches!(self.problem.output_check, OutputCheck::Tokens(Tokens { numbers: Some(_), .. }))
        {
            notes.push("in a package the tolerance applies to integers too".to_string());
        }
        Ok(notes)
    }

    fn write_statement(&self, folder: &Path, notes: &mut Vec<String>) -> Result<()> {
        let (mut text, mut language) = (statement::problem_name(&self.problem.title), "en");
        match (self.statement(false)?, &self.problem.statement) {
            (Some(statement), _) => {
                let images;
                ((text, images), language) = (statement.latex()?, statement.language());
                images
                    .iter()
                    .try_for_each(|(name, bytes)| files::create(&folder.join(name), bytes))?;
            }
            (None, Some(path)) if path.extension().is_some_and(|it| it == "tex") => {
                let own = files::read_string(path)?;
                for beside in
                    files::entries(files::folder_of(path))?.iter().filter(|it| it.is_file())
                {
                    let name = beside.file_name().unwrap_or_default();
                    if own.contains(&*name.to_string_lossy()) {
                        files::create(&folder.join(name), &files::read_raw(Some(beside))?)?;
                    }
                }
                text = if own.contains("\\problemname") { own } else { text + &own };
            }
            _ => notes.push(
                "there is no statement in Markdown or LaTeX, so the package has a title alone"
                    .to_string(),
            ),
        }
        files::create(&folder.join(format!("problem.{language}.tex")), text.as_bytes())
    }

    fn settings(&self, longest_answer: usize) -> Result<String> {
        let Problem { id, title, limits, output_check, .. } = self.problem;
        let digits = ["first", "second"]
            .map(|half| files::hash([half, id.as_deref().unwrap_or_default(), title]))
            .concat();
        let uuid = format!(
            "{}-{}-4{}-8{}-{}",
            &digits[..8],
            &digits[8..12],
            &digits[13..16],
            &digits[17..20],
            &digits[20..]
        );
        let mut text = format!("name: {}\nuuid: {uuid}\n", quoted(title));
        if self.is_scored() {
            text += "type: scoring\ngrading:\n  show_test_data_groups: true\n";
        }
        let score = if self.is_scored() { " score" } else { "" };
        text += &match output_check {
            OutputCheck::Checker(_) => format!("validation: custom{score}\n"),
            OutputCheck::Interactor(_) => format!("validation: custom interactive{score}\n"),
            OutputCheck::Tokens(Tokens { numbers, ignore_case, .. }) => {
                let tolerance = if let Some(Numbers::Tolerance(error)) = numbers {
                    format!(" float_tolerance {error:e}")
                } else {
                    String::new()
                };
                let flags =
                    format!("{}{tolerance}", if *ignore_case { "" } else { "case_sensitive" });
                format!("validator_flags: {}\n", quoted(flags.trim()))
            }
        };
        // problemtools reads no stated limit, so this makes its derived one come out near ours.
        let multiplier = (0.85 * limits.seconds / self.assistant.slowest_accepted_seconds()?)
            .clamp(1.0, HIGHEST_MULTIPLIER);
        let output = (2 * longest_answer as u64).div_ceil(MIB).max(8);
        writeln!(
            text,
            "limits:\n  time_multiplier: {multiplier:.1}\n  memory: {}\n  output: {output}\n  code: 1024",
            limits.memory_mib
        )?;
        Ok(text)
    }

    fn write_programs(&self, folder: &Path, notes: &mut Vec<String>) -> Result<()> {
        let flat = |role, file: ProgramFile| {
            self.assistant.flatten(&file, false).map(|text| (role, text, file))
        };
        match &self.problem.validator {
            None => {
                notes.push("it has no input validator, which problemtools asks for".to_string())
            }
            Some(validator) => {
                let run = wrappers::validator(validator.heeds_subtasks());
                for (number, file) in (1..).zip(validator.sources()) {
                    let name =
                        if number == 1 { "validator".into() } else { format!("validator{number}") };
                    let folder = folder.join("input_validators").join(name);
                    wrappers::write(&folder, &run, &[flat("validator", file)?])?;
                }
            }
        }
        if let Some(spec) = &self.problem.spec {
            let subtasks = &self.parts;
            let narrowed = subtasks
                .iter()
                .filter_map(|it| Some((it.name.as_str(), it.demands.as_ref()?.spec.as_deref()?)));
            let source = judge_spec::standalone::validator(spec, &Vec::from_iter(narrowed));
            files::create(&folder.join("input_validators/spec.cpp"), source.as_bytes())?;
        }
        let roles: Vec<(_, &dyn Role)> = match &self.problem.output_check {
            OutputCheck::Tokens(_) => return Ok(()),
            OutputCheck::Checker(checker) => vec![("checker", &**checker)],
            OutputCheck::Interactor(interactor) => {
                let checker = interactor.checker().map(|it| ("checker", it as &dyn Role));
                [("interactor", &**interactor as &dyn Role)].into_iter().chain(checker).collect()
            }
        };
        let files = roles
            .into_iter()
            .flat_map(|(role, it)| it.sources().into_iter().map(move |file| (role, file)));
        let programs = files.map(|(role, file)| flat(role, file)).collect::<Result<Vec<_>>>()?;
        wrappers::write(
            &folder.join("output_validators/validator"),
            wrappers::OUTPUT_VALIDATOR,
            &programs,
        )
    }

    fn write_submissions(&self, folder: &Path, notes: &mut Vec<String>) -> Result<()> {
        let mut taken = BTreeSet::new();
        for submission in &self.problem.submissions {
            let Submission { name, path, flags, expectation, .. } = submission;
            let result = match *expectation {
                Expectation::Exactly(verdict, None)
                    if self.is_scored() && ![Verdict::Ac, Verdict::Ce].contains(&verdict) =>
                {
                    self.assistant.result(submission)?.map(|(_, score)| (verdict, score))
                }
                Expectation::Exactly(verdict, score) => Some((verdict, score.unwrap_or(0.0))),
                _ if expectation.is_to_pass() => Some((Verdict::Ac, 0.0)),
                _ if expectation.rules().iter().any(|rule| rule.required.is_some()) => self
                    .assistant
                    .result(submission)?
                    .filter(|(verdict, _)| *verdict != Verdict::Ac),
                _ => None,
            };
            let Some((verdict, score)) = result else {
                notes.push(format!("{name} is left out: it has no one sure verdict here"));
                continue;
            };
            let program = ProgramFile { path: path.clone(), flags: flags.clone(), language: None };
            let file = if path.as_os_str().is_empty() {
                self.assistant.built_in_solver()?
            } else {
                self.assistant.flatten(&program, false)?
            };
            let has_standard = flags.iter().any(|it| it.starts_with("-std=") && it.contains("++"));
            if has_standard && !self.assistant.builds_with(&program, "-std=gnu++20")? {
                notes
                    .push(format!("{name} is left out: it builds only under its own C++ standard"));
                continue;
            }
            let kind = match verdict {
                Verdict::Ac => Some("accepted"),
                _ if score > 0.0 => Some("partially_accepted"),
                Verdict::Wa => Some("wrong_answer"),
                Verdict::Tle => Some("time_limit_exceeded"),
                Verdict::Re | Verdict::Mle => Some("run_time_error"),
                Verdict::Ole | Verdict::Ce => None,
            };
            let (Some(kind), Some(language), Some(text)) =
                (kind, languages::of(&file.name), file.without_flags(flags))
            else {
                notes.push(format!(
                    "{name} is left out: a package has no place for its verdict, language or flags"
                ));
                continue;
            };
            let stem = plain(&file.name.file_stem().unwrap_or_default().to_string_lossy());
            let mut stems =
                [stem.clone()].into_iter().chain((2..u32::MAX).map(|it| format!("{stem}_{it}")));
            let stem = stems.find(|stem| taken.insert(stem.clone())).unwrap_or_default();
            // A file that has to keep its name gets a folder, as two may have the same one.
            let place = match judge_run::required_name(&file.name, &text) {
                Some(class) if class != stem => format!("{stem}/{class}"),
                _ => stem,
            };
            let place = format!("submissions/{kind}/{place}.{}", language.extensions[0]);
            files::create(&folder.join(place), &text)?;
        }
        Ok(())
    }
}
