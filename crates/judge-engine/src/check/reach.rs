//! Both ends of each of the problem's limits, and the top of each subtask's, are in some test.

use super::Inspection;
use anyhow::Result;
use judge_base::text;
use judge_model::*;
use std::collections::BTreeMap;

/// An end that is asked for, of the whole suite or of one subtask.
pub struct Wanted<'a> {
    goal: Goal,
    subtask: Option<(&'a Group, &'a Demands)>,
    /// Whether it follows from a spec, whose other rules may keep every input from it.
    is_derived: bool,
}

/// How far one valid test goes.
#[derive(Default)]
pub struct Reach {
    pub seen: Ranges,
    /// From a validator's log, which tells of the ends alone.
    bounds: Vec<Bound>,
    /// For each end that is wanted. `None` if the validator does not tell.
    reached: Vec<Option<bool>>,
}

pub fn wanted<'a>(problem: &Problem, root: &'a Group) -> Vec<Wanted<'a>> {
    let Parameters { limits, are_derived, .. } = &problem.parameters;
    let further = |spec: &Option<std::sync::Arc<judge_spec::Spec>>| {
        spec.as_deref().map(Goal::further_ends).unwrap_or_default()
    };
    let stated = Goal::both_ends(limits).into_iter().map(|goal| (goal, *are_derived));
    let whole = stated.chain(further(&problem.spec).into_iter().map(|goal| (goal, true)));
    let mut all =
        Vec::from_iter(whole.map(|(goal, is_derived)| Wanted { goal, subtask: None, is_derived }));
    let known = Vec::from_iter(all.iter().map(|it| it.goal.equation()));
    for group in root.groups() {
        let Some(demands) = &group.demands else { continue };
        let mut narrowed = demands.narrowest_limits();
        narrowed.retain(|name, own| limits.get(name) != Some(own));
        let further =
            further(&demands.spec).into_iter().filter(|it| !known.contains(&it.equation()));
        for goal in Goal::both_ends(&narrowed).into_iter().chain(further) {
            let (name, is_highest) = goal.subject();
            let is_derived = demands.spec.is_some()
                && (*are_derived
                    || narrowed.get(name).is_none_or(|own| *own != demands.limits[name]));
            all.extend(is_highest.then_some(Wanted {
                goal,
                subtask: Some((group, demands)),
                is_derived,
            }));
        }
    }
    all
}

impl Reach {
    pub fn of(problem: &Problem, case: &Case, seen: Ranges, wanted: &[Wanted]) -> Result<Reach> {
        let validator = problem.validator.as_ref().filter(|_| !problem.is_package);
        let bounds = validator.map(|it| it.bounds(&case.input, &case.arguments)).transpose()?;
        let bounds = bounds.unwrap_or_default();
        let reached = wanted.iter().map(|Wanted { goal, .. }| match goal {
            Goal::Limit { name, value, .. } if !seen.contains_key(name) => {
                let logged = bounds.iter().find(|it| it.name == *name && it.value == Some(*value));
                logged.map(|it| it.is_reached)
            }
            _ => Some(goal.is_reached_by(&case.input, &seen)),
        });
        Ok(Reach { reached: reached.collect(), seen, bounds })
    }
}

pub fn check(problem: &Problem, wanted: &[Wanted], reaches: &[Reach], inspection: &mut Inspection) {
    let Inspection { notes, faults, .. } = inspection;
    for (place, Wanted { goal, subtask, is_derived }) in wanted.iter().enumerate() {
        let own = match subtask {
            Some((group, _)) => Vec::from_iter(group.tests().map(|(index, _)| &reaches[index])),
            None => Vec::from_iter(reaches),
        };
        let known = Vec::from_iter(own.iter().filter_map(|it| *it.reached.get(place)?));
        let of = subtask.map(|(group, _)| format!(" of {}", group.name)).unwrap_or_default();
        let missed = text::escape(format!("test{of} reaches {}", goal.equation()).as_bytes());
        let demands = subtask.map(|(_, demands)| demands);
        let spec = demands.and_then(|it| it.spec.as_ref()).or(problem.spec.as_ref());
        let arguments = demands.map_or(&problem.loosest_arguments, |it| &it.arguments);
        match spec.filter(|_| *is_derived) {
            _ if known.contains(&true) => {}
            None if known.is_empty() => {
                notes.push(format!("the validator does not report whether a {missed}"))
            }
            None => faults.push(format!("no {missed}")),
            Some(spec) if !goal.is_possible(spec) => {}
            Some(spec) => match goal.rule_that_reaches(problem, spec, arguments) {
                Some(rule) => faults.push(format!("no {missed}; add one with `where = {rule:?}`")),
                None if is_far_below(goal, spec, &own) => faults
                    .push(format!("no {missed}, and none could be drawn; give one a `command`")),
                None => notes.push(format!("no {missed}, and none could be drawn")),
            },
        }
    }
    notes.extend(missed_bounds(reaches, &problem.parameters.limits));
}

/// Whether it is the top of a size, and no test is even half as large.
fn is_far_below(goal: &Goal, spec: &judge_spec::Spec, reaches: &[&Reach]) -> bool {
    let Goal::Limit { name, value, is_highest: true } = goal else { return false };
    spec.is_size(name)
        && reaches.iter().flat_map(|it| it.seen.get(name)).all(|it| *it.end() < value / 2)
}

/// The validator's own bounds that no test reaches, for the names that have no stated limit.
fn missed_bounds(reaches: &[Reach], limits: &Ranges) -> Vec<String> {
    let mut ends = BTreeMap::new();
    for bound in
        reaches.iter().flat_map(|reach| &reach.bounds).filter(|it| !limits.contains_key(&it.name))
    {
        *ends.entry((&bound.name, bound.is_highest, bound.value)).or_insert(false) |=
            bound.is_reached;
    }
    let missed = ends.into_iter().filter(|(_, is_reached)| !is_reached);
    Vec::from_iter(missed.map(|((name, is_highest, value), _)| {
        let name = text::escape(name.as_bytes());
        match value {
            Some(value) => format!("no test reaches {name} = {value}, a bound in the validator"),
            None => format!(
                "no test reaches the {} {name} that the validator allows",
                if is_highest { "highest" } else { "lowest" }
            ),
        }
    }))
}
