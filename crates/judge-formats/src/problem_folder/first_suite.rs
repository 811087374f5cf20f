//! Chooses the tests of a problem that has a spec and lists none. Each subtask gets its least, its
//! greatest and each shape that makes a difference; then whatever reaches a limit that those miss; and then
//! what a search with the accepted solutions proposes.

use super::manifest::Manifest;
use super::recipes::Test;
use anyhow::{Context, Result};
use judge_base::events::{self, Task};
use judge_base::{files, workers};
use judge_model::*;
use judge_spec::Style;
use std::collections::HashSet;
use std::fmt::Write;

/// A shape that leaves much to chance is worth drawing again.
const COPIES: [(&str, u64); 2] = [("medium", 2), ("max", 2)];
/// Proposals fill a suite up to this size, which leaves room for what `harden` adds.
const USUAL_TESTS: usize = 48;
/// However many tests there are, the last subtask takes this many proposals, and each other a few.
const LEAST_PROPOSALS: usize = 12;
const FEW_PROPOSALS: usize = 4;
const MOST_KNOWN_BYTES: usize = 2000;

struct Planner<'a> {
    problem: &'a Problem,
    manifest: &'a Manifest,
    subtask: usize,
    tests: &'a mut Vec<Test>,
    /// The hashes of the inputs so far, of all subtasks.
    inputs: &'a mut HashSet<String>,
    /// The ends that none of this subtask's tests has reached.
    missed: Vec<Goal>,
    /// The inputs of this subtask's small tests.
    small: Vec<Vec<u8>>,
    proposer: Proposer<'a>,
}

/// As `[[tests]]` tables, to go at the end of the manifest.
pub fn plan(
    problem: &Problem,
    manifest: &Manifest,
    fixtures: &[Vec<u8>],
    proposer: Proposer,
) -> Result<String> {
    let mut tests = Vec::new();
    let mut inputs = HashSet::from_iter(fixtures.iter().map(|input| files::hash([input])));
    let task = Task::start("choosing tests", Some(manifest.subtasks.len()));
    for subtask in 0..manifest.subtasks.len() {
        Planner {
            problem,
            manifest,
            subtask,
            tests: &mut tests,
            inputs: &mut inputs,
            missed: Vec::new(),
            small: Vec::new(),
            proposer,
        }
        .plan()?;
        task.advance();
    }
    let mut text = String::new();
    for Test { name, shape, rules, input, count, subtask, .. } in tests {
        text += "\n[[tests]]\n";
        for (key, value) in [
            ("name", Some(name)),
            ("subtask", subtask),
            ("shape", shape),
            ("where", rules),
            ("input", input),
        ] {
            value
                .into_iter()
                .try_for_each(|value| writeln!(text, "{key} = {}", toml::Value::from(value)))?;
        }
        count.into_iter().try_for_each(|count| writeln!(text, "count = {count}"))?;
    }
    Ok(text)
}

impl Planner<'_> {
    fn plan(&mut self) -> Result<()> {
        let demands = self.manifest.demands_of(self.subtask, None)?;
        let spec =
            demands.spec.as_ref().or(self.manifest.spec.as_ref()).context("this needs a spec")?;
        let is_last = self.subtask + 1 == self.manifest.subtasks.len();
        self.missed = Goal::both_ends(&demands.narrowest_limits());
        self.missed.extend(Goal::further_ends(spec));
        let mut likenesses = HashSet::new();
        for (index, (shape, ..)) in Style::SHAPES.into_iter().enumerate() {
            workers::check_interrupt()?;
            // On one seed, a shape that means nothing for this spec gives what another did.
            match spec.draw(&Style::shape(shape).context("it is listed")?, 0) {
                Ok(input) if likenesses.insert(files::hash([&input])) => {}
                Ok(_) => continue,
                Err(cause) if index == 0 => return Err(cause.into()),
                Err(cause) => {
                    events::warn(format!("the suite lacks the shape {shape}: {cause}"));
                    continue;
                }
            }
            let copies = COPIES.iter().find(|it| it.0 == shape && is_last).map(|it| it.1);
            self.add(shape, shape, None, copies)?;
        }
        let mut names = HashSet::new();
        while !self.missed.is_empty() {
            let goal = self.missed.remove(0);
            let Some(rule) = goal.rule_that_reaches(self.problem, spec, &demands.arguments) else {
                continue;
            };
            let (subject, is_highest) = goal.subject();
            let words = subject.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
            let side = if is_highest { "highest" } else { "lowest" };
            let mut name = format!("{side}-{}", Vec::from_iter(words).join("-"));
            while !names.insert(name.clone()) {
                name += "-too";
            }
            self.add(&name, Style::SHAPES[0].0, Some(rule), None)?;
        }
        let room = match is_last {
            true => USUAL_TESTS.saturating_sub(self.inputs.len()).max(LEAST_PROPOSALS),
            false => FEW_PROPOSALS,
        };
        self.add_proposals(&demands, room)
    }

    fn add_proposals(&mut self, demands: &Demands, room: usize) -> Result<()> {
        let (mut corners, mut chosen) = (0, 0);
        for proposal in (self.proposer)(Vacancy { demands, inputs: &self.small, room })? {
            match proposal {
                Proposal::Shape { name, rules: None } => self.add(name, name, None, None)?,
                Proposal::Shape { name, rules } => {
                    corners += 1;
                    self.add(&format!("corner-{corners}-{name}"), name, rules, None)?;
                }
                Proposal::Input(input) if self.inputs.insert(files::hash([&input])) => {
                    chosen += 1;
                    self.tests.push(Test {
                        input: Some(input),
                        ..self.named(&format!("chosen-{chosen}"))
                    });
                }
                Proposal::Input(_) => {}
            }
        }
        Ok(())
    }

    /// A test of this subtask.
    fn named(&self, name: &str) -> Test {
        let subtask = Some(self.manifest.subtasks[self.subtask].get_ref().name.clone())
            .filter(|_| self.manifest.subtasks.len() > 1);
        let name = String::from_iter(subtask.iter().map(|subtask| format!("{subtask}-"))) + name;
        Test { name, subtask, ..Test::default() }
    }

    /// With as many of its copies as are new.
    fn add(
        &mut self,
        name: &str,
        shape: &str,
        rules: Option<String>,
        count: Option<u64>,
    ) -> Result<()> {
        let mut test = Test { shape: Some(shape.to_string()), rules, count, ..self.named(name) };
        let mut new = 0;
        for copy in self.manifest.recipes_of(&test)? {
            let spec = copy
                .demands
                .spec
                .as_ref()
                .or(self.manifest.spec.as_ref())
                .context("this needs a spec")?;
            let input =
                match self.problem.drawing_from(spec, &copy.demands.arguments).draw(&copy.recipe) {
                    Ok((input, _)) => input,
                    Err(cause) => {
                        events::warn(format!("the suite lacks the test {}: {cause}", copy.name));
                        break;
                    }
                };
            let seen = spec.spans(&input).map(ranges_of).unwrap_or_default();
            self.missed.retain(|goal| !goal.is_reached_by(&input, &seen));
            if !self.inputs.insert(files::hash([&input])) {
                break;
            }
            self.small.extend(Some(input).filter(|it| it.len() <= MOST_KNOWN_BYTES));
            new += 1;
        }
        test.count = Some(new).filter(|&new| new > 1);
        self.tests.extend((new > 0).then_some(test));
        Ok(())
    }
}
