//! Tests, and the groups that turn their verdicts into a score.

use crate::{Demands, Generator, GroupGrader, Problem, Recipe, Tokens};
use anyhow::{Result, ensure};
use judge_base::cache::{self, Part};
use judge_base::files;
use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Default)]
pub struct Suite {
    pub tests: Vec<Test>,
    pub root: Group,
    /// Cases that test the jury, not a solution.
    pub probes: Vec<Probe>,
    /// What is wrong with each test that cannot be run.
    pub left_out: Vec<String>,
}

pub struct Test {
    pub name: String,
    pub origin: Origin,
    pub arguments: Arc<TestArguments>,
    /// Its other names, where those give the validator other arguments.
    pub aliases: Vec<(String, Arc<TestArguments>)>,
    /// Whether `stress` saved it, so that it is no evidence of what inputs look like.
    pub is_finding: bool,
    /// Whether a statement shows it.
    pub is_sample: bool,
    /// How the statement shows it, where a package keeps that apart.
    pub shown: Option<Case>,
    /// Whether it needs an answer and has none, so that nothing can be ruled on it.
    pub is_unanswered: bool,
}

pub enum Origin {
    Files {
        input: PathBuf,
        answer: Option<PathBuf>,
    },
    Generated {
        generator: Arc<dyn Generator>,
        recipe: Recipe,
        /// Its subtask's, with any rules of its own.
        demands: Demands,
        hash: Option<String>,
    },
    /// By a package's own programs, in its own way. It gives the input and the answer.
    Made(Box<Maker>),
}

pub type Maker = dyn Fn(&Problem) -> Result<(Vec<u8>, Vec<u8>)> + Send + Sync;

/// The error of a test that cannot be made, where that is a fault of its problem for `check` to list.
#[derive(Debug)]
pub enum Flaw {
    /// It comes out otherwise than its package records.
    Mismatch(String),
    Invalid(String),
}

/// The rest of a sentence about the test.
impl std::fmt::Display for Flaw {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Flaw::Mismatch(cause) => write!(formatter, "is not as recorded: {cause}"),
            Flaw::Invalid(cause) => write!(formatter, "is invalid: {cause}"),
        }
    }
}

impl std::error::Error for Flaw {}

/// What a test adds to the calls of the programs that meet it.
#[derive(Clone, Default, PartialEq)]
pub struct TestArguments {
    pub solution: Vec<String>,
    /// A folder whose files the solution finds in its own.
    pub files: Option<PathBuf>,
    pub validator: Vec<String>,
    /// For a validator that takes testlib's `--group`.
    pub subtask: Option<String>,
    /// In place of `validator`, for those named.
    pub named_validators: BTreeMap<String, Vec<String>>,
    pub checker: Vec<String>,
    /// How many times the checker may have the solution run, in a multi-pass problem.
    pub most_passes: Option<u32>,
    /// What the checker kept from the passes before.
    pub feedback: files::Contents,
    /// What a testlib checker's points are out of, where the problem says so.
    pub full_points: Option<f64>,
    /// In place of the problem's way to compare.
    pub tokens: Option<Tokens>,
}

#[derive(Clone, Default)]
pub struct Case {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub arguments: Arc<TestArguments>,
}

pub struct Probe {
    pub test: Test,
    /// An output for the checker. Without one, the input is for the validator.
    pub output: Option<PathBuf>,
    pub valid: bool,
}

#[derive(Clone, Default)]
pub struct Group {
    pub name: String,
    pub members: Vec<Member>,
    pub policy: Policy,
    /// The best score, if there is one.
    pub out_of: Option<f64>,
    /// Of a subtask in a problem folder.
    pub demands: Option<Demands>,
    /// Whether reports list it.
    pub is_subtask: bool,
}

#[derive(Clone)]
pub enum Member {
    /// By its place in the suite, and the name that it has here. Groups may share a test.
    Test {
        index: usize,
        name: String,
    },
    Group(Group),
}

