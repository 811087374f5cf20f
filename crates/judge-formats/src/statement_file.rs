//! A statement that a contestant has saved, to be read for its input and its output.

use crate::{Options, library_checker, test_folder};
use anyhow::{Context, Result, ensure};
use judge_base::{cache, events, files, text};
use judge_model::{Origin, Test};
use judge_read::{Page, Reading};
use std::path::{Path, PathBuf};

/// Where several statements lie together, the earlier form is taken.
pub const EXTENSIONS: [&str; 6] = ["md", "markdown", "html", "htm", "tex", "txt"];
/// Larger tests are no samples, and would only slow the reading.
const MOST_SAMPLE_BYTES: u64 = 1 << 20;

pub struct StatementFile {
    pub path: PathBuf,
    page: Page,
    /// The inputs that a reading has to admit.
    samples: Vec<String>,
}

/// Its extension's place in [`EXTENSIONS`], if it has one of those.
pub fn rank(path: &Path) -> Option<usize> {
    EXTENSIONS
        .iter()
        .position(|it| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(it)))
}

pub fn parse(bytes: Vec<u8>) -> Result<Page> {
    Page::parse(&String::from_utf8(files::as_text(bytes)).ok().context("it is not text in UTF-8")?)
}

/// Those of the tests that are evidence of what an input is.
fn inputs(tests: &[Test]) -> Result<Vec<String>> {
    let mut inputs = Vec::new();
    for test in tests.iter().filter(|it| !it.is_finding && !it.is_unanswered) {
        if let Origin::Files { input, .. } = &test.origin
            && input.metadata()?.len() <= MOST_SAMPLE_BYTES
        {
            inputs.push(String::from_utf8_lossy(&files::read_text(Some(input))?).into_owned());
        }
    }
    Ok(inputs)
}

impl StatementFile {
    /// Its samples are the `tests` beside it, or else its own, or else those of its package.
    pub fn open(path: &Path, tests: &[Test]) -> Result<StatementFile> {
        let folder = files::folder_of(path);
        let (source, mut samples) = match library_checker::statement_and_samples(path)? {
            Some(found) => found,
            None => (path.to_path_buf(), inputs(tests)?),
        };
        let bytes = files::read_within(Some(&source), judge_read::MOST_MIB)?;
        let page = parse(bytes).with_context(|| text::path(path))?;
        if samples.is_empty() {
            samples.extend(page.samples.iter().map(|it| it.input.clone()));
        }
        let of_icpc_package = folder.join("../data/sample");
        if samples.is_empty() && of_icpc_package.is_dir() {
            samples = inputs(&test_folder::find(&of_icpc_package, false)?)?;
        }
        Ok(StatementFile { path: path.to_path_buf(), page, samples })
    }

    /// `rules` are the user's.
    pub fn read(&self, rules: Option<&str>) -> Result<Reading> {
        let samples = Vec::from_iter(self.samples.iter().map(String::as_str));
        self.page.read(&samples, rules)
    }

    /// The samples that it shows, as tests.
    pub fn own_tests(&self) -> Result<Vec<Test>> {
        let files = self.page.samples.iter().zip(1..).flat_map(|(sample, number)| {
            let name = |extension| PathBuf::from(format!("sample-{number}.{extension}"));
            [(name("in"), &sample.input), (name("ans"), &sample.output)]
        });
        test_folder::find(&cache::unpack(&Vec::from_iter(files))?, true)
    }

    /// An error if nothing shows that it is about the same problem as its samples.
    fn require_a_fit(&self) -> Result<()> {
        let is_shown = |input: &String| {
            self.page
                .samples
                .iter()
                .any(|it| it.input.split_whitespace().eq(input.split_whitespace()))
        };
        let fits = self.samples.iter().any(is_shown) || self.read(None)?.has_sure_layout();
        ensure!(fits, "what it says of the input hardly fits the samples");
        Ok(())
    }

    /// Fills in what `options` leave open of how outputs are compared, and says what it took.
    pub fn settle_comparison(&self, options: &mut Options) -> Result<()> {
        let said = self.page.comparison();
        let tolerance = said.tolerance.filter(|_| options.tolerance.is_none());
        let ignores_case = said.ignores_case && options.ignore_case.is_none();
        let any_answer = said.any_answer.filter(|_| options.any_answer.is_none());
        let mut taken = Vec::from_iter(tolerance.map(|it| format!("a tolerance of {it:e}")));
        taken.extend(ignores_case.then(|| "any letter case".to_string()));
        taken.extend(any_answer.iter().map(|sentence| format!("several answers (\"{sentence}\")")));
        if taken.is_empty() || options.checker.is_some() || options.interactor.is_some() {
            return Ok(());
        }
        self.require_a_fit()?;
        events::note(format!("{} allows {}", text::path(&self.path), taken.join(" and ")));
        options.tolerance = options.tolerance.or(tolerance);
        options.ignore_case = options.ignore_case.or(ignores_case.then_some(true));
        options.any_answer = options.any_answer.or(any_answer.map(|_| true));
        Ok(())
    }
}
