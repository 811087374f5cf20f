//! Changed copies of a problem's accepted solutions, built as those are.

use anyhow::Result;
use judge_base::{cache, files, text};
use judge_engine::check::CountedCopy;
use judge_engine::stress::Hints;
use judge_formats::{Options, ProblemSource};
use judge_model::{Contestant, Entry, Limits, Problem, Submission, Suite};
use judge_mutate::{Syntax, blocks};
use judge_run::{Source, roles};

/// Counting slows a program down by up to this much.
const COUNTING_SLOWDOWN: f64 = 10.0;

#[derive(Clone, Copy)]
pub struct Copier<'a> {
    pub origin: &'a dyn ProblemSource,
    pub problem: &'a Problem,
}

/// An accepted solution whose source can be changed.
pub struct Original<'a> {
    pub submission: &'a Submission,
    pub name: String,
    pub text: String,
    pub syntax: Syntax,
}

/// What the accepted solutions' sources and the samples have.
pub fn hints(problem: &Problem, suite: &Suite) -> Result<Hints> {
    let mut hints = Hints::default();
    for submission in problem.submissions.iter().filter(|it| it.expectation.is_to_pass()) {
        let source = Source::from(submission.path.clone());
        hints.constants.extend(source.constants());
        hints.words.extend(source.words());
    }
    for sample in suite.tests.iter().filter(|it| it.is_sample) {
        hints.samples.push(sample.load(problem)?.input);
    }
    Ok(hints)
}

/// The contestant, or else why it cannot run.
pub fn contestant_of(entry: Entry) -> Result<Box<dyn Contestant>, String> {
    match entry {
        Entry::Ready { contestant, .. } => Ok(contestant),
        Entry::CompileError(_) => Err("it does not compile".to_string()),
        Entry::Skipped(cause) => Err(cause),
    }
}

impl<'a> Copier<'a> {
    pub fn name_of(self, submission: &Submission) -> String {
        let within = self.origin.folder().and_then(|it| submission.path.strip_prefix(it).ok());
        within.map_or(submission.name.clone(), |path| path.display().to_string())
    }

    /// `None` unless it is one file that runs here, in a language that the lexer knows.
    pub fn original(self, submission: &'a Submission) -> Result<Option<Original<'a>>> {
        let source = Source::from(submission.path.clone());
        let language = source.installed_language().filter(|_| submission.path.is_file());
        let Some(syntax) = language.and_then(|it| Syntax::of(it.code)) else { return Ok(None) };
        if contestant_of((submission.enter)(self.problem.limits)?).is_err() {
            return Ok(None);
        }
        let text = String::from_utf8_lossy(&files::read_text(Some(&submission.path))?).into_owned();
        Ok(Some(Original { submission, name: self.name_of(submission), text, syntax }))
    }

    /// The original with this text in place of its own. It gives no verdict, so it may take shortcuts.
    pub fn source(self, original: &Original, text: &str) -> Result<Source> {
        let Submission { path, flags, .. } = original.submission;
        let name = path.file_name().unwrap_or_default();
        let copy = cache::unpack(&[(name.into(), text)])?.join(name);
        let mut source = self.origin.solution(&copy, &Options::default())?;
        source.flags.extend(flags.iter().cloned());
        if text.contains("#include \"") {
            source = source.with_headers(&[std::path::absolute(files::folder_of(path))?]);
        }
        Ok(Source { shortcuts: true, ..source })
    }

    pub fn enter(
        self,
        source: &Source,
        limits: Limits,
    ) -> Result<Result<Box<dyn Contestant>, String>> {
        roles::enter(source, limits, &self.problem.files).map(contestant_of)
    }

    pub fn counted(self, original: &Original) -> Result<Result<CountedCopy, String>> {
        let (text, blocks) = blocks::counted(&original.text, original.syntax);
        let limits = Limits {
            seconds: COUNTING_SLOWDOWN * self.problem.limits.seconds,
            ..self.problem.limits
        };
        let entered = self.enter(&self.source(original, &text)?, limits)?;
        Ok(entered.map(|contestant| CountedCopy {
            name: original.name.clone(),
            contestant,
            blocks,
        }))
    }

    /// Of the first accepted solution that can be changed. Where that fails, `notes` says so.
    pub fn counted_solver(self, notes: &mut Vec<String>) -> Result<Option<CountedCopy>> {
        let mut accepted = self.problem.submissions.iter().filter(|it| it.expectation.is_to_pass());
        let Some(original) = accepted.find_map(|it| self.original(it).transpose()).transpose()?
        else {
            return Ok(None);
        };
        let note = |cause: &String| {
            let name = text::escape(original.name.as_bytes());
            notes.push(format!(
                "the lines that the tests reach are unknown; with counters in {name}, {cause}"
            ));
        };
        Ok(self.counted(&original)?.inspect_err(note).ok())
    }
}
