//! Finds the tests in a folder, however people have named them.
//!
//! `NAME.in` goes with `NAME.ans` or `NAME.out`, and `NAME` with `NAME.a`. Of the other files, two
//! go together if their paths differ only in words such as `input` and `output`.

use crate::contest_folder::FAILURES;
use anyhow::{Result, bail, ensure};
use judge_base::{events, files};
use judge_model::{Case, Test};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const INPUT_WORDS: [&str; 5] = ["in", "inp", "input", "inputs", "i"];
const ANSWER_WORDS: [&str; 12] = [
    "ans", "out", "output", "outputs", "answer", "answers", "expected", "exp", "sol", "ok", "res",
    "o",
];
/// The extension of an empty file that says: this input has no answer, and only has to run.
pub const NO_ANSWER: &str = "noans";
/// The extension under which `stress` saves what the solution printed.
pub const ACTUAL: &str = "actual";

/// The extension under which it saves why a guessed input may be invalid.
pub const DOUBT: &str = "doubt";

/// The extension of an empty file that says: only a debug build failed this case.
pub const UNDEFINED: &str = "undefined";

/// Every test under a folder, in natural order. An interactor needs no answers.
pub fn find(folder: &Path, needs_answers: bool) -> Result<Vec<Test>> {
    let listed = folder.read_dir().map(drop);
    anyhow::Context::with_context(listed, || {
        format!("cannot read the folder {}", folder.display())
    })?;
    events::emit(events::Event::Read(folder));
    let mut paths = files::tree(folder)?;
    // In `failures`, the cases of other problems lie in folders beside this one's.
    let saved = BTreeSet::from_iter(
        paths
            .iter()
            .filter(|it| extension(it) == ACTUAL)
            .flat_map(|it| it.parent().map(Path::to_path_buf)),
    );
    if folder.ends_with(FAILURES) && saved.contains(folder) {
        for other in saved.iter().filter(|other| *other != folder) {
            events::note(format!(
                "{} holds another problem's failures, and is left out",
                other.display()
            ));
            paths.retain(|path| path.parent() != Some(other));
        }
    }
    pair(folder, paths, needs_answers)
}

/// Those among `paths`, which lie under `folder`.
pub fn pair(folder: &Path, paths: Vec<PathBuf>, needs_answers: bool) -> Result<Vec<Test>> {
    let mut pool = Pool { folder, paths: BTreeSet::from_iter(paths), tests: Vec::new() };
    pool.by_extension()?;
    pool.as_polygon_does(needs_answers)?;
    pool.by_words(needs_answers)?;
    pool.finish(needs_answers)
}

/// Only `NAME.in` files that lie in the folder itself.
pub fn fixtures(folder: &Path, needs_answers: bool) -> Result<Vec<Test>> {
    let mut pool =
        Pool { folder, paths: BTreeSet::from_iter(files::entries(folder)?), tests: Vec::new() };
    pool.by_extension()?;
    pool.paths.retain(|path| extension(path) == "in");
    if let Some(input) = pool.paths.first().filter(|_| needs_answers) {
        bail!("{} has no .ans or .out file", input.display());
    }
    pool.finish(needs_answers)
}

/// Writes a case as `STEM-N.in` and its answer, under the first N that is free or holds it already.
pub fn add(case: &Case, folder: &Path, stem: &str) -> Result<PathBuf> {
    let path = |number: u32, extension: &str| folder.join(format!("{stem}-{number}.{extension}"));
    let is_free = |number: u32| {
        ["in", "ans", "out", NO_ANSWER].iter().all(|it| !files::exists(&path(number, it)))
    };
    let number = (1..u32::MAX)
        .find(|&it| is_free(it) || files::holds(&path(it, "in"), &case.input))
        .unwrap_or_default();
    case.answer.iter().try_for_each(|answer| files::create(&path(number, "ans"), answer))?;
    files::create(&path(number, "in"), &case.input).map(|()| path(number, "in"))
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Files that are in no test yet, and the tests so far.
struct Pool<'a> {
    folder: &'a Path,
    paths: BTreeSet<PathBuf>,
    tests: Vec<Test>,
}

