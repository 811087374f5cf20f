//! The `data/` of an ICPC package: a folder for each subtask, and the samples.
//!
//! The format tells programs about a test only by its folder's flags. So where the tests of a subtask
//! differ in what the validator or the checker has to know, each run of like ones gets a subfolder.

use super::icpc::plain;
use super::subtasks::Part;
use super::{Export, quoted};
use crate::statement;
use anyhow::Result;
use judge_base::events::Task;
use judge_base::{files, text, workers};
use judge_model::*;
use std::path::Path;

/// What a folder tells the input validators and the output validator.
#[derive(Clone, PartialEq)]
struct Flags {
    input: String,
    output: String,
}

/// One of the folders that a test is in.
#[derive(Clone)]
struct Place {
    folder: String,
    flags: Flags,
}

impl Export<'_> {
    /// Returns the length of the longest answer.
    pub(super) fn write_data(&self, data: &Path, notes: &mut Vec<String>) -> Result<usize> {
        let Suite { tests, root, .. } = self.suite;
        let settings = |folder: &str, flags: &Flags, scoring: &str| {
            let mut text = if self.is_scored() { scoring.to_string() } else { String::new() };
            text += &format!("input_validator_flags: {}\n", quoted(&flags.input));
            if !flags.output.is_empty() {
                text += &format!("output_validator_flags: {}\n", quoted(&flags.output));
            }
            files::create(&data.join(folder).join("testdata.yaml"), text.as_bytes())
        };
        let input = input_flags(&TestArguments::default(), &self.problem.parameters.limits);
        let usual = Flags { input, output: String::new() };
        let total = root.out_of.unwrap_or(100.0);
        let scoring =
            format!("on_reject: continue\nrange: 0 {total}\ngrader_flags: ignore_sample\n");
        settings("", &usual, &scoring)?;
        settings("secret", &usual, "grader_flags: first_error accept_if_any_accepted\n")?;

        let mut places = vec![Vec::new(); tests.len()];
        let samples = Vec::from_iter((0..tests.len()).filter(|&it| tests[it].is_sample));
        if let Some(&last) = samples.last() {
            let flags = self.flags(last, None);
            settings("sample", &flags, "accept_score: 0\nrange: 0 0\ngrader_flags: first_error\n")?;
            let place = Place { folder: "sample".to_string(), flags };
            samples.iter().for_each(|&index| places[index].push(place.clone()));
        }
        for (number, part) in self.parts.iter().enumerate() {
            let (folder, worth) =
                (format!("secret/{}", self.numbered(number, &part.name)), part.worth);
            let scoring = format!(
                "on_reject: break\naccept_score: {worth}\nrange: 0 {worth}\ngrader_flags: min\n"
            );
            let flags = |test: usize| self.flags(test, Some(part));
            let runs = Vec::from_iter(part.tests.chunk_by(|&a, &b| flags(a) == flags(b)));
            if runs.len() > 1 {
                settings(&folder, &usual, &scoring)?;
            }
            for (number, run) in runs.iter().enumerate() {
                let folder = match runs.len() {
                    1 => folder.clone(),
                    _ => format!("{folder}/{}", self.numbered(number, "tests")),
                };
                let place = Place { folder, flags: flags(run[0]) };
                settings(&place.folder, &place.flags, &scoring)?;
                run.iter().for_each(|&index| places[index].push(place.clone()));
            }
        }

        let task = Task::start("tests", Some(tests.len()));
        let written = workers::map(self.jobs, &places, |index, places| {
            self.write_test(data, index, places).inspect(|_| task.advance())
        })?;
        notes.extend(written.iter().filter_map(|(_, note)| note.clone()));
        Ok(written.into_iter().map(|(length, _)| length).max().unwrap_or(0))
    }

    fn numbered(&self, index: usize, name: &str) -> String {
        let width = self.suite.tests.len().max(self.parts.len()).ilog10() as usize + 1;
        format!("{:0width$}-{}", index + 1, plain(name))
    }

    /// For a test in a subtask, or else as a sample.
    fn flags(&self, test: usize, part: Option<&Part>) -> Flags {
        let own = &self.suite.tests[test].arguments;
        let input = match part.and_then(|it| it.demands.as_ref()) {
            // A package's test stays in its own group, whichever subtask takes it in.
            _ if self.problem.is_package => input_flags(own, &Ranges::new()),
            Some(demands) => input_flags(&demands.arguments, &demands.limits),
            None => input_flags(&TestArguments::default(), &self.problem.parameters.limits),
        };
        let mut output = Vec::new();
        if self.is_scored() && self.problem.output_check.role().is_some() {
            output.push(format!("worth={}", part.map_or(0.0, |it| it.worth)));
            if self.has_points {
                output.extend(own.full_points.map(|scale| format!("out-of={scale}")));
                output
                    .extend(part.filter(|it| it.required.contains(&test)).map(|_| "whole".into()));
            }
        }
        Flags { input, output: output.join(" ") }
    }

    /// Returns the length of its answer, and what the user has to know.
    fn write_test(
        &self,
        data: &Path,
        index: usize,
        places: &[Place],
    ) -> Result<(usize, Option<String>)> {
        let test = &self.suite.tests[index];
        let (case, name) = (test.load(self.problem)?, self.numbered(index, &test.name));
        let (mut note, mut originals) = (None, Vec::<&Place>::new());
        for place in places {
            let path = |extension| data.join(format!("{}/{name}.{extension}", place.folder));
            let mut answer = case.answer();
            if place.folder == "sample" {
                match self.shown_answer(test, &case) {
                    Ok(shown) => answer = shown.unwrap_or(answer),
                    Err(cause) => {
                        note = Some(format!("the sample {} is as judged, as {cause}", test.name))
                    }
                }
                self.write_interaction(test, &path("interaction"))?;
            }
            // A link shares its result too, so problemtools wants the same flags at both ends.
            let original = originals.iter().find(|it| it.flags.output == place.flags.output);
            for (extension, bytes) in [("in", &case.input[..]), ("ans", answer)] {
                match original {
                    Some(Place { folder, .. }) => {
                        let up = "../".repeat(place.folder.split('/').count());
                        std::os::unix::fs::symlink(
                            format!("{up}{folder}/{name}.{extension}"),
                            path(extension),
                        )?
                    }
                    None => files::create(&path(extension), &with_final_newline(bytes.to_vec()))?,
                }
            }
            if original.is_none() && answer == case.answer() {
                originals.push(place);
            }
        }
        Ok((case.answer().len(), note))
    }

    /// The statement's own, if it has one and the checker takes it for as good as the test's.
    fn shown_answer<'t>(
        &self,
        test: &'t Test,
        case: &Case,
    ) -> Result<Option<&'t [u8]>, &'static str> {
        let Some(shown) = &test.shown else { return Ok(None) };
        if !text::tokens(&shown.input).eq(text::tokens(&case.input)) {
            return Err("the statement shows another input");
        }
        let passes = |answer: &[u8], output: &[u8]| {
            let case = Case { answer: Some(answer.to_vec()), ..case.clone() };
            self.problem.output_check.rule(&case, output).is_ok_and(|it| it.fault.is_none())
        };
        match passes(case.answer(), shown.answer()) && passes(shown.answer(), case.answer()) {
            true => Ok(Some(shown.answer())),
            false => Err("the checker rejects the answer that the statement shows"),
        }
    }

    fn write_interaction(&self, test: &Test, path: &Path) -> Result<()> {
        if !self.problem.output_check.is_interactive() {
            return Ok(());
        }
        // The format has no space after the sign of who speaks.
        let said = statement::interaction(self.problem, test)?;
        let lines = said.split_inclusive(|&byte| byte == b'\n');
        let pieces = lines.flat_map(|line| [&line[..1], line.get(2..).unwrap_or_default()]);
        files::create(path, &Vec::from_iter(pieces).concat())
    }
}

fn input_flags(arguments: &TestArguments, limits: &Ranges) -> String {
    let group = arguments.subtask.iter().map(|name| format!("--group {name}"));
    let limits = limits.iter().map(|(name, it)| format!("{name}={}:{}", it.start(), it.end()));
    Vec::from_iter(group.chain(arguments.validator.clone()).chain(limits)).join(" ")
}
