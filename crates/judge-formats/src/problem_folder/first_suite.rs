//! Chooses the tests of a problem that has a spec and lists none: for each subtask its least, its
//! greatest and each shape that makes a difference, and then whatever reaches a limit that those miss.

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
const COPIES: [(&str, u64); 3] = [("small", 4), ("medium", 3), ("max", 3)];

struct Planner<'a> {
    manifest: &'a Manifest,
    subtask: usize,
    tests: &'a mut Vec<Test>,
    /// The hashes of the inputs so far, of all subtasks.
    inputs: &'a mut HashSet<String>,
    /// The values at the ends of what this subtask's tests span.
    reached: HashSet<(String, i64)>,
}

/// As `[[tests]]` tables, to go at the end of the manifest.
pub fn plan(manifest: &Manifest, fixtures: impl Iterator<Item = Vec<u8>>) -> Result<String> {
    let mut tests = Vec::new();
    let mut inputs = HashSet::from_iter(fixtures.map(|input| files::hash([input])));
    let task = Task::start("choosing tests", Some(manifest.subtasks.len()));
    for subtask in 0..manifest.subtasks.len() {
        Planner {
            manifest,
            subtask,
            tests: &mut tests,
            inputs: &mut inputs,
            reached: HashSet::new(),
        }
        .plan()?;
        task.advance();
    }
    let mut text = String::new();
    for Test { name, shape, rules, count, subtask, .. } in tests {
        text += "\n[[tests]]\n";
        for (key, value) in
            [("name", Some(name)), ("subtask", subtask), ("shape", shape), ("where", rules)]
        {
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
        for (name, limit) in demands.narrowest_limits() {
            for (side, &end) in [("lowest", limit.start()), ("highest", limit.end())] {
                let is_missed = !self.reached.contains(&(name.clone(), end));
                if let Some(rule) = is_missed.then(|| rule_that_reaches(spec, &name, end)).flatten()
                {
                    let plain = name.replace(|it: char| !it.is_alphanumeric(), "-");
                    self.add(
                        &format!("{side}-{}", plain.trim_matches('-')),
                        Style::SHAPES[0].0,
                        Some(rule),
                        None,
                    )?;
                }
            }
        }
        Ok(())
    }

    /// With as many of its copies as are new.
    fn add(
        &mut self,
        name: &str,
        shape: &str,
        rules: Option<String>,
        count: Option<u64>,
    ) -> Result<()> {
        let subtask = Some(self.manifest.subtasks[self.subtask].get_ref().name.clone())
            .filter(|_| self.manifest.subtasks.len() > 1);
        let name = String::from_iter(subtask.iter().map(|subtask| format!("{subtask}-"))) + name;
        let mut test =
            Test { name, shape: Some(shape.to_string()), rules, count, subtask, ..Test::default() };
        let mut new = 0;
        for copy in self.manifest.recipes_of(&test)? {
            let spec = copy
                .demands
                .spec
                .as_ref()
                .or(self.manifest.spec.as_ref())
                .context("this needs a spec")?;
            let input = match SpecRoles::alone(spec).generate(&copy.recipe) {
                Ok(input) => input,
                Err(cause) => {
                    events::warn(format!("the suite lacks the test {}: {cause}", copy.name));
                    break;
                }
            };
            for (name, span) in spec.spans(&input).map(ranges_of).unwrap_or_default() {
                self.reached.extend([(name.clone(), *span.start()), (name, *span.end())]);
            }
            if !self.inputs.insert(files::hash([input])) {
                break;
            }
            new += 1;
        }
        test.count = Some(new).filter(|&new| new > 1);
        self.tests.extend((new > 0).then_some(test));
        Ok(())
    }
}