#[derive(Default)]
struct Candidates {
    inputs: Vec<PathBuf>,
    answers: Vec<PathBuf>,
}

impl Pool<'_> {
    fn relative(&self, path: &Path) -> String {
        path.strip_prefix(self.folder).unwrap_or(path).to_string_lossy().into_owned()
    }

    fn take(&mut self, input: PathBuf, answers: Vec<PathBuf>) {
        answers.iter().chain([&input]).for_each(|path| _ = self.paths.remove(path));
        let is_plain = ["in", "inp", "txt"].contains(&extension(&input).as_str());
        let name = self.relative(&if is_plain { input.with_extension("") } else { input.clone() });
        let answer = answers.into_iter().next().filter(|answer| extension(answer) != NO_ANSWER);
        self.tests.push(Test::of_files(name, input, answer));
    }

    fn take_alone(&mut self, input: PathBuf, needs_answers: bool) {
        self.take(input, Vec::new());
        self.tests.last_mut().into_iter().for_each(|test| test.is_unanswered = needs_answers);
    }

    fn by_extension(&mut self) -> Result<()> {
        let mut found = BTreeMap::new();
        for path in self
            .paths
            .iter()
            .filter(|it| ["in", "ans", "out", NO_ANSWER].contains(&extension(it).as_str()))
        {
            if let Some(twin) =
                found.insert((path.with_extension(""), extension(path)), path.clone())
            {
                bail!("{} and {} differ only in case", twin.display(), path.display());
            }
        }
        for ((stem, _), input) in found.iter().filter(|((_, extension), _)| extension == "in") {
            let answers = ["ans", "out", NO_ANSWER]
                .map(|it| found.get(&(stem.clone(), it.to_string())).cloned());
            if let [Some(taken), Some(other), _] = &answers
                && differ(taken, other)?
            {
                events::warn(format!(
                    "{} and {} could each be the answer; the first is taken",
                    taken.display(),
                    other.display()
                ));
            }
            if answers.iter().any(Option::is_some) {
                self.take(input.clone(), answers.into_iter().flatten().collect());
            }
        }
        Ok(())
    }

    fn as_polygon_does(&mut self, needs_answers: bool) -> Result<()> {
        let answers =
            Vec::from_iter(self.paths.iter().filter(|path| extension(path) == "a").cloned());
        for answer in &answers {
            let inputs = [answer.with_extension(""), answer.with_extension("in")];
            match Vec::from_iter(inputs.into_iter().filter(|input| self.paths.contains(input)))
                .as_slice()
            {
                [] if is_numbered(&answer.with_extension("")) => {
                    events::warn(format!("{} has no input, and is left out", answer.display()))
                }
                [] => {}
                [input] => self.take(input.clone(), vec![answer.clone()]),
                [first, second, ..] => bail!(two_readings(first, second, "input for", answer)),
            }
        }
        let folders = BTreeSet::from_iter(answers.iter().map(|answer| answer.parent()));
        let alone =
            self.paths.iter().filter(|path| is_numbered(path) && folders.contains(&path.parent()));
        Vec::from_iter(alone.cloned())
            .into_iter()
            .for_each(|input| self.take_alone(input, needs_answers));
        Ok(())
    }

    fn by_words(&mut self, needs_answers: bool) -> Result<()> {
        let mut by_key = BTreeMap::<String, Candidates>::new();
        for path in &self.paths {
            if let Some((key, is_input)) = key_of(&self.relative(path)) {
                let Candidates { inputs, answers } = by_key.entry(key).or_default();
                if is_input { inputs } else { answers }.push(path.clone());
            }
        }
        let pattern = |key: &str| key.replace(|it: char| it.is_ascii_digit(), "");
        let paired =
            by_key.iter().filter(|(_, it)| !it.inputs.is_empty() && !it.answers.is_empty());
        let paired = Vec::from_iter(paired.map(|(key, _)| pattern(key)));
        let (has_others, patterns) =
            (self.tests.len() + paired.len() > 1, BTreeSet::from_iter(paired));
        for (key, Candidates { inputs, answers }) in by_key {
            let Some(input) = inputs.first().cloned() else { continue };
            // A program that opens files leaves these behind, and the second is its own output.
            let is_scratch = !key.trim_end_matches(".txt").contains(char::is_alphanumeric);
            if answers.is_empty() {
                let is_test = !is_scratch
                    && (patterns.contains(&pattern(&key))
                        || key.starts_with("*/")
                        || key.contains("/*/"));
                if is_test || (!needs_answers && !is_scratch) {
                    self.take_alone(input, needs_answers);
                }
            } else if is_scratch && has_others {
                events::warn(format!(
                    "{} and {} may be a program's own files, and are left out",
                    input.display(),
                    answers[0].display()
                ));
            } else {
                ensure!(
                    inputs.len() == 1,
                    two_readings(&input, &inputs[inputs.len() - 1], "input for", &answers[0])
                );
                for other in &answers[1..] {
                    ensure!(
                        !differ(&answers[0], other)?,
                        two_readings(&answers[0], other, "answer to", &input)
                    );
                }
                self.take(input, answers);
            }
        }
        Ok(())
    }

    fn finish(mut self, needs_answers: bool) -> Result<Vec<Test>> {
        for input in Vec::from_iter(
            self.paths.iter().filter(|it| ["in", "inp"].contains(&extension(it).as_str())).cloned(),
        ) {
            self.take_alone(input, needs_answers);
        }
        self.tests.sort_by(|a, b| natord::compare_ignore_case(&a.name, &b.name));
        Ok(self.tests)
    }
}

