//! Keeps few of the findings: again and again, the one that fails the most suspects that are left.

use super::turn::{Need, Progress, Searcher};
use super::{Fate, Hardened, Nature, Suspect};
use judge_base::{lock, workers};
use std::cmp::Reverse;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_millis(500);

pub fn choose(searcher: &Searcher, suspects: &[Suspect], progress: &[Progress]) -> Hardened {
    let findings = lock(&searcher.findings).clone();
    let needs = progress
        .iter()
        .enumerate()
        .flat_map(|(suspect, it)| it.needs.iter().map(move |need| (suspect, need)));
    let needs = Vec::from_iter(needs);
    let meeting = |&(suspect, &Need { finding, ground }): &(usize, &Need)| {
        let meets = |other: usize| {
            let (contestant, _) = progress[suspect].entered.as_ref()?;
            let counts = ground
                .map_or(Some(true), |ground| searcher.counts_in(ground, &findings[other]).ok())?;
            Some(counts && searcher.fails(&**contestant, &findings[other], Some(PATIENCE)).ok()?)
        };
        // Past the deadline nothing more is learnt, and a need keeps its own finding.
        Vec::from_iter((0..findings.len()).filter(|&other| {
            other == finding || (!workers::must_stop() && meets(other) == Some(true))
        }))
    };
    let meetings = Vec::from_iter(needs.iter().map(meeting));

    let saved = searcher.hardening.saved.len();
    let mut kept = Vec::from_iter(0..saved);
    loop {
        let left =
            Vec::from_iter(meetings.iter().filter(|own| own.iter().all(|it| !kept.contains(it))));
        let worth = |&finding: &usize| {
            (
                left.iter().filter(|own| own.contains(&finding)).count(),
                Reverse(findings[finding].input.len()),
            )
        };
        let Some(best) = left.iter().flat_map(|own| own.iter().copied()).max_by_key(worth) else {
            break;
        };
        kept.push(best);
    }

    let fate = |(suspect, progress): (usize, &Progress)| match &progress.fate {
        Some(Fate::Broken(_)) => {
            let own = needs.iter().zip(&meetings).filter(|(need, _)| need.0 == suspect);
            let places =
                own.filter_map(|(_, meeting)| kept.iter().position(|it| meeting.contains(it)));
            let new = Vec::from_iter(places.filter_map(|place| place.checked_sub(saved)));
            if new.is_empty() { Fate::Caught } else { Fate::Broken(new) }
        }
        Some(fate) => fate.clone(),
        None if matches!(suspects[suspect].nature, Nature::Mutant { is_reached: false, .. }) => {
            Fate::Unreached
        }
        None if progress.has_met_the_suite && progress.is_searched() && progress.cases > 0 => {
            Fate::Survived(progress.cases)
        }
        None => Fate::Untried,
    };
    Hardened {
        cases: kept[saved..].iter().map(|&it| findings[it].clone()).collect(),
        fates: progress.iter().enumerate().map(fate).collect(),
        disputes: Vec::new(),
    }
}
