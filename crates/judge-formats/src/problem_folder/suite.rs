//! A problem folder's tests: its fixtures, then its recipes, sorted into subtasks.

use super::manifest::Manifest;
use crate::test_folder;
use anyhow::{Context, Result, ensure};
use judge_model::*;
use std::path::Path;

/// What the manifest says of the suite.
pub struct Layout {
    /// Without their members.
    subtasks: Vec<Group>,
    /// Each with its name, subtask and hash.
    recipes: Vec<(String, Recipe, usize, Option<String>)>,
}

impl Layout {
    pub fn of(manifest: &Manifest) -> Result<Layout> {
        let subtasks = manifest.subtasks.iter().enumerate().map(|(index, subtask)| {
            let (name, score) =
                (subtask.get_ref().name.clone(), f64::from(subtask.get_ref().score));
            let policy = Policy {
                stops_on_failure: true,
                score: ScoreRule::Min,
                accept_score: score,
                ..Policy::default()
            };
            Group {
                name,
                members: Vec::new(),
                policy,
                out_of: Some(score),
                limits: Some(manifest.limits_of(index)),
                is_subtask: true,
            }
        });
        let tests = manifest.tests.iter().map(|test| test.get_ref());
        let recipes = tests.map(|it| {
            Ok((
                it.name.clone(),
                manifest.recipe_of(it)?,
                manifest.subtask_of(it)?,
                it.hash.clone(),
            ))
        });
        Ok(Layout { subtasks: subtasks.collect(), recipes: recipes.collect::<Result<_>>()? })
    }

    /// A fixture counts for every subtask that it is known to fit. A generated test counts for its
    /// own, and for those with wider limits.
    pub fn suite(&self, problem: &Problem, fixtures: &Path) -> Result<Suite> {
        let mut subtasks = self.subtasks.clone();
        let limits = Vec::from_iter(
            subtasks.iter().map(|subtask| subtask.limits.clone().unwrap_or_default()),
        );
        let mut enrol = |member: Member, counts_for: &dyn Fn(usize) -> bool| {
            let counting = subtasks.iter_mut().enumerate().filter(|(index, _)| counts_for(*index));
            counting.for_each(|(_, subtask)| subtask.members.push(member.clone()));
        };
        let mut tests = test_folder::fixtures(fixtures, !problem.output_check.is_interactive())?;
        for (index, fixture) in tests.iter().enumerate() {
            let mut ranges = problem.parameters.limits.clone();
            if let Some(validator) = problem.validator.as_ref().filter(|_| limits.len() > 1) {
                match validator.validate(&fixture.load(problem)?.input, &fixture.arguments)? {
                    Ok(seen) => ranges.extend(seen),
                    Err(cause) => judge_base::events::warn(format!(
                        "the fixture {} is invalid: {cause}",
                        fixture.name
                    )),
                }
            }
            enrol(fixture.member(index), &|subtask| fits(&ranges, &limits[subtask]));
        }
        for (name, recipe, own, hash) in self.recipes.iter().cloned() {
            ensure!(
                tests.iter().all(|test| test.name != name),
                "a fixture and a test are both named {name}"
            );
            let generator = problem.generator.clone().context("this needs a generator")?;
            let origin = Origin::Generated { generator, recipe, limits: limits[own].clone(), hash };
            let test = Test {
                name,
                origin,
                arguments: Default::default(),
                aliases: Vec::new(),
                is_finding: false,
            };
            let is_wider =
                |other: usize| limits[other] != limits[own] && fits(&limits[own], &limits[other]);
            enrol(test.member(tests.len()), &|subtask| subtask == own || is_wider(subtask));
            tests.push(test);
        }
        let out_of = subtasks.iter().map(|subtask| subtask.out_of).sum();
        let root = Group {
            members: subtasks.into_iter().map(Member::Group).collect(),
            out_of,
            ..Group::default()
        };
        Ok(Suite { tests, root, ..Suite::default() })
    }
}
