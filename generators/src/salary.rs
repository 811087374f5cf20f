//! Shapes for salary distribution. An attempt's *bid* is its salary for its own employee.

use crate::{Settings, Shape, find, setting, shape};
use anyhow::Result;
use judge_base::dice::Dice;
use reference::salary::{Attempt, Salary};

/// Every shape, with the default first.
pub const SHAPES: &[Shape<fn(&mut Day)>] = &[
    shape("ties", "salaries 1 to 3", |day| uniform(day, 3)),
    shape("random", "uniform salaries; at full size all queries end alike", |day| {
        uniform(day, day.top)
    }),
    shape("chain", "each attempt replaces the one before, until the last few", chain),
    shape("untouched", "no attempt succeeds, though many bids tie", untouched),
    shape("distinct", "about 0.43 n different answers", |day| network(day, 1, false)),
    shape("jumps", "many answers, by replacements both adjacent and far apart", |day| {
        network(day, 1, true)
    }),
    shape("neighbours", "as jumps, with values 1 apart just under the limit", |day| {
        network(day, (day.top - day.n as i64 / 2 - 2).max(1), true)
    }),
    shape("staircase", "bids rise, yet each plan outlasts many attempts", |day| {
        staircase(day, |dice, k| dice.below(k))
    }),
    shape("bookends", "only the first and the last attempt can succeed", bookends),
    Shape {
        prefers: Some(("k", 1)),
        ..shape("one-employee", "only one employee enters; k is 1 unless set", one_employee)
    },
    shape("busy-employee", "as staircase, with one employee making nine attempts in ten", |day| {
        let busy = day.dice.below(day.k);
        staircase(day, |dice, k| if dice.one_in(10) { dice.below(k) } else { busy })
    }),
];

/// The input for the settings `n`, `q`, `k` and `salary`.
pub fn generate<const REORDERED: bool>(
    shape: &str,
    seed: u64,
    settings: &Settings,
) -> Result<Salary<REORDERED>> {
    let size = |name| setting(settings, name).map(|size| size as usize);
    let mut day = Day {
        dice: Dice::new(seed),
        n: size("n")?,
        q: size("q")?,
        k: size("k")?,
        top: setting(settings, "salary")?,
        attempts: Vec::new(),
        queries: Vec::new(),
    };
    find(SHAPES, shape)?(&mut day);
    Ok(Salary { employees: day.k, attempts: day.attempts, queries: day.queries })
}

/// An input in the making.
pub struct Day {
    dice: Dice,
    n: usize,
    q: usize,
    k: usize,
    top: i64,
    attempts: Vec<Attempt>,
    queries: Vec<Vec<i64>>,
}

impl Day {
    fn plan(&mut self, low: i64, high: i64) -> Vec<i64> {
        (0..self.k).map(|_| self.dice.integer(low, high).clamp(1, self.top)).collect()
    }

    fn attempt(&mut self, employee: usize, bid: i64, mut plan: Vec<i64>) {
        plan[employee] = bid.clamp(1, self.top);
        self.attempts.push(Attempt { employee: employee as i64 + 1, plan });
    }

    fn queries(&mut self, mut query: impl FnMut(&mut Day) -> Vec<i64>) {
        self.queries = (0..self.q).map(|_| query(self)).collect();
    }

    /// Rises evenly from 1 to the top as `time` goes from 0 to n.
    fn level(&self, time: usize) -> i64 {
        1 + part(self.top - 1, time, self.n)
    }

    /// Queries that are first replaced anywhere in the day, when bids follow `level`.
    fn queries_at_every_level(&mut self) {
        self.queries(|day| {
            let time = day.dice.below(day.n + 1);
            day.plan(day.level(time), day.top)
        });
    }
}

fn part(whole: i64, numerator: usize, denominator: usize) -> i64 {
    (i128::from(whole) * numerator as i128 / denominator as i128) as i64
}

fn uniform(day: &mut Day, high: i64) {
    let high = high.min(day.top);
    for _ in 0..day.n {
        let (employee, plan) = (day.dice.below(day.k), day.plan(1, high));
        day.attempt(employee, plan[employee], plan);
    }
    day.queries(|day| day.plan(1, high));
}

fn chain(day: &mut Day) {
    let last_link = day.n - 1 - day.dice.below(day.n.min(4));
    for time in 0..day.n {
        let (low, high) = (day.level(time) + 1, day.level(time + 1));
        let (employee, plan) = (day.dice.below(day.k), day.plan(low, high));
        day.attempt(
            employee,
            if time <= last_link { plan[employee] } else { day.level(last_link) },
            plan,
        );
    }
    day.queries(|day| {
        let time = day.dice.any_scale(day.n as i64) as usize;
        day.plan(day.level(time - 1), day.level(time))
    });
}

