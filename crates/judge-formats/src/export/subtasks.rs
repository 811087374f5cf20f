//! A suite as the sites know one: a flat list of subtasks, each worth the lowest share of its tests.

use anyhow::{Result, ensure};
use judge_model::{Group, Member, ScoreRule, Suite};
use std::collections::BTreeMap;

/// A subtask takes in the tests of those that it requires. One that adds up its tests falls apart.
pub fn flat(suite: &Suite) -> Result<Vec<Group>> {
    let mut flat = Vec::new();
    let mut all_tests = BTreeMap::<&str, Vec<usize>>::new();
    for subtask in suite.subtasks() {
        let required =
            subtask.policy.requires.iter().flat_map(|name| all_tests.get(name.as_str())).flatten();
        let required = Vec::from_iter(required.copied());
        let with_required = |group: &Group| {
            let mut tests = Vec::from_iter(
                required.iter().copied().chain(group.tests().map(|(index, _)| index)),
            );
            tests.sort_unstable();
            tests.dedup();
            tests
        };
        let parts = Vec::from_iter(
            subtask
                .members
                .iter()
                .map(|it| if let Member::Group(part) = it { Some(part) } else { None }),
        );
        let parts = match subtask.policy.score {
            ScoreRule::Sum if subtask.out_of != Some(0.0) => parts.into_iter().collect(),
            _ => Some(vec![subtask]),
        };
        ensure!(parts.is_some(), "the scoring of {} has no like in that format", subtask.name);
        for part in parts.into_iter().flatten() {
            flat.push(Group {
                members: with_required(part)
                    .into_iter()
                    .map(|index| suite.tests[index].member(index))
                    .collect(),
                // The tests of other groups need not keep this one's rules.
                demands: subtask.demands.clone().filter(|_| required.is_empty()),
                ..part.clone()
            });
        }
        all_tests.insert(&subtask.name, with_required(subtask));
    }
    Ok(flat)
}
