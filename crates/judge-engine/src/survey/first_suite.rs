//! The tests that a first suite gets beside its shapes.
//!
//! Large ones are recipes: a frozen shape or a classic, perhaps in a corner of the spec. Each is judged by a
//! small input of the same kind, on which the counters can follow the solutions to the end.

use super::{Kind, MOST_SMALL_BYTES, Surveyor, Tally, Trait, traits};
use crate::search::Budget;
use anyhow::{Context, Result};
use judge_base::dice::Dice;
use judge_base::events::Task;
use judge_base::workers;
use judge_model::*;
use judge_spec::{Sizes, Spec, Style, classics};
use std::collections::HashSet;
use std::time::{Duration, Instant};

const CASES_FOR_A_TEST: u64 = 40;
/// With a slow validator or solver, each search ends after this long for each test.
const TIME_FOR_A_TEST: Duration = Duration::from_millis(400);
const LARGE_SHAPES: [&str; 8] = ["max", "few", "low", "high", "rising", "falling", "path", "star"];
const CORNERS_FOR_A_TEST: usize = 8;
const PROXY_TOKENS: u64 = 400;
/// Below this size, no hack on a running time could work.
const LEAST_HACKED_BYTES: usize = 20_000;

const BUSIER: u64 = 2;

#[derive(Clone)]
struct Family {
    shape: &'static str,
    rules: Option<String>,
}

/// A small member of a family.
struct Proxy {
    family: Family,
    input: Vec<u8>,
    traits: Vec<Trait>,
    work: u64,
}