fn untouched(day: &mut Day) {
    let middle = day.top / 2 + 1;
    for time in 0..day.n {
        let (employee, plan) = (day.dice.below(day.k), day.plan(1, day.top));
        let bid = day.dice.integer(if time % 2 == 0 { middle } else { 1 }, middle);
        day.attempt(employee, bid, plan);
    }
    day.queries(|day| {
        day.plan(middle - day.top / 8, day.top)
            .into_iter()
            .map(|salary| salary.max(middle))
            .collect()
    });
}

fn staircase(day: &mut Day, mut employee: impl FnMut(&mut Dice, usize) -> usize) {
    for time in 0..day.n {
        let (employee, plan) = (employee(&mut day.dice, day.k), day.plan(day.level(time), day.top));
        // One bid in eight falls back, so that not every one is a record.
        let step = if day.dice.one_in(8) { day.dice.below(time + 1) } else { time };
        day.attempt(employee, day.level(step), plan);
    }
    day.queries_at_every_level();
}

fn one_employee(day: &mut Day) {
    let (employee, peak) = (day.dice.below(day.k), day.dice.below(day.n));
    for time in 0..day.n {
        let (bid, plan) =
            (part(day.level(day.n - time.abs_diff(peak)), 3, 4), day.plan(1, day.top));
        day.attempt(employee, bid, plan);
    }
    day.queries(|day| day.plan(1, day.top));
}

fn bookends(day: &mut Day) {
    let (opener, closer, middle) = (0, day.k - 1, day.top / 2 + 1);
    for time in 0..day.n {
        let mut plan = day.plan(middle, day.top);
        let (employee, bid) = match time {
            0 => {
                plan[closer] = middle;
                (opener, middle + day.top / 8)
            }
            _ if time == day.n - 1 => (closer, middle + day.top / 4 + 1),
            _ => (day.dice.below(day.k), middle - part(middle, time, day.n)),
        };
        day.attempt(employee, bid, plan);
    }
    day.queries(|day| day.plan(middle, day.top));
}

/// Attempts come in pairs. A *gate* has a rising bid, so a plan can choose the gate that replaces
/// it. The *relay* just after takes over at once; relays' bids fall, so no later one replaces it. A
/// relay ends the day or, with `jumps`, mostly chooses a later gate. Half the choices are by a tie.
fn network(day: &mut Day, low: i64, jumps: bool) {
    let (pairs, top) = (day.n.div_ceil(2), day.top);
    let order = day.dice.permutation(day.k);
    let gatekeepers = &order[..day.k.div_ceil(2)];
    // A lone employee has both parts.
    let relayers = &order[gatekeepers.len() % day.k..];
    let gates: Vec<usize> =
        (0..pairs).map(|_| gatekeepers[day.dice.below(gatekeepers.len())]).collect();
    let level = |pair: usize| (low + 1 + part(top - low - 1, pair, pairs)).clamp(1, top);
    let plan_for_gate = |day: &mut Day, gate: Option<usize>, relay_level: i64| {
        let mut plan = day.plan(relay_level, top);
        let gate_floor = level(gate.unwrap_or(pairs));
        gatekeepers.iter().for_each(|&employee| plan[employee] = day.dice.integer(gate_floor, top));
        if let Some(gate) = gate {
            plan[gates[gate]] = (level(gate) - day.dice.integer(0, 1)).max(1);
        }
        plan
    };
    for (pair, &gatekeeper) in gates.iter().enumerate() {
        let (relayer, relay_bid) = (relayers[day.dice.below(relayers.len())], level(pairs - pair));
        let mut plan = day.plan(low, top);
        plan[relayer] = (relay_bid - 1).max(1);
        day.attempt(gatekeeper, level(pair), plan);

        let target = pair + day.dice.any_scale((pairs - pair) as i64) as usize;
        let target = Some(target).filter(|&target| jumps && target < pairs && !day.dice.one_in(4));
        let plan = plan_for_gate(day, target, relay_bid);
        day.attempt(relayer, relay_bid, plan);
    }
    day.attempts.truncate(day.n);
    day.queries(|day| {
        let gate = day.dice.below(pairs + 1);
        plan_for_gate(day, Some(gate).filter(|&gate| gate < pairs), top)
    });
}
