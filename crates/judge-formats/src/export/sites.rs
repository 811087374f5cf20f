//! The zips that Luogu and Hydro take.

use super::selection::Listing;
use super::{Export, Target, quoted};
use anyhow::{Context, Result, bail, ensure};
use judge_base::events::Task;
use judge_base::{MIB, text, workers};
use judge_model::{Numbers, OutputCheck, Role, Tokens};
use judge_run::languages;
use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::io::{Cursor, Write};
use std::path::Path;
use std::sync::OnceLock;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

const TOKENS_CHECKER: &str = include_str!("../../export/tokens.cpp");
/// For the files that are not tests.
const RESERVE_BYTES: u64 = 500_000;
const MOST_TESTS: usize = 100;
/// What the time limits may sum to on Hydro. Java's count twice.
const HYDRO_SECONDS: f64 = 60.0;
const HYDRO_MIB: u64 = 512;

type Zip = ZipWriter<Cursor<Vec<u8>>>;

/// A test's two files, compressed once however often they are weighed or copied.
struct Packer<'a> {
    export: &'a Export<'a>,
    packed: Vec<OnceLock<Vec<u8>>>,
}

fn add(zip: &mut Zip, name: &str, bytes: &[u8]) -> Result<()> {
    zip.start_file(name, SimpleFileOptions::default())?;
    Ok(zip.write_all(bytes)?)
}

impl Packer<'_> {
    fn packed(&self, test: usize) -> Result<&[u8]> {
        if self.packed[test].get().is_none() {
            let (case, mut zip) = (
                self.export.suite.tests[test].load(self.export.problem)?,
                Zip::new(Cursor::default()),
            );
            add(&mut zip, "in", &case.input)?;
            add(&mut zip, "out", case.answer())?;
            _ = self.packed[test].set(zip.finish()?.into_inner());
        }
        self.packed[test].get().map(Vec::as_slice).context("it was just set")
    }

    fn bytes(&self, tests: &[usize]) -> Result<u64> {
        let distinct = Vec::from_iter(BTreeSet::from_iter(tests));
        workers::map(self.export.jobs, &distinct, |_, &&test| self.packed(test).map(drop))?;
        tests.iter().map(|&test| Ok(self.packed(test)?.len() as u64)).sum()
    }

    fn copy(&self, test: usize, stem: &str, zip: &mut Zip) -> Result<()> {
        let mut packed = ZipArchive::new(Cursor::new(self.packed(test)?))?;
        for (index, extension) in ["in", "out"].iter().enumerate() {
            zip.raw_copy_file_rename(packed.by_index_raw(index)?, format!("{stem}.{extension}"))?;
        }
        Ok(())
    }
}

