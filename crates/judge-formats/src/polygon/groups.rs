//! Polygon's points, groups and dependencies, as subtasks.

use super::xml::Element;
use crate::sources_only;
use anyhow::{Context, Result};
use judge_model::*;

/// For tests that have points and no group.
const UNGROUPED: &str = "tests";

/// `listed` has an element for each of `tests`.
pub fn root(testset: &Element, listed: &[&Element], tests: &[Test]) -> Result<Group> {
    let group_of = |index: usize| listed[index].get("group").unwrap_or(UNGROUPED);
    // A solution's tag for one group finds its tests by these names.
    let member = |index: usize| Member::Test {
        index,
        name: format!("{}/{}", group_of(index), tests[index].name),
    };
    let points = listed
        .iter()
        .map(|it| Ok(it.number("points")?.unwrap_or(0.0)))
        .collect::<Result<Vec<_>>>()?;
    let declared = testset.all("groups/group");
    let mut groups = Vec::<Group>::new();
    for name in (0..tests.len()).map(group_of) {
        if groups.iter().any(|it| it.name == name) {
            continue;
        }
        let own = Vec::from_iter((0..tests.len()).filter(|&it| group_of(it) == name));
        let (element, sum) = (
            declared.iter().find(|it| it.get("name") == Some(name)),
            own.iter().map(|&it| points[it]).sum::<f64>(),
        );
        let mut group = match element.filter(|it| it.get("points-policy") == Some("complete-group"))
        {
            Some(element) => whole(
                name,
                own.into_iter().map(member).collect(),
                element.number("points")?.unwrap_or(sum),
            ),
            None => {
                let alone = |index: usize| {
                    Member::Group(whole(&tests[index].name, vec![member(index)], points[index]))
                };
                Group {
                    name: name.to_string(),
                    members: own.into_iter().map(alone).collect(),
                    out_of: Some(sum),
                    ..Group::default()
                }
            }
        };
        let dependencies = element.iter().flat_map(|it| it.all("dependencies/dependency"));
        group.policy.requires =
            dependencies.map(|it| it.need("group").map(String::from)).collect::<Result<_>>()?;
        let arguments = TestArguments {
            subtask: Some(name.to_string()).filter(|_| name != UNGROUPED),
            ..TestArguments::default()
        };
        groups.push(Group {
            is_subtask: true,
            demands: Some(Demands { arguments: arguments.into(), ..Demands::default() }),
            ..group
        });
    }
    let out_of = groups.iter().filter_map(|it| it.out_of).sum::<f64>();
    if out_of == 0.0 {
        return Ok(sources_only::pass_fail((0..tests.len()).map(member).collect()));
    }
    let mut members = Vec::new();
    while !groups.is_empty() {
        let is_ready =
            |group: &Group| groups.iter().all(|other| !group.policy.requires.contains(&other.name));
        let next = groups
            .iter()
            .position(is_ready)
            .context("its groups depend on each other in a circle")?;
        members.push(Member::Group(groups.remove(next)));
    }
    Ok(Group { members, out_of: Some(out_of), ..Group::default() })
}

/// It earns the lowest share of its tests.
fn whole(name: &str, members: Vec<Member>, points: f64) -> Group {
    let policy = Policy {
        stops_on_failure: true,
        score: ScoreRule::Min,
        accept_score: points,
        ..Policy::default()
    };
    Group { name: name.to_string(), members, policy, out_of: Some(points), ..Group::default() }
}
