//! The inputs that hackers know. Each has a file and a row in [`ALL`]. Each is also a shape that recorded tests
//! may name, so its bytes never change; add a new one.

mod broom;
mod collisions;
mod divisors;
mod grid;
mod hub;
mod near_powers;
mod pivots;
mod progressions;
mod repetition;
mod thue_morse;

use super::Drawer;
use super::plans::Remedy;
use super::style::Sizes;
use crate::model::*;
use crate::range::Range;
use foldhash::HashSet;
use judge_base::dice::Dice;

/// Those that break the most solutions come first.
pub static ALL: &[&Classic] = &[
    &broom::PATH,
    &grid::NARROW,
    &grid::BOTH_WAYS,
    &progressions::COUNTING_UP,
    &repetition::ONE_LETTER,
    &near_powers::SQUARES,
    &collisions::CHAINED,
    &thue_morse::WORD,
    &repetition::SECOND_LETTER,
    &progressions::COUNTING_DOWN,
    &near_powers::TRIANGLES,
    &broom::BROOM,
    &hub::FUNNEL,
    &repetition::LAST_DIFFERS,
    &pivots::MIDDLE,
    &collisions::PROBED,
    &collisions::LOW_BITS,
    &divisors::PRIMES,
    &near_powers::POWERS,
    &repetition::FIBONACCI,
    &progressions::MOUNTAIN,
    &pivots::MEDIAN_OF_THREE,
    &divisors::MANY,
    &progressions::ONES,
    &grid::SQUARE,
];

pub struct Classic {
    /// As a shape.
    pub name: &'static str,
    /// It ends the sentence "the input was drawn with …".
    pub about: &'static str,
    pub(super) maker: Maker,
}

/// Each is given how many items are wanted. What a rule then bars is drawn in the usual way.
#[derive(Clone, Copy)]
pub(super) enum Maker {
    Numbers(fn(&mut Dice, Range, usize) -> Vec<i128>),
    /// From the places of letters in the alphabet, of which there are at least two.
    Letters(fn(&mut Dice, usize) -> Vec<usize>),
    /// Different edges that join the vertices 1 to this, those that are needed for that first.
    Edges(fn(&mut Dice, i128, usize) -> Vec<Edge>),
    /// Likewise, but an edge may come again the other way round.
    Arcs(fn(&mut Dice, i128, usize) -> Vec<Edge>),
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    ends: [i128; 2],
    /// Its share of the greatest weight, from 0 to 1.
    weight: f64,
}

impl Classic {
    /// Whether an input has anything that it could make.
    pub fn suits(&self, model: &Model) -> bool {
        let tokens = (0..model.slots.len()).filter(|&it| model.is_token(it));
        let mut values = tokens.filter(|&it| model.slots[it].choices.is_none());
        match self.maker {
            Maker::Numbers(_) => values.any(|it| is_a_value(model, it) && !is_an_end(model, it)),
            Maker::Letters(_) => {
                values.any(|it| model.word(it).is_some_and(|it| it.letters.len() > 1))
            }
            Maker::Arcs(_)
                if model
                    .properties
                    .iter()
                    .any(|it| it.kind.is_of_graph() && it.kind.bars_loops()) =>
            {
                false
            }
            Maker::Edges(_) | Maker::Arcs(_) => {
                (1..model.scopes.len()).any(|it| ends(model, it, &model.ranges).is_some())
            }
        }
    }
}

fn is_a_value(model: &Model, slot: usize) -> bool {
    let own = &model.slots[slot];
    matches!(own.kind, SlotKind::Number { .. })
        && own.sizing_depth.is_none()
        && own.choices.is_none()
}

fn is_an_end(model: &Model, slot: usize) -> bool {
    model.properties.iter().any(|it| it.kind.is_of_graph() && it.columns[0].contains(&slot))
}

/// The columns of a list that are the ends of edges: by a property, or else by a size that bounds both.
fn ends(model: &Model, list: usize, ranges: &[Range]) -> Option<[usize; 2]> {
    let scope = &model.scopes[list];
    let mut graphs =
        scope.properties.iter().map(|&it| &model.properties[it]).filter(|it| it.kind.is_of_graph());
    if let Some(graph) = graphs.next() {
        return graph.columns[0][..].try_into().ok();
    }
    let is_an_id = |slot: usize| {
        let is_size = |it: &usize| model.slots[*it].sizing_depth.is_some();
        model.rules.iter().map(Rule::slots).any(|it| it.contains(&slot) && it.iter().any(is_size))
    };
    match scope.steps[..] {
        [Step::Token(u), Step::Token(v), ..] if is_an_id(u) && is_an_id(v) => {
            (ranges[u].size().abs_diff(ranges[v].size()) <= 1).then_some([u, v])
        }
        _ => None,
    }
}