impl Surveyor<'_> {
    /// `problem` is narrowed to the subtask.
    pub fn propose(
        &self,
        problem: &Problem,
        Vacancy { inputs, room, .. }: Vacancy,
    ) -> Result<Vec<Proposal>> {
        let spec = problem.spec.as_deref().context("this needs a spec")?;
        let greatest =
            spec.draw(&Style::shape("max").context("it is a shape")?, 0).map_or(0, |it| it.len());
        let is_tiny = greatest <= MOST_SMALL_BYTES;
        let large_room = match greatest {
            _ if is_tiny => 0,
            ..LEAST_HACKED_BYTES => room / 4,
            _ => room * 9 / 20,
        };
        let families = match large_room {
            0 => Vec::new(),
            _ => self.families(problem, spec, large_room, greatest >= LEAST_HACKED_BYTES)?,
        };
        let mut proposals = Vec::from_iter(
            families.into_iter().map(|it| Proposal::Shape { name: it.shape, rules: it.rules }),
        );

        let cases = CASES_FOR_A_TEST * room as u64;
        let time = Some(TIME_FOR_A_TEST * room as u32);
        let budget = Budget {
            cases,
            large_cases: if is_tiny { cases / 8 } else { 0 },
            cases_before_large: 0,
            time,
        };
        let (mut candidates, _) = self.survey(problem, budget)?;
        candidates.retain(|it| !inputs.contains(&it.case.input));
        let known = workers::map(self.jobs, inputs, |_, input| Surveyor::answered(problem, input))?;
        let all_traits = Vec::from_iter(candidates.iter().map(|it| &it.traits[..]));
        let chosen =
            self.tally(problem, &known)?.choose(&all_traits, room - proposals.len(), |_, _| true);
        let texts = chosen
            .into_iter()
            .filter_map(|it| String::from_utf8(candidates[it].case.input.clone()).ok());
        proposals.extend(texts.map(Proposal::Input));
        Ok(proposals)
    }

    /// `None` if the family has no valid input.
    fn proxy(&self, problem: &Problem, spec: &Spec, family: Family) -> Result<Option<Proxy>> {
        let style = Style::shape(family.shape)
            .context("it is a shape")?
            .with_sizes(Sizes::Full(PROXY_TOKENS));
        let Ok(narrowed) = family.rules.as_ref().map(|it| spec.with_rules("", it)).transpose()
        else {
            return Ok(None);
        };
        let Ok(input) = narrowed.as_ref().unwrap_or(spec).draw_plainly(&style, 1) else {
            return Ok(None);
        };
        if problem.validator()?.validate(&input, &problem.loosest_arguments)?.is_err() {
            return Ok(None);
        }
        let case =
            Surveyor::answered(problem, &input).map_err(|it| crate::stress::shown(it, &input))?;
        let traces = self.traces(&case)?;
        let mut traits = self.traits(problem, &case, &traces);
        traits.extend(
            traces.iter().enumerate().flat_map(|(solution, it)| traits::of_work(solution, it)),
        );
        Ok(Some(Proxy { family, input, traits, work: traces.iter().map(Trace::work).sum() }))
    }

    fn proxies(
        &self,
        problem: &Problem,
        spec: &Spec,
        families: &[Family],
        time: Duration,
    ) -> Result<Vec<Proxy>> {
        let (task, deadline) =
            (Task::start("choosing large tests", Some(families.len())), Instant::now() + time);
        let proxies = workers::map(self.jobs, families, |_, family| {
            task.advance();
            if Instant::now() < deadline {
                self.proxy(problem, spec, family.clone())
            } else {
                Ok(None)
            }
        })?;
        Ok(proxies.into_iter().flatten().collect())
    }

    /// Half of the room goes to the best known classics, as they aim at solutions that are not at hand.
    fn families(
        &self,
        problem: &Problem,
        spec: &Spec,
        room: usize,
        may_hack: bool,
    ) -> Result<Vec<Family>> {
        let hacks = Vec::from_iter(
            classics::ALL.iter().filter(|it| it.suits(spec.model())).map(|it| it.name),
        );
        let try_shapes = |shapes: &[&'static str], rules: Option<String>| {
            let families =
                Vec::from_iter(shapes.iter().map(|&shape| Family { shape, rules: rules.clone() }));
            self.proxies(problem, spec, &families, TIME_FOR_A_TEST * shapes.len() as u32)
        };
        let (shapes, mut dice) = ([&LARGE_SHAPES[..], &hacks].concat(), Dice::new(self.seed));
        let corners = Vec::from_iter((0..CORNERS_FOR_A_TEST * room).map(|_| {
            let among = [1, LARGE_SHAPES.len(), shapes.len()][dice.below(3)];
            let rules = Some(spec.random_corner(&mut dice)).filter(|it| !it.is_empty());
            Family { shape: shapes[dice.below(among)], rules }
        }));
        let plain = try_shapes(&LARGE_SHAPES, None)?;
        let mut others = self.proxies(problem, spec, &corners, TIME_FOR_A_TEST * room as u32)?;

        // Where the solutions give up on a random input, a hack needs a corner in which they do not.
        let at_max = plain.iter().chain(&others).filter(|it| it.family.shape == LARGE_SHAPES[0]);
        let usual_work = plain.first().map_or(0, |it| it.work);
        let busiest = at_max.max_by_key(|it| it.work).filter(|it| it.work > BUSIER * usual_work);
        let corner = busiest.and_then(|it| it.family.rules.clone());
        others.extend(if corner.is_some() {
            try_shapes(&LARGE_SHAPES, corner.clone())?
        } else {
            Vec::new()
        });
        let mut hacks = try_shapes(&hacks, corner)?;

        let mut seen = HashSet::new();
        let mut tally = Tally::default();
        plain
            .iter()
            .filter(|it| seen.insert(it.input.clone()))
            .for_each(|it| tally.add(&it.traits));
        hacks.retain(|it| seen.insert(it.input.clone()));
        others.retain(|it| seen.insert(it.input.clone()));
        others.extend(hacks.split_off(hacks.len().min(if may_hack { room / 2 } else { 0 })));
        hacks.iter().for_each(|it| tally.add(&it.traits));
        let all_traits = Vec::from_iter(others.iter().map(|it| &it.traits[..]));
        let is_new = |tally: &Tally, traits: &[Trait]| {
            tally
                .lacks(traits, &[Kind::Block, Kind::Repeats, Kind::Work, Kind::Answer, Kind::Level])
        };
        let best = tally.choose(&all_traits, room - hacks.len(), is_new);
        Ok(hacks
            .iter()
            .chain(best.into_iter().map(|it| &others[it]))
            .map(|it| it.family.clone())
            .collect())
    }
}
