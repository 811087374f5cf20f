//! Several validators as one. An input has to pass them all.

use crate::*;
use anyhow::Result;
use std::sync::Arc;

/// A spec comes first, if there is one.
pub struct AllValidators(pub Vec<Arc<dyn Validator>>);

impl Role for AllValidators {
    fn prepare(&self) -> Result<String> {
        self.0.iter().map(|it| it.prepare()).collect()
    }

    fn sources(&self) -> Vec<ProgramFile> {
        self.0.iter().flat_map(|it| it.sources()).collect()
    }

    fn takes_shortcut(&self) -> bool {
        self.0.iter().any(|it| it.takes_shortcut())
    }
}

impl Validator for AllValidators {
    fn validate(&self, input: &[u8], arguments: &TestArguments) -> Result<Validity> {
        let mut seen = Ranges::new();
        for validator in &self.0 {
            match validator.validate(input, arguments)? {
                Ok(own) => seen.extend(own),
                invalid => return Ok(invalid),
            }
        }
        Ok(Ok(seen))
    }

    fn bounds(&self, input: &[u8], arguments: &TestArguments) -> Result<Vec<Bound>> {
        let each = self.0.iter().map(|it| it.bounds(input, arguments));
        Ok(each.collect::<Result<Vec<_>>>()?.concat())
    }

    fn heeds_subtasks(&self) -> bool {
        self.0.iter().any(|it| it.heeds_subtasks())
    }

    fn tidy(&self, input: Vec<u8>) -> Result<Vec<u8>> {
        self.0.iter().try_fold(input, |input, validator| validator.tidy(input))
    }

    fn beside_a_spec(&self) -> Option<Arc<dyn Validator>> {
        self.0.get(1).filter(|_| self.0[0].is_trusted()).cloned()
    }
}
