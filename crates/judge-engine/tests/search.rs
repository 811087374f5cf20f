//! The loop alone, with closures for its source, its programs and its objective.

use anyhow::{Result, bail};
use judge_base::dice::Dice;
use judge_engine::Finding;
use judge_engine::search::*;
use judge_model::{Case, Outcome};
use std::collections::BTreeSet;
use std::sync::Mutex;
use std::time::Duration;

/// Each input is one number, made from the turn and from how many trials were heard of.
struct Numbers<F> {
    make: F,
    heard: u64,
}

impl<F: Fn(Turn, u64) -> Result<u64> + Sync> Source for Numbers<F> {
    fn input(&self, turn: Turn) -> Result<Option<Input>> {
        let value = (self.make)(turn, self.heard)?;
        let case = Case { input: value.to_string().into(), ..Case::default() };
        let reached = [("x".to_string(), value as i64)].into();
        Ok(Some(Input {
            reached,
            ..Input::new(case, Standing::Drawn, Provenance::Drawn { classic: None })
        }))
    }

    fn large_cases(&self) -> u64 {
        48
    }

    fn hear(&mut self, _: &Trial) {
        self.heard += 1;
    }
}

struct Searched {
    /// The input of the failure that is reported.
    found: Result<Option<u64>>,
    tried: BTreeSet<u64>,
    coverage: Coverage,
}

struct Programs {
    jobs: usize,
    skip: fn(u64) -> Option<Skip>,
    doubt: fn(u64) -> Option<f64>,
}

const ALL_PASS: Programs = Programs { jobs: 3, skip: |_| None, doubt: |_| None };

fn value_of(case: &Case) -> u64 {
    str::from_utf8(&case.input).unwrap().parse().unwrap()
}

fn search(
    cases: u64,
    programs: Programs,
    make: impl Fn(Turn, u64) -> Result<u64> + Sync,
) -> Searched {
    let (tried, mut coverage) = (Mutex::new(BTreeSet::new()), Coverage::default());
    let observer = &|_, input: &Input, _| {
        let value = value_of(&input.case);
        // Uneven times let the threads overtake each other.
        std::thread::sleep(Duration::from_micros(value % 5 * 40));
        tried.lock().unwrap().insert(value);
        let outcome = Outcome { output: "1".into(), ..Outcome::default() };
        let finding = Finding { case: input.case.clone(), outcome };
        let ran = Observation::ran(finding, true);
        Ok((programs.skip)(value).map_or(ran, |skip| Observation::Skipped(skip, "why".into())))
    };
    let objective =
        &|input: &Input, _: &Finding, _: &Coverage| (programs.doubt)(value_of(&input.case));
    let budget = Budget::new(Some(cases), None);
    let search = Search { observer, objective, budget, jobs: programs.jobs, label: "" };
    let found = search.run(&mut Numbers { make, heard: 0 }, &mut coverage);
    let found = found.map(|found| found.map(|it| value_of(&it.finding.case)));
    Searched { found, tried: tried.into_inner().unwrap(), coverage }
}

fn counting(turn: Turn, _: u64) -> Result<u64> {
    Ok(turn.number + if turn.is_large { 1_000_000 } else { 0 })
}

#[test]
fn the_jobs_change_neither_the_inputs_nor_the_counts() {
    let learning = |turn: Turn, heard| {
        Ok(Dice::new(turn.number ^ heard << 20).below(900) as u64 + 1000 * u64::from(turn.is_large))
    };
    let [alone, together] = [1, 7].map(|jobs| search(500, Programs { jobs, ..ALL_PASS }, learning));
    assert_eq!(alone.tried, together.tried);
    let counts = |it: &Searched| [it.coverage.passed, it.coverage.large_passed];
    assert_eq!(counts(&alone), counts(&together));
    assert_eq!(counts(&alone).iter().sum::<u64>(), alone.tried.len() as u64);
    assert_eq!(alone.coverage.passed, 500);
}

#[test]
fn the_first_sure_failure_ends_the_search() {
    let doubt = |value| (value >= 37).then_some(0.0);
    let searched = search(1000, Programs { doubt, ..ALL_PASS }, counting);
    assert_eq!(searched.found.unwrap(), Some(37));
    assert_eq!((searched.coverage.passed, searched.coverage.reached["x"]), (37, 36));
}

#[test]
fn a_failure_in_doubt_is_reported_if_no_surer_one_comes() {
    let doubt = |value| {
        [(5, 1.2), (40, 0.3), (60, 0.3), (90, 0.0)].iter().find(|it| it.0 == value).map(|it| it.1)
    };
    let found = [30, 80, 200]
        .map(|cases| search(cases, Programs { doubt, ..ALL_PASS }, counting).found.unwrap());
    assert_eq!(found, [Some(5), Some(40), Some(90)]);
}

#[test]
fn large_cases_follow_three_hundred_small_ones() {
    assert_eq!(search(300, ALL_PASS, counting).coverage.large_passed, 0);
    let doubt = |value| (value > 299).then_some(0.0);
    assert_eq!(
        search(400, Programs { doubt, ..ALL_PASS }, counting).found.unwrap(),
        Some(1_000_000)
    );
}

#[test]
fn a_rejected_input_is_drawn_again_and_a_dropped_one_is_counted() {
    let skip = |value| [None, Some(Skip::Invalid), Some(Skip::Slow)][value as usize % 3];
    let coverage = search(100, Programs { skip, ..ALL_PASS }, counting).coverage;
    assert_eq!([coverage.passed, coverage.dropped()], [50, 50]);
}

#[test]
fn a_search_that_ran_nothing_is_no_pass() {
    for (skip, blamed) in
        [((|_| Some(Skip::Invalid)) as fn(_) -> _, "validator"), (|_| Some(Skip::Crashed), "naive")]
    {
        let coverage =
            search(9, Programs { skip, ..ALL_PASS }, |turn, _| Ok(turn.number * 5)).coverage;
        assert!(coverage.require_evidence().unwrap_err().to_string().contains(blamed));
    }
}

#[test]
fn a_source_that_is_used_up_ends_the_search() {
    assert_eq!(search(200, ALL_PASS, |turn, _| Ok(turn.number % 7)).coverage.passed, 7);
}

#[test]
fn a_failure_comes_before_a_later_fault_of_the_jury() {
    let breaking =
        |turn: Turn, _| if turn.number < 4 { Ok(turn.number) } else { bail!("it broke") };
    let doubt = |value| (value == 3).then_some(0.0);
    assert_eq!(search(50, Programs { doubt, ..ALL_PASS }, breaking).found.unwrap(), Some(3));
    assert_eq!(search(50, ALL_PASS, breaking).found.unwrap_err().to_string(), "it broke");
}
