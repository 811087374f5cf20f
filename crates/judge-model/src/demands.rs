//! What a subtask, or one test, asks of an input beyond its being valid.

use crate::*;
use anyhow::Result;
use judge_spec::Spec;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Demands {
    /// The problem's, or narrower ones.
    pub limits: Ranges,
    /// The problem's spec with more rules, if there are any.
    pub spec: Option<Arc<Spec>>,
    /// These tell the validator the subtask.
    pub arguments: Arc<TestArguments>,
}

impl Demands {
    /// As far as the validator reports, a name is taken to span its whole limit.
    pub fn admits(&self, problem: &Problem, input: &[u8]) -> Result<bool> {
        if self.spec.as_ref().is_some_and(|spec| !spec.admits(input)) {
            return Ok(false);
        }
        let mut ranges = problem.parameters.limits.clone();
        ranges.extend(problem.spec.iter().flat_map(|spec| spec.spans(input)).flat_map(ranges_of));
        if let Some(validator) = &problem.validator {
            let Ok(seen) = validator.validate(input, &self.arguments)? else { return Ok(false) };
            ranges.extend(seen);
        }
        Ok(fits(&ranges, &self.limits))
    }

    /// Its limits, as its rules narrow them.
    pub fn narrowest_limits(&self) -> Ranges {
        let mut limits = self.limits.clone();
        for (name, range) in self.spec.iter().flat_map(|spec| ranges_of(spec.limits())) {
            limits.entry(name).and_modify(|limit| {
                *limit = *limit.start().max(range.start())..=*limit.end().min(range.end());
            });
        }
        limits
    }
}

impl Problem {
    /// Its roles alone, with inputs kept within `demands` and answers from the solver.
    pub fn within(&self, demands: Option<&Demands>) -> Problem {
        let mut narrowed = Problem {
            limits: self.limits,
            files: self.files.clone(),
            parameters: self.parameters.clone(),
            generator: self.generator.clone(),
            validator: self.validator.clone(),
            solver: self.solver.clone(),
            output_check: self.output_check.clone(),
            loosest_arguments: match demands {
                Some(demands) if !self.is_package => demands.arguments.clone(),
                _ => self.loosest_arguments.clone(),
            },
            ..Problem::default()
        };
        narrowed.parameters.limits.extend(demands.iter().flat_map(|it| it.limits.clone()));
        if let Some(spec) = demands.and_then(|it| it.spec.clone()).or(self.spec.clone()) {
            narrowed.generator = None;
            narrowed.replace_spec(spec);
        }
        narrowed
    }
}
