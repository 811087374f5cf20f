//! A suite as the sites know one: a flat list of subtasks, each worth the lowest share of its tests.

use anyhow::{Result, ensure};
use judge_model::{Demands, Group, Member, ScoreRule, Suite};
use std::collections::{BTreeMap, BTreeSet};

pub struct Part {
    pub name: String,
    pub worth: f64,
    pub demands: Option<Demands>,
    /// By their places in the suite, in order.
    pub tests: Vec<usize>,
    /// Those of its tests that come from the subtasks which it requires. Anything short of full marks
    /// on one leaves it with nothing.
    pub required: BTreeSet<usize>,
}

/// A subtask takes in the tests of those that it requires. One that adds up its tests falls apart.
pub fn flat(suite: &Suite) -> Result<Vec<Part>> {
    let mut flat = Vec::new();
    let mut all_tests = BTreeMap::<&str, BTreeSet<usize>>::new();
    for subtask in suite.subtasks() {
        let required =
            subtask.policy.requires.iter().flat_map(|name| all_tests.get(name.as_str())).flatten();
        let required = BTreeSet::from_iter(required.copied());
        let with_required = |group: &Group| {
            BTreeSet::from_iter(required.iter().copied().chain(group.tests().map(|it| it.0)))
        };
        let members = subtask.members.iter();
        let groups = members.map(|it| if let Member::Group(part) = it { Some(part) } else { None });
        let groups = match subtask.policy.score {
            ScoreRule::Sum if subtask.out_of != Some(0.0) => groups.collect(),
            _ => Some(vec![subtask]),
        };
        ensure!(groups.is_some(), "the scoring of {} has no like in that format", subtask.name);
        flat.extend(groups.into_iter().flatten().map(|group| Part {
            name: group.name.clone(),
            worth: group.out_of.unwrap_or(0.0),
            demands: subtask.demands.clone(),
            tests: with_required(group).into_iter().collect(),
            required: required.clone(),
        }));
        all_tests.insert(&subtask.name, with_required(subtask));
    }
    Ok(flat)
}
