//! Both ends of each of the problem's limits, and the top of each subtask's, are in some test.

use super::Inspection;
use anyhow::Result;
use judge_base::text;
use judge_model::*;
use judge_spec::Spec;
use std::collections::BTreeMap;

/// How far one valid test goes.
#[derive(Default)]
pub struct Reach {
    pub seen: Ranges,
    /// From a validator's log, which tells of the ends alone.
    bounds: Vec<Bound>,
}

impl Reach {
    pub fn of(problem: &Problem, case: &Case, mut seen: Ranges) -> Result<Reach> {
        // A spec can measure what another validator leaves unsaid.
        if let Some(spec) = problem
            .spec
            .as_ref()
            .filter(|_| problem.validator.as_ref().is_some_and(|it| !it.is_trusted()))
        {
            let measured = spec.spans(&case.input).map(ranges_of).unwrap_or_default();
            seen = measured.into_iter().chain(seen).collect();
        }
        let bounds = problem
            .validator
            .iter()
            .filter(|_| !problem.is_package)
            .map(|it| it.bounds(&case.input, &case.arguments))
            .next()
            .transpose()?;
        Ok(Reach { seen, bounds: bounds.unwrap_or_default() })
    }

    /// `None` if nothing is known of this test and that end.
    fn has(&self, name: &str, value: i64) -> Option<bool> {
        let logged = || self.bounds.iter().find(|it| it.name == name && it.value == Some(value));
        self.seen
            .get(name)
            .map(|range| range.contains(&value))
            .or_else(|| Some(logged()?.is_reached))
    }
}

pub fn check(problem: &Problem, suite: &Suite, reaches: &[Reach], inspection: &mut Inspection) {
    let Parameters { limits, are_derived, .. } = &problem.parameters;
    for (name, limit) in limits {
        let shown = text::escape(name.as_bytes());
        let is_told = |reach: &Reach| {
            reach.seen.contains_key(name) || reach.bounds.iter().any(|it| it.name == *name)
        };
        if !reaches.iter().any(is_told) && !are_derived {
            inspection
                .notes
                .push(format!("the validator does not report {shown}, so its limits go unchecked"));
            continue;
        }
        // Rules that tie names together may keep every input from an end that follows from them.
        let mut demand = |tests: &[usize], of: &str, value: i64, derived_from: Option<&Spec>| {
            let known =
                Vec::from_iter(tests.iter().filter_map(|&test| reaches[test].has(name, value)));
            match derived_from {
                _ if known.contains(&true) => {}
                Some(spec) if rule_that_reaches(spec, name, value).is_none() => {}
                None if known.is_empty() => inspection.notes.push(format!(
                    "the validator does not tell whether a test{of} reaches {shown} = {value}"
                )),
                _ => inspection.faults.push(format!("no test{of} reaches {shown} = {value}")),
            }
        };
        for &end in [limit.start(), limit.end()] {
            demand(
                &Vec::from_iter(0..reaches.len()),
                "",
                end,
                problem.spec.as_deref().filter(|_| *are_derived),
            );
        }
        for subtask in suite.subtasks() {
            let Some(demands) = &subtask.demands else { continue };
            let own = demands.narrowest_limits().remove(name).unwrap_or(limit.clone());
            if own != *limit {
                let derived_from =
                    demands.spec.as_deref().filter(|_| *are_derived || own != demands.limits[name]);
                let tests = Vec::from_iter(subtask.tests().map(|(index, _)| index));
                demand(&tests, &format!(" of {}", subtask.name), *own.end(), derived_from);
            }
        }
    }
    inspection.notes.extend(missed_bounds(reaches, limits));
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