fn is_numbered(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().iter().all(u8::is_ascii_digit))
}

fn differ(first: &Path, second: &Path) -> Result<bool> {
    let [first, second] = [files::read_text(Some(first))?, files::read_text(Some(second))?];
    Ok(!judge_base::text::tokens(&first).eq(judge_base::text::tokens(&second)))
}

fn two_readings(first: &Path, second: &Path, role: &str, of: &Path) -> String {
    format!(
        "{} and {} could each be the {role} {}; remove or rename one",
        first.display(),
        second.display(),
        of.display()
    )
}

/// The path with a star for each word that tells a role, and whether the file is an input.
fn key_of(path: &str) -> Option<(String, bool)> {
    let path = path.to_lowercase();
    let role = |word: &str| {
        (INPUT_WORDS.contains(&word) || ANSWER_WORDS.contains(&word))
            .then(|| INPUT_WORDS.contains(&word))
    };
    let extension = extension(Path::new(&path));
    let is_data = ["txt", "dat"].contains(&extension.as_str())
        || extension.bytes().all(|it| it.is_ascii_digit());
    // These are also what compilers make.
    let is_built = ["i", "o"].contains(&extension.as_str()) || path == "a.out";
    if !(is_data || role(&extension).is_some()) || is_built {
        return None;
    }
    let letters = Vec::from_iter(path.chars());
    let words = Vec::from_iter(
        letters.chunk_by(|a, b| a.is_alphabetic() == b.is_alphabetic()).map(String::from_iter),
    );
    // A folder named for a role outranks any word in a name, and the last word the others.
    let by_folder = path.split('/').rev().skip(1).find_map(role);
    let is_input =
        role(&extension).or(by_folder).or(words.iter().rev().find_map(|word| role(word)))?;
    let key = words.iter().map(|word| if role(word) == Some(is_input) { "*" } else { word });
    Some((String::from_iter(key), is_input))
}