/// Heavy edges between vertices with near numbers, which leave the graph's shape as it is.
fn fill(edges: &mut Vec<Edge>, vertices: i128, length: usize) {
    let key = |[u, v]: [i128; 2]| [u.min(v), u.max(v)];
    let taken = HashSet::from_iter(edges.iter().map(|it| key(it.ends)));
    let pairs = (1..vertices).flat_map(|gap| (1..=vertices - gap).map(move |it| [it, it + gap]));
    let more = pairs.filter(|it| !taken.contains(it)).take(length.saturating_sub(edges.len()));
    edges.extend(more.map(|ends| Edge { ends, weight: 1.0 }));
    edges.truncate(length);
}

impl Drawer<'_> {
    fn maker(&self, slot: usize) -> Option<Maker> {
        self.style
            .classic
            .filter(|_| self.habits[slot].is_classic && !self.is_retrying)
            .map(|it| it.maker)
    }

    /// Within the mean that a bound on their sum leaves to each.
    pub(super) fn affordable(&self, slot: usize, range: Range, length: usize) -> Range {
        let sums =
            self.model.totals.iter().filter(|it| it.fold == Fold::Sum && it.terms.contains(&slot));
        let mean = sums.map(|it| self.ranges[it.slot].high / length as i128).min();
        mean.map_or(range, |it| Range::new(range.low, range.clamp(it)))
    }

    pub(super) fn classic_numbers(
        &mut self,
        slot: usize,
        range: Range,
        length: usize,
    ) -> Option<Vec<i128>> {
        let Maker::Numbers(make) = self.maker(slot)? else { return None };
        let range = self.affordable(slot, range, length);
        let is_free = is_a_value(self.model, slot) && range.size() > 2;
        let values = is_free.then(|| make(&mut self.dice, range, length))?;
        Some(values.into_iter().map(|it| range.clamp(it)).collect())
            .filter(|it: &Vec<_>| it.len() == length)
    }

    pub(super) fn classic_letters(
        &mut self,
        slot: usize,
        letters: &[u8],
        length: usize,
    ) -> Option<Vec<u8>> {
        let Maker::Letters(make) = self.maker(slot).filter(|_| letters.len() > 1)? else {
            return None;
        };
        Some(make(&mut self.dice, length).into_iter().map(|it| letters[it]).collect())
    }

    /// The ends' slots and their rows. Any later column of numbers is taken for the weights.
    pub(super) fn classic_edges(
        &mut self,
        list: usize,
        length: usize,
    ) -> Option<([usize; 2], Vec<i128>, Remedy)> {
        let slots = ends(self.model, list, &self.ranges)?;
        let (Maker::Edges(make) | Maker::Arcs(make)) = self.maker(slots[0])? else { return None };
        let ids = self.ranges[slots[0]].hull(self.ranges[slots[1]]);
        let vertices = Some(ids.size().min(length as i128 + 1)).filter(|&it| it > 3)?;
        let mut edges = make(&mut self.dice, vertices, length);
        fill(&mut edges, vertices, length);
        (edges.len() == length).then_some(())?;
        // Joining sets is slowest in one order or the other, and a search by a queue in neither.
        match self.dice.below(3) {
            0 => edges.reverse(),
            1 => self.dice.shuffle(&mut edges),
            _ => {}
        }
        for step in &self.model.scopes[list].steps {
            if let &Step::Token(slot) = step
                && !slots.contains(&slot)
                && is_a_value(self.model, slot)
            {
                let range = self.affordable(slot, self.ranges[slot], length);
                let range = range.meet(Range::at_least(range.clamp(0)));
                let weight =
                    |it: &Edge| range.low + (it.weight * (range.size() - 1) as f64) as i128;
                self.wishes[slot] = edges.iter().rev().map(weight).collect();
            }
        }
        let cells = edges.iter().flat_map(|it| it.ends).map(|end| end - 1 + ids.low);
        Some((slots, cells.collect(), Remedy::TurnRound))
    }
}

/// The ways of being large that differ for a spec.
pub fn sizes(model: &Model) -> Vec<Sizes> {
    let is_shared =
        |it: &Total| it.terms.iter().any(|&term| model.slots[term].sizing_depth > Some(0));
    let size_of = |it: usize| model.word(it).map_or(it, |word| word.length);
    let tokens = (0..model.slots.len()).filter(|&it| model.is_token(it));
    let free_sizes = tokens.filter(|&it| model.slots[size_of(it)].sizing_depth.is_some());
    let mut all = vec![Sizes::Most];
    all.extend((free_sizes.count() > 1).then_some(Sizes::Uneven));
    all.extend(model.totals.iter().any(is_shared).then_some(Sizes::LongThenShort));
    all
}
