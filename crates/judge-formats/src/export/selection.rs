//! Chooses the tests that fit a site. Those that hold each declared solution to its score come first.

use super::Export;
use anyhow::{Context, Result, ensure};
use judge_base::events::Task;
use judge_model::{Expectation, Verdict};
use std::collections::BTreeSet;

/// A subtask and a test in it, by their places in the suite.
pub type Listing = (usize, usize);
pub type Fits<'a> = &'a dyn Fn(&BTreeSet<Listing>) -> Result<bool>;

impl Export<'_> {
    /// `sizes` are the tests' bytes. If even the needed tests do not fit, `barely_fits` takes its place.
    pub(super) fn select(
        &self,
        sizes: &[u64],
        fits: Fits,
        barely_fits: Fits,
    ) -> Result<BTreeSet<Listing>> {
        let members = Vec::from_iter(self.parts.iter().map(|subtask| {
            let mut tests = subtask.tests.clone();
            tests.sort_by_key(|&test| sizes[test]);
            tests
        }));
        let all = BTreeSet::from_iter(
            members
                .iter()
                .enumerate()
                .flat_map(|(subtask, tests)| tests.iter().map(move |&it| (subtask, it))),
        );
        if fits(&all)? {
            return Ok(all);
        }
        let mut kept = self.witnesses(&members)?;
        for (subtask, tests) in members.iter().enumerate() {
            if kept.iter().all(|listing| listing.0 != subtask) {
                kept.insert((subtask, *tests.first().context("a subtask has no tests")?));
            }
        }
        let fits = if fits(&kept)? { fits } else { barely_fits };
        ensure!(
            fits(&kept)?,
            "even the tests that the declared solutions fail are too much for that site"
        );

        // Each subtask's largest test that fits, then the others from the smallest, then repeats.
        let mut add = |listing: Listing, may_repeat: bool| -> Result<bool> {
            let is_repeat = kept.iter().any(|other| other.1 == listing.1);
            let more = BTreeSet::from_iter(kept.iter().copied().chain([listing]));
            let is_added = kept.contains(&listing) || ((may_repeat || !is_repeat) && fits(&more)?);
            kept = if is_added { more } else { std::mem::take(&mut kept) };
            Ok(is_added)
        };
        for (subtask, tests) in members.iter().enumerate().rev() {
            for &test in tests.iter().rev() {
                if add((subtask, test), false)? {
                    break;
                }
            }
        }
        let mut rest = Vec::from_iter(all);
        rest.sort_by_key(|&(subtask, test)| (sizes[test], subtask));
        for may_repeat in [false, true] {
            rest.iter().try_for_each(|&listing| add(listing, may_repeat).map(drop))?;
        }
        Ok(kept)
    }

    /// For each subtask that a solution fails, one test that it fails: a kept one, or the smallest.
    fn witnesses(&self, members: &[Vec<usize>]) -> Result<BTreeSet<Listing>> {
        let wrong = self.problem.submissions.iter().filter(|it| {
            !it.expectation.is_to_pass()
                && !matches!(it.expectation, Expectation::Exactly(Verdict::Ce, _))
        });
        let (task, mut kept) = (
            Task::start("finding the tests that each solution fails", Some(wrong.clone().count())),
            BTreeSet::new(),
        );
        for submission in wrong {
            let (mut passed, mut failed) = (BTreeSet::new(), BTreeSet::new());
            for (subtask, tests) in members.iter().enumerate() {
                let mut tests =
                    Vec::from_iter(tests.iter().copied().filter(|test| !passed.contains(test)));
                tests.sort_by_key(|&test| {
                    (!kept.contains(&(subtask, test)), !failed.contains(&test))
                });
                let unknown =
                    tests.iter().position(|test| failed.contains(test)).unwrap_or(tests.len());
                let witness = self
                    .assistant
                    .first_failure(submission, &tests[..unknown])?
                    .or(tests.get(unknown).copied());
                passed.extend(tests.into_iter().take_while(|&test| Some(test) != witness));
                failed.extend(witness);
                kept.extend(witness.map(|test| (subtask, test)));
            }
            task.advance();
        }
        Ok(kept)
    }
}
