//! An ICPC package, in the legacy format, which every judge that takes packages reads.

use super::{Export, quoted, wrappers};
use crate::statement;
use anyhow::{Context, Result};
use judge_base::events::Task;
use judge_base::{MIB, files, workers};
use judge_model::*;
use judge_run::languages;
use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};

/// A derived limit would swing with the noise in a very short run.
const HIGHEST_MULTIPLIER: f64 = 40.0;

/// As the format lets files be named.
fn plain(name: &str) -> String {
    let name = name.replace(|it: char| !it.is_ascii_alphanumeric() && !"_-".contains(it), "_");
    Some(name.trim_matches(['_', '-'])).filter(|it| !it.is_empty()).unwrap_or("x").to_string()
}

impl Export<'_> {
    fn is_scored(&self) -> bool {
        let gives_points = |path: PathBuf| {
            let text =
                String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into_owned();
            ["quitp", "_pc(", "points ", "partially"].iter().any(|sign| text.contains(sign))
        };
        let checker = match &self.problem.output_check {
            OutputCheck::Interactor(interactor) => interactor.checker().and_then(|it| it.path()),
            _ => None,
        };
        self.parts.len() > 1
            || self.suite.root.out_of != Some(100.0)
            || self
                .problem
                .output_check
                .role()
                .and_then(Role::path)
                .into_iter()
                .chain(checker)
                .any(gives_points)
    }

    pub(super) fn as_package(&self, folder: &Path) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        self.write_programs(folder, &mut notes)?;
        self.write_submissions(folder, &mut notes)?;
        let longest_answer = self.write_data(&folder.join("data"))?;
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

    /// Returns the length of the longest answer.
    fn write_data(&self, data: &Path) -> Result<usize> {
        let Suite { tests, root, .. } = self.suite;
        let flags = |demands: &Demands| {
            let group = demands.arguments.subtask.iter().map(|name| format!("--group {name}"));
            let limits = demands
                .limits
                .iter()
                .map(|(name, it)| format!("{name}={}:{}", it.start(), it.end()));
            Vec::from_iter(group.chain(limits)).join(" ")
        };
        let settings = |folder: &str, demands: &Demands, scoring: String| {
            let text = format!(
                "{}input_validator_flags: {}\n",
                if self.is_scored() { &scoring } else { "" },
                quoted(&flags(demands))
            );
            files::create(&data.join(folder).join("testdata.yaml"), text.as_bytes())
        };
        let all = &Demands { limits: self.problem.parameters.limits.clone(), ..Demands::default() };
        let total = root.out_of.unwrap_or(100.0);
        settings(
            "",
            all,
            format!("on_reject: continue\nrange: 0 {total}\ngrader_flags: ignore_sample\n"),
        )?;
        settings("secret", all, "grader_flags: first_error accept_if_any_accepted\n".to_string())?;

        // Where each test goes. The first place has the files, and the others link to them.
        let (mut places, width) = (
            vec![Vec::new(); tests.len()],
            tests.len().max(self.parts.len()).ilog10() as usize + 1,
        );
        let name = |index: usize| format!("{:0width$}-{}", index + 1, plain(&tests[index].name));
        for (number, subtask) in self.parts.iter().enumerate() {
            let (folder, score) = (
                format!("secret/{:0width$}-{}", number + 1, plain(&subtask.name)),
                subtask.out_of.unwrap_or(0.0),
            );
            let scoring = format!(
                "on_reject: break\naccept_score: {score}\nrange: 0 {score}\ngrader_flags: min\n"
            );
            settings(
                &folder,
                subtask.demands.as_ref().unwrap_or(all),
                scoring + &self.worth(score),
            )?;
            subtask
                .tests()
                .for_each(|(index, _)| places[index].push(format!("{folder}/{}", name(index))));
        }
        let samples = Vec::from_iter((0..tests.len()).filter(|&it| tests[it].is_sample));
        if !samples.is_empty() {
            settings(
                "sample",
                all,
                format!(
                    "accept_score: 0\nrange: 0 0\ngrader_flags: first_error\n{}",
                    self.worth(0.0)
                ),
            )?;
        }
        for index in samples {
            places[index].insert(0, format!("sample/{}", name(index)));
            if self.problem.output_check.is_interactive() {
                // The format has no space after the sign of who speaks.
                let said = statement::interaction(self.problem, &tests[index])?;
                let lines = said
                    .split_inclusive(|&byte| byte == b'\n')
                    .flat_map(|line| [&line[..1], line.get(2..).unwrap_or_default()]);
                files::create(
                    &data.join(format!("sample/{}.interaction", name(index))),
                    &Vec::from_iter(lines).concat(),
                )?;
            }
        }

        let task = Task::start("tests", Some(tests.len()));
        let lengths = workers::map(self.jobs, &places, |index, places| {
            let case = tests[index].load(self.problem)?;
            for (extension, bytes) in [("in", &case.input[..]), ("ans", case.answer())] {
                let Some((first, others)) = places.split_first() else { break };
                files::create(
                    &data.join(format!("{first}.{extension}")),
                    &with_final_newline(bytes.to_vec()),
                )?;
                for other in others {
                    std::os::unix::fs::symlink(
                        format!("../../{first}.{extension}"),
                        data.join(format!("{other}.{extension}")),
                    )?;
                }
            }
            task.advance();
            Ok(case.answer().len())
        })?;
        Ok(lengths.into_iter().max().unwrap_or(0))
    }

    /// The wrapper of a checker turns a share into a score.
    fn worth(&self, score: f64) -> String {
        match self.problem.output_check {
            OutputCheck::Tokens(_) => String::new(),
            _ => format!("output_validator_flags: \"{score}\"\n"),
        }
    }

    fn write_programs(&self, folder: &Path, notes: &mut Vec<String>) -> Result<()> {
        let flat = |path: Option<PathBuf>| {
            self.assistant.flatten(&path.context("it is not a program")?, false)
        };
        let validator = self.problem.validator.as_deref();
        if validator.is_none() {
            notes.push("it has no input validator, which problemtools asks for".to_string());
        }
        if let Some((validator, path)) = validator.zip(validator.and_then(|it| it.path())) {
            let run = wrappers::validator(validator.heeds_subtasks());
            wrappers::write(
                &folder.join("input_validators/validator"),
                &run,
                &[("validator", flat(Some(path))?)],
            )?;
        }
        if let Some(spec) = &self.problem.spec {
            let subtasks = &self.parts;
            let narrowed = subtasks
                .iter()
                .filter_map(|it| Some((it.name.as_str(), it.demands.as_ref()?.spec.as_deref()?)));
            let source = judge_spec::standalone::validator(spec, &Vec::from_iter(narrowed));
            files::create(&folder.join("input_validators/spec.cpp"), source.as_bytes())?;
        }
        let programs = match &self.problem.output_check {
            OutputCheck::Tokens(_) => return Ok(()),
            OutputCheck::Checker(checker) => vec![("checker", flat(checker.path())?)],
            OutputCheck::Interactor(interactor) => {
                let checker =
                    interactor.checker().map(|checker| flat(checker.path())).transpose()?;
                [("interactor", flat(interactor.path())?)]
                    .into_iter()
                    .chain(checker.map(|it| ("checker", it)))
                    .collect()
            }
        };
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
            let file = if path.as_os_str().is_empty() {
                self.assistant.built_in_solver()?
            } else {
                self.assistant.flatten(path, false)?
            };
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
            files::create(
                &folder.join(format!("submissions/{kind}/{stem}.{}", language.extensions[0])),
                &text,
            )?;
        }
        Ok(())
    }
}
