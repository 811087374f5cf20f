//! What one name's values keep to: its ends, and a parity or a set.

use super::{Found, Miner, Series};
use crate::layout::Count;
use crate::priors::*;
use judge_spec::properties::prime;
use judge_spec::syntax::{Claim, Decimal, Form, Formula, Op, Relation::*};
use std::collections::BTreeSet;

/// Floors and ceilings with their odds, from the widest to the tightest.
type Ends = [Vec<(i128, f64)>; 2];

/// The least power of ten that is not below a number.
fn round_up(number: i128) -> i128 {
    if number <= 1 { 1 } else { 10i128.pow((number - 1).ilog10() + 1) }
}

impl Miner<'_> {
    pub(super) fn add_bounds(&mut self, id: usize) {
        self.add(Vec::from_iter(self.shape(id).map(|claim| (claim, CERTAIN))));
        let own = &self.series[id];
        if own.is_length && own.id_of.is_some() {
            return;
        }
        let counts_ids =
            id == 0 && own.high() <= 100 && self.series.iter().any(|it| it.id_of == Some(id));
        let ends = if own.is_size || counts_ids {
            self.ends_of_size(own)
        } else {
            self.ends_of_value(own)
        };
        let (formula, scale, is_size) = (own.formula.clone(), own.scale, own.is_size);
        for (relation, ends) in [AtLeast, AtMost].into_iter().zip(ends) {
            for same in ends.chunk_by(|a, b| a.0 == b.0) {
                let (end, odds) = (same[0].0, same.iter().map(|it| it.1).fold(0.0, f64::max));
                let (bound, known) = (Form::Number(Decimal::new(end, scale)), self.rules.len());
                self.add(vec![(formula.is(relation, &bound.into()), odds)]);
                if is_size && relation == AtLeast && odds < CERTAIN && end > 1 {
                    self.rules[known..].iter_mut().for_each(|rule| rule.size_floor = Some(end));
                }
            }
        }
        if scale == 0 {
            self.add(self.patterns(&self.series[id]));
        }
    }

    /// What a spec needs besides bounds: a real number's decimals, or the length of an open list.
    fn shape(&self, id: usize) -> Option<Claim> {
        let own = &self.series[id];
        let scope = &self.table.scopes[own.scope];
        if own.scale > 0 {
            let decimals = |token: &&[u8]| token.iter().rev().position(|&it| it == b'.');
            let is_fixed = self.table.columns[id]
                .tokens
                .iter()
                .all(|it| decimals(it) == Some(own.scale as usize));
            let decimals = Formula::call("decimals", &[&own.formula]);
            return Some(
                decimals
                    .is(if is_fixed { Equals } else { AtMost }, &Formula::whole(own.scale.into())),
            );
        }
        (scope.count == Some(Count::Open) && !own.is_length && self.columns_of(own.scope)[0] == id)
            .then(|| {
                let lists = self.table.lists(own.scope, &own.values);
                let longest = lists.iter().map(|it| it.len() as i128).fold(8, i128::max);
                let shortest =
                    i128::from(lists.len() == self.table.scopes[scope.parent].rounds.len());
                let length = Formula::call("len", &[&own.formula]);
                let sides = [Formula::whole(shortest), length, Formula::whole(longest)];
                Claim::Chain(sides.map(|it| vec![it]).into(), vec![AtMost; 2])
            })
    }

    fn ends_of_size(&self, own: &Series) -> Ends {
        let (low, high, weight) = (own.low(), own.high(), self.weight(own));
        let is_letter = own.is_length && high == 1;
        let is_fixed = low == high && (weight > 1 || is_letter);
        let (from_two, from_three) = match () {
            _ if own.counts_tasks || self.counts_last_lines(own) => {
                (TESTS_FROM_TWO, TESTS_FROM_THREE)
            }
            _ if own.is_length => (LENGTH_FROM_TWO, SIZE_FROM_THREE),
            _ => (SIZE_FROM_TWO, SIZE_FROM_THREE),
        };
        let fixed = match () {
            _ if is_letter => SINGLE_LETTER.after(weight - 1),
            _ if own.is_length => FIXED_LENGTH.after(weight - 1),
            _ => FIXED_SIZE.after(weight - 1),
        };
        let mut floors = vec![(low.min(1), CERTAIN), (2, from_two), (3, from_three.after(weight))];
        floors.retain(|(floor, _)| *floor <= low);
        floors.push((low, if is_fixed { fixed } else { SIZE_FROM_LEAST_SEEN.after(weight) }));
        let mut ceilings = Vec::from(SIZE_CEILINGS.map(|(size, odds)| (high.max(size), odds)));
        ceilings.extend((is_fixed && fixed >= FIXED_ENOUGH).then_some((high, fixed)));
        [floors, ceilings]
    }

    /// Whether it counts nothing but the last repeat, and bounds no id: the tests or the queries.
    fn counts_last_lines(&self, own: &Series) -> bool {
        let is_last = |scope: usize| {
            self.series
                .last()
                .is_some_and(|last| self.table.outwards(last.scope).any(|it| it == scope))
        };
        let mut counted = (0..self.table.scopes.len())
            .filter(|&it| self.table.scopes[it].counted_by.contains(&own.column))
            .peekable();
        own.column > 0
            && counted.peek().is_some()
            && counted.all(|it| is_last(it) && !self.table.scopes[it].is_row)
            && self.series.iter().all(|it| it.id_of != Some(own.column))
    }

    fn ends_of_value(&self, own: &Series) -> Ends {
        let (low, high, unit) = (own.low(), own.high(), 10i128.pow(own.scale));
        // A few values that come again and again are all there are.
        let is_crowded = own.values.len() as i128 >= 3 * (high - low + 1) && own.values.len() >= 4;
        let (reach, is_one_line) = (high.max(-low), self.table.scopes.len() == 1);
        let roof = round_up(reach);
        // Samples like to show the limit, which is a power of ten or just below one.
        let is_limit = reach >= 99 * unit && roof - reach <= 1;
        let is_near_limit = !is_limit && 2 * reach > roof && reach > 10_000 * unit;
        // With no list to make it hard, a problem that had large values would show one.
        let is_small_by_design = is_one_line && self.examples() > 1 && reach <= 10 * unit;
        let is_evident = is_crowded || is_limit || is_small_by_design;
        let widths = [
            (roof.max(1_000_000_000 * unit), CERTAIN),
            (
                roof.max(100 * unit),
                if is_one_line { ROUND_CEILING_OF_A_LINE } else { ROUND_CEILING },
            ),
            (
                if is_near_limit { roof } else { reach },
                if is_evident { EVIDENT_CEILING } else { SEEN_CEILING },
            ),
        ];
        let floors = match low {
            // -1 alone is a mark for none.
            -1 if own.scale == 0 && high > 1 => vec![(-1, CERTAIN)],
            ..0 => widths.map(|(width, odds)| (-width, odds)).into(),
            0.. => self.floors_from_zero(own),
        };
        // An id needs no bound of its own, unless its values are a few codes or its count is vast.
        let are_codes = |bound: i128| is_crowded && high <= 4 && bound > high + 1;
        let bound = own.id_of.map(|it| self.series[it].high());
        let is_bounded = bound.is_some_and(|bound| !are_codes(bound) && bound <= widths[0].0);
        [floors, widths[..if is_bounded { 1 } else { widths.len() }].into()]
    }

    fn floors_from_zero(&self, own: &Series) -> Vec<(i128, f64)> {
        let (low, weight, two) = (own.low(), self.weight(own), 2 * 10i128.pow(own.scale));
        let from_one =
            if own.id_of.is_some() { ID_FROM_ONE } else { VALUE_FROM_ONE.after(weight.min(12)) };
        let from_two =
            if own.values.len() <= 2 * self.examples() { SINGLE_FROM_TWO } else { LIST_FROM_TWO };
        let missed = |least: i128| {
            let share_below = (least - 1) as f64 / own.high().min(10 * least) as f64;
            (1.0 - share_below).max(LEAST_CHANCE_TO_MISS_A_FLOOR).powi(weight)
        };
        let mut floors = vec![(0, CERTAIN)];
        floors.extend((low >= 1).then_some((1, from_one)));
        floors.extend((low >= two).then(|| (two, posterior(from_two, missed(2)))));
        floors.extend(
            (low > two).then(|| (low, posterior(VALUE_FROM_LEAST_SEEN, missed(low).sqrt()))),
        );
        floors
    }

    fn patterns(&self, own: &Series) -> Found {
        let different = BTreeSet::from_iter(own.values.iter().copied().take(2000));
        let (weight, mut found) = (self.weight(own).min(different.len() as i32), Found::new());
        if own.low() < 0 && !own.values.contains(&0) {
            let odds =
                if own.low() == -1 { NOT_ZERO_BESIDE_MINUS_ONE } else { NOT_ZERO.after(weight) };
            found.push((own.formula.is(Differs, &Formula::whole(0)), odds));
        }
        let has_gaps = own.high() - own.low() > 2 * different.len() as i128 - 2;
        if has_gaps && different.len() <= 3 && !own.is_size {
            let values = different.iter().map(|&it| Formula::whole(it)).collect();
            let repeats = (own.values.len() / different.len()).min(20) as i32 - 1;
            found.push((
                Claim::OneOf(vec![own.formula.clone()], values),
                SET_OF_VALUES.after(repeats),
            ));
        }
        let parity = own.formula.with(Op::Remainder, &Formula::whole(2));
        for (rest, prior) in [(1, ODD), (0, EVEN)] {
            if own.values.iter().all(|it| it.rem_euclid(2) == rest) {
                found.push((parity.is(Equals, &Formula::whole(rest)), prior.after(weight)));
            }
        }
        if !own.is_size && different.iter().all(|&it| prime::PROPERTY.holds_for(it)) {
            let worth =
                different.iter().map(|&it| if it > 100 { WORTH_OF_A_LARGE_PRIME } else { 1 });
            found.push((prime::PROPERTY.of(&[&own.formula]), PRIME.after(worth.sum())));
        }
        found
    }
}
