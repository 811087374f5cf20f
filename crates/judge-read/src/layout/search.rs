//! Finds the cheapest layout that a plan may mean and that reads every sample.
//!
//! The budget grows by one at a time. Within it the choices are tried in depth, and a start of a layout
//! that some sample refutes is not gone on with.

use super::choices::{CONTRARY, Chooser, Costed};
use super::walk::{Reach, Walk};
use super::*;
use crate::phrases::regex;
use std::collections::BTreeSet;

/// A layout that costs more than the first owes much to the samples. Past the second, none is sought.
pub const MOST_SURE_COST: u32 = CONTRARY + 1;
const MOST_COST: u32 = 2 * CONTRARY + 1;
/// The search also ends after this many walks through the samples, or this many steps of a plan.
const MOST_WALKS: usize = 1500;
const MOST_STEPS: usize = 60;

struct Search<'a> {
    samples: Vec<Vec<Vec<&'a str>>>,
    ruled: BTreeSet<String>,
    stems: BTreeSet<String>,
    walks: usize,
}

impl Search<'_> {
    fn choices(&self, step: &Step, before: &[Element], budget: u32) -> Costed<Vec<Element>> {
        let chooser = Chooser { before, ruled: &self.ruled, stems: &self.stems, budget };
        let opening = |rows: &Rows, cost_of_another, extra, is_of_tests| {
            let counts = chooser.counts(rows, cost_of_another).into_iter();
            let open =
                |(count, first)| vec![Element::Open(chooser.repeat(count, first, is_of_tests))];
            Vec::from_iter(counts.map(|(cost, count)| (cost + extra, open(count))))
        };
        let is_at_start = before.len() == 1;
        let mut all = match step {
            Step::Lines(description) => return chooser.of(description),
            Step::Open(rows) => {
                opening(rows, CONTRARY, 0, is_at_start && columns(before).count() == 1)
            }
            Step::Close => vec![(0, vec![Element::Close])],
            Step::MayOpen { count, is_likely } => {
                let rows = count.clone().map_or(Rows::Several, |it| Rows::Stated(it, 1));
                let cost = if count.is_some() { CONTRARY } else { 0 };
                let opened = opening(&rows, cost, if *is_likely { 0 } else { 2 }, is_at_start);
                opened.into_iter().chain([(u32::from(*is_likely), Vec::new())]).collect()
            }
        };
        all.retain(|it| it.0 <= budget);
        all.sort_by_key(|it| it.0);
        all
    }

    fn reaches(&mut self, elements: &[Element], wanted: Reach) -> bool {
        self.walks += 1;
        self.samples.iter().all(|lines| Walk::new(lines, false).through(elements) >= wanted)
    }

    fn finished(&mut self, elements: &[Element]) -> Option<Vec<Element>> {
        let count = |wanted: fn(&&Element) -> bool| elements.iter().filter(wanted).count();
        let open =
            count(|it| matches!(it, Element::Open(_))) - count(|it| matches!(it, Element::Close));
        let whole = [elements, &vec![Element::Close; open]].concat();
        let repeats_nothing =
            whole.windows(2).any(|it| matches!(it, [Element::Open(_), Element::Close]));
        (!whole.is_empty() && !repeats_nothing && self.reaches(&whole, Reach::End)).then_some(whole)
    }

    fn go_on(&mut self, steps: &[Step], elements: &[Element], budget: u32) -> Option<Vec<Element>> {
        let Some((step, later)) = steps.split_first() else { return self.finished(elements) };
        for (cost, more) in self.choices(step, elements, budget) {
            let longer = [elements, &more].concat();
            if self.walks > MOST_WALKS {
                return None;
            }
            if (more.is_empty() || self.reaches(&longer, Reach::Part))
                && let Some(found) = self.go_on(later, &longer, budget - cost)
            {
                return Some(found);
            }
        }
        None
    }
}

/// With its cost.
pub(super) fn cheapest(
    plan: &[Step],
    sentences: &[Sentence],
    samples: &[&str],
) -> Option<(Vec<Element>, u32)> {
    let rules = sentences.iter().flat_map(|it| regex!("⟦[^⟧]*⟧").find_iter(&it.text));
    let ruled = rules.flat_map(|it| regex!(r"_\{[^}]*\}|[A-Za-z]+").find_iter(it.as_str()));
    let descriptions =
        plan.iter().filter_map(|it| if let Step::Lines(it) = it { Some(it) } else { None });
    let parts = descriptions.flat_map(|it| it.forms.iter().flatten().chain(&it.parts));
    let mut search = Search {
        samples: samples.iter().map(|it| walk::lines(it)).collect(),
        ruled: ruled
            .map(|it| it.as_str().to_string())
            .filter(|it| it != "i" && it != "j")
            .collect(),
        stems: parts
            .filter_map(|it| if let Part::Value(it) = it { Some(it.stem.clone()) } else { None })
            .collect(),
        walks: 0,
    };
    // The samples may have lines that the statement has no word for.
    let untold = Step::Lines(Description { rows: Rows::Several, ..Description::default() });
    let steps = [plan, &[untold]].concat();
    let mut budgets = (0..=MOST_COST).filter(|_| (1..=MOST_STEPS).contains(&plan.len()));
    budgets.find_map(|budget| Some((search.go_on(&steps, &[], budget)?, budget)))
}