impl Export<'_> {
    pub(super) fn for_site(&self, target: Target) -> Result<(Vec<u8>, Vec<String>)> {
        let (tests, limits) = (&self.suite.tests, self.problem.limits);
        let mut notes = Vec::new();
        if limits.memory_mib > HYDRO_MIB && target == Target::Hydro {
            // The limit of a problem folder is its setter's to change.
            ensure!(self.problem.is_package, "Hydro allows {HYDRO_MIB} MiB of memory at most");
            notes.push(format!(
                "the memory limit is lowered to {HYDRO_MIB} MiB, the most that Hydro allows"
            ));
        }
        self.refuse_other_scores(target)?;
        let output_check = self.checker_source(&mut notes)?;
        let task = Task::start("tests", Some(tests.len()));
        let sizes = workers::map(self.jobs, tests, |_, test| {
            test.load(self.problem)
                .map(|case| (case.input.len() + case.answer().len()) as u64)
                .inspect(|_| task.advance())
        })?;
        drop(task);
        let packer = Packer { export: self, packed: vec![OnceLock::new(); tests.len()] };
        let unpacked =
            |tests: &[usize]| tests.iter().map(|&test| sizes[test]).sum::<u64>() + RESERVE_BYTES;
        let fits = |listings: &BTreeSet<Listing>, seconds: f64| {
            let listed = Vec::from_iter(listings.iter().map(|listing| listing.1));
            let distinct = Vec::from_iter(BTreeSet::from_iter(listed.iter().copied()));
            Ok(listed.len() <= MOST_TESTS
                && match target {
                    // On Luogu a test is in one subtask, so a shared one is copied.
                    Target::Luogu => {
                        unpacked(&listed) <= 100_000_000
                            && packer.bytes(&listed)? + RESERVE_BYTES <= 50_000_000
                    }
                    _ => {
                        2 * distinct.len() + 2 <= 100
                            && unpacked(&distinct) <= 256 * MIB
                            && listed.len() as f64 * limits.seconds <= seconds
                    }
                })
        };
        let kept = self
            .select(&sizes, &|it| fits(it, HYDRO_SECONDS / 2.0), &|it| fits(it, HYDRO_SECONDS))?;
        if !fits(&kept, HYDRO_SECONDS / 2.0)? {
            notes.push("the limits sum past 30 s, so Hydro refuses Java and Kotlin unless its own limit is raised".to_string());
        }
        for (index, part) in self.parts.iter().enumerate() {
            let is_elsewhere =
                |test: usize| !kept.contains(&(index, test)) && kept.iter().any(|it| it.1 == test);
            let lost = part.tests.iter().filter(|&&it| is_elsewhere(it));
            let lost = Vec::from_iter(lost.map(|&it| tests[it].name.as_str()));
            notes.extend((!lost.is_empty()).then(|| {
                format!(
                    "these count only for other subtasks than {}: {}",
                    part.name,
                    lost.join(", ")
                )
            }));
        }
        let left_out =
            (0..tests.len()).filter(|test| kept.iter().all(|listing| listing.1 != *test));
        let left_out =
            Vec::from_iter(left_out.map(|test| text::escape(tests[test].name.as_bytes())));
        if !left_out.is_empty() {
            notes.push(format!(
                "left out to fit the site, with every declared score kept: {}",
                left_out.join(", ")
            ));
        }
        packer.bytes(&Vec::from_iter(kept.iter().map(|listing| listing.1)))?;
        let mut zip = Zip::new(Cursor::default());
        match target {
            Target::Luogu => self.for_luogu(&mut zip, &kept, &packer, output_check, &mut notes)?,
            _ => self.for_hydro(&mut zip, &kept, &packer, output_check, &mut notes)?,
        }
        Ok((zip.finish()?.into_inner(), notes))
    }

    /// Where the site would give some solution another score than the problem does.
    fn refuse_other_scores(&self, target: Target) -> Result<()> {
        let total: f64 = self.parts.iter().map(|it| it.worth).sum();
        if let Some(idle) = self.parts.iter().find(|it| it.worth == 0.0) {
            ensure!(
                target != Target::Hydro || total >= 100.0,
                "Hydro would give the subtask {}, which is worth 0, the {} points that 100 lacks",
                idle.name,
                100.0 - total
            );
        }
        if self.has_points {
            let mut scales = self.suite.tests.iter().filter_map(|it| it.arguments.full_points);
            if let Some(scale) = scales.find(|&it| it != 1.0) {
                bail!(
                    "the checker's points are out of {scale}, and that site reads up to 1 as a share"
                );
            }
            ensure!(
                self.parts.iter().all(|it| it.required.is_empty()),
                "on that site, a partly right subtask would not leave those that require it with 0"
            );
        }
        Ok(())
    }

    /// Both sites compare lines exactly, and take a testlib program in C++ for anything else.
    fn checker_source(&self, notes: &mut Vec<String>) -> Result<Option<Vec<u8>>> {
        let program: &dyn Role = match &self.problem.output_check {
            OutputCheck::Tokens(Tokens { numbers: None, ignore_case: false, .. }) => {
                return Ok(None);
            }
            OutputCheck::Tokens(Tokens { numbers, ignore_case, .. }) => {
                let tolerance =
                    if let Some(Numbers::Tolerance(error)) = numbers { *error } else { -1.0 };
                return Ok(Some(format!("#define TOLERANCE {tolerance:e}\n#define IGNORE_CASE {ignore_case}\n{TOKENS_CHECKER}").into_bytes()));
            }
            OutputCheck::Checker(checker) => &**checker,
            OutputCheck::Interactor(interactor) => {
                ensure!(
                    interactor.checker().is_none(),
                    "that site runs no checker after an interactor"
                );
                &**interactor
            }
        };
        let file = program.sources().into_iter().next().unwrap_or_default();
        let path = &file.path;
        ensure!(
            languages::of(path) == Some(&languages::CPP),
            "{} is not in C++, which that site needs",
            path.display()
        );
        if !self.assistant.builds_with(&file, "-std=c++14")? {
            notes.push(format!("{} does not build as C++14, which that site uses", path.display()));
        }
        let source = self.assistant.flatten(&file, true)?.text;
        if !String::from_utf8_lossy(&source).contains("testlib.h") {
            notes.push(format!(
                "{} does not use testlib; the site reads testlib's messages, such as `ok`",
                path.display()
            ));
        }
        Ok(Some(source))
    }

    fn for_luogu(
        &self,
        zip: &mut Zip,
        kept: &BTreeSet<Listing>,
        packer: &Packer,
        output_check: Option<Vec<u8>>,
        notes: &mut Vec<String>,
    ) -> Result<()> {
        let (limits, subtasks, mut config) = (self.problem.limits, &self.parts, String::new());
        for (number, &(subtask, test)) in (1..).zip(kept) {
            let stem = format!("test{number:03}");
            packer.copy(test, &stem, zip)?;
            let (milliseconds, kib, score) = (
                (limits.seconds * 1000.0).round(),
                limits.memory_mib * 1024,
                subtasks[subtask].worth,
            );
            writeln!(
                config,
                "{stem}.in:\n  timeLimit: {milliseconds}\n  memoryLimit: {kib}\n  score: {score}\n  subtaskId: {}",
                subtask + 1
            )?;
        }
        add(zip, "config.yml", config.as_bytes())?;
        notes.push("on the site, set each subtask to score by its minimum".to_string());
        if let Some(source) = output_check {
            add(zip, "checker.cpp", &source)?;
            notes.push("on the site, add the tag Special Judge".to_string());
        }
        if self.problem.output_check.is_interactive() {
            add(zip, "interactive_lib.cpp", b"")?;
            notes.push("on the site, add the tag for interactive problems".to_string());
        }
        Ok(())
    }

    fn for_hydro(
        &self,
        zip: &mut Zip,
        kept: &BTreeSet<Listing>,
        packer: &Packer,
        output_check: Option<Vec<u8>>,
        notes: &mut Vec<String>,
    ) -> Result<()> {
        // A package goes by its path.
        let id = self.problem.id.as_deref().and_then(|id| Path::new(id).file_name()?.to_str());
        let (problem, id) = (self.problem, id.unwrap_or("problem"));
        add(
            zip,
            &format!("{id}/problem.yaml"),
            format!("title: {}\n", quoted(&problem.title)).as_bytes(),
        )?;
        let (text, images) =
            self.statement(true)?.map(|it| it.for_hydro()).transpose()?.unwrap_or_default();
        notes
            .extend(text.is_empty().then(|| {
                "there is no statement in Markdown, so write one on the site".to_string()
            }));
        add(zip, &format!("{id}/problem.md"), text.as_bytes())?;
        for (name, bytes) in images {
            add(zip, &format!("{id}/additional_file/{name}"), &bytes)?;
        }
        let (kind, role) = if problem.output_check.is_interactive() {
            ("interactive", "interactor")
        } else {
            ("default", "checker")
        };
        let mut config = format!(
            "type: {kind}\ntime: {}ms\nmemory: {}m\n",
            (problem.limits.seconds * 1000.0).round(),
            problem.limits.memory_mib.min(HYDRO_MIB)
        );
        if let Some(source) = output_check {
            add(zip, &format!("{id}/testdata/{role}.cc"), &source)?;
            // With a checker_type, Hydro wants a checker too.
            config.extend((role == "checker").then_some("checker_type: testlib\n"));
            writeln!(config, "{role}: {role}.cc")?;
        }
        if let Some(name) = problem.files.input.as_ref().or(problem.files.output.as_ref()) {
            let stem = Path::new(name).with_extension("").display().to_string();
            let pair = [&problem.files.input, &problem.files.output].map(Clone::clone);
            ensure!(
                pair == ["in", "out"].map(|it| Some(format!("{stem}.{it}"))),
                "Hydro's files have to be NAME.in and NAME.out"
            );
            writeln!(config, "filename: {}", quoted(&stem))?;
        }
        let tests = Vec::from_iter(BTreeSet::from_iter(kept.iter().map(|listing| listing.1)));
        for (number, &test) in (1..).zip(&tests) {
            packer.copy(test, &format!("{id}/testdata/test{number}"), zip)?;
        }
        config += "subtasks:\n";
        for (index, subtask) in self.parts.iter().enumerate() {
            writeln!(
                config,
                "  - id: {}\n    score: {}\n    type: {}\n    cases:",
                index + 1,
                subtask.worth,
                // Hydro runs no test of a `min` subtask whose score is down to 0.
                if subtask.worth == 0.0 { "sum" } else { "min" }
            )?;
            for (number, _) in (1..).zip(&tests).filter(|(_, test)| kept.contains(&(index, **test)))
            {
                writeln!(
                    config,
                    "      - input: test{number}.in\n        output: test{number}.out"
                )?;
            }
        }
        add(zip, &format!("{id}/testdata/config.yaml"), config.as_bytes())
    }
}