#[derive(Clone, Default)]
pub struct Policy {
    /// Whether a member that earns nothing ends the group.
    pub stops_on_failure: bool,
    pub verdict: VerdictRule,
    pub passes_if_any_does: bool,
    pub score: ScoreRule,
    /// Whether only the last member counts: the secret tests, after the samples.
    pub ignores_samples: bool,
    /// For each test of its own.
    pub accept_score: f64,
    pub reject_score: f64,
    /// Earlier groups. Unless all pass, this one is not run.
    pub requires: Vec<String>,
    /// In place of `verdict` and `score`.
    pub grader: Option<Arc<dyn GroupGrader>>,
    /// Whether a score above the group's best is the jury's fault.
    pub caps_the_group: bool,
    /// Whether a test may earn at most `accept_score`; or, in a group with no best, must be given points.
    pub caps_tests: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum VerdictRule {
    /// That of the first test in the suite to fail.
    #[default]
    FirstTest,
    FirstMember,
    WorstMember,
    AlwaysAccept,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum ScoreRule {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    /// The average, rounded down unless a checker gave partial points.
    Percentage,
    /// All of `out_of` if it passes, else nothing.
    AllOrNothing,
}

impl Case {
    pub fn answer(&self) -> &[u8] {
        self.answer.as_deref().unwrap_or_default()
    }

    pub fn hash(&self) -> String {
        files::hash([&self.input, self.answer()])
    }
}

impl Group {
    /// Itself and all below it, parents first.
    pub fn groups(&self) -> Vec<&Group> {
        let below = self.members.iter().flat_map(|member| match member {
            Member::Group(group) => group.groups(),
            Member::Test { .. } => Vec::new(),
        });
        [self].into_iter().chain(below).collect()
    }

    /// The tests in it and below it, each with the name that it has there.
    pub fn tests(&self) -> impl Iterator<Item = (usize, &str)> {
        self.groups().into_iter().flat_map(|group| &group.members).filter_map(|member| match member
        {
            Member::Test { index, name } => Some((*index, name.as_str())),
            Member::Group(_) => None,
        })
    }
}

impl Suite {
    /// Scored by the share of tests passed.
    pub fn plain(tests: Vec<Test>) -> Suite {
        let policy =
            Policy { score: ScoreRule::Percentage, accept_score: 100.0, ..Policy::default() };
        let members = tests.iter().enumerate().map(|(index, test)| test.member(index)).collect();
        let root = Group { members, policy, out_of: Some(100.0), ..Group::default() };
        Suite { tests, root, ..Suite::default() }
    }

    pub fn subtasks(&self) -> Vec<&Group> {
        self.root.groups().into_iter().filter(|group| group.is_subtask).collect()
    }

    /// Names a subtask that any program would pass.
    pub fn gap(&self) -> Option<String> {
        let empty = self.subtasks().into_iter().find(|group| group.tests().next().is_none());
        let empty = empty.map(|group| format!("the subtask {} has no tests", group.name));
        empty.or(self.tests.is_empty().then(|| "there are no tests".to_string()))
    }

    /// An error if passing it would show less than it seems to.
    pub fn require_whole(&self) -> Result<()> {
        self.left_out
            .first()
            .cloned()
            .or(self.gap())
            .map_or(Ok(()), |gap| Err(anyhow::anyhow!(gap)))
    }
}

impl Test {
    pub fn new(name: String, origin: Origin) -> Test {
        Test {
            is_sample: matches!(origin, Origin::Files { .. }) && name.starts_with("sample"),
            name,
            origin,
            arguments: Arc::default(),
            aliases: Vec::new(),
            shown: None,
            is_finding: false,
            is_unanswered: false,
        }
    }

    pub fn of_files(name: String, input: PathBuf, answer: Option<PathBuf>) -> Test {
        Test::new(name, Origin::Files { input, answer })
    }

    /// The size of its input. One that is still to be generated is taken to be the largest.
    pub fn stored_bytes(&self) -> u64 {
        match &self.origin {
            Origin::Files { input, .. } => input.metadata().map_or(0, |file| file.len()),
            Origin::Generated { .. } | Origin::Made(_) => u64::MAX,
        }
    }

    pub fn member(&self, index: usize) -> Member {
        Member::Test { index, name: self.name.clone() }
    }

    fn failure(&self, error: anyhow::Error) -> anyhow::Error {
        let start = if error.is::<Flaw>() { "" } else { "cannot make " };
        error.context(format!("{start}the test {}", self.name))
    }

    fn answered(&self, input: Vec<u8>, problem: &Problem) -> Result<Case> {
        let answer = match problem.output_check.is_interactive() {
            true => Vec::new(),
            false => problem.answer(&input, &self.arguments)?,
        };
        Ok(Case { input, answer: Some(answer), arguments: self.arguments.clone() })
    }

    /// The case as recorded, if that has an input which its shape has outgrown.
    pub fn outgrown(&self, problem: &Problem) -> Option<Case> {
        let Origin::Generated { generator, recipe, hash: Some(hash), .. } = &self.origin else {
            return None;
        };
        self.answered(generator.outgrown(recipe)?, problem).ok().filter(|case| case.hash() == *hash)
    }

    /// Reads or generates the test as it was recorded, without the cache.
    pub fn make(&self, problem: &Problem) -> Result<Case> {
        let made = self.make_anew(problem);
        match &self.origin {
            Origin::Generated { hash: Some(hash), .. }
                if !made.as_ref().is_ok_and(|case| case.hash() == *hash) =>
            {
                self.outgrown(problem).map_or(made, Ok)
            }
            _ => made,
        }
    }

    /// As [`Self::make`], whatever was recorded.
    pub fn make_anew(&self, problem: &Problem) -> Result<Case> {
        let (input, answer) = match &self.origin {
            Origin::Files { input, answer } => {
                let read = |path: &PathBuf| files::read_text(Some(path));
                (read(input)?, answer.as_ref().map(read).transpose()?)
            }
            Origin::Made(make) => {
                let (input, answer) = make(problem).map_err(|error| self.failure(error))?;
                (input, Some(answer))
            }
            Origin::Generated { generator, recipe, .. } => {
                let made = generator.generate(recipe).and_then(|it| self.answered(it, problem));
                return made.map_err(|error| self.failure(error));
            }
        };
        Ok(Case { input, answer, arguments: self.arguments.clone() })
    }

    /// A test with a recorded hash is cached, and whatever is loaded has that hash.
    pub fn load(&self, problem: &Problem) -> Result<Case> {
        let Origin::Generated { generator, recipe, hash: Some(hash), .. } = &self.origin else {
            return self.make(problem);
        };
        let programs = generator.prepare()? + &problem.solver()?.prepare()?;
        let key = files::hash(recipe.arguments().iter().chain([hash, &programs]));
        let stem = cache::folder(Part::Tests)?.join(key);
        let [input, answer] = ["in", "ans"].map(|extension| stem.with_extension(extension));
        let read = |path| cache::hold(path).and_then(|_held| fs::read(path));
        if let (Ok(input), Ok(answer)) = (read(&input), read(&answer)) {
            let case = Case { input, answer: Some(answer), arguments: self.arguments.clone() };
            if case.hash() == *hash {
                return Ok(case);
            }
        }
        let case = self.make(problem)?;
        ensure!(
            case.hash() == *hash,
            "the test {} does not match its recorded hash; see `judge check`",
            self.name
        );
        files::replace(&input, &case.input)?;
        files::replace(&answer, case.answer())?;
        Ok(case)
    }
}
