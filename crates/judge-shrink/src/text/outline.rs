//! What a spec says of one input: where its lists lie, what counts them, and which numbers name
//! their items.

use super::document::Place;
use judge_spec::expr::{Expr, Linear};
use judge_spec::model::{Model, ScopeKind, SlotKind, Test};
use judge_spec::{Observer, Spec};

pub enum Rounds {
    /// The line on which each starts, and then the end.
    Lines(Vec<usize>),
    /// In one line, from this token on.
    Tokens(Place),
    Letters(Place),
}

pub struct List {
    pub rounds: Rounds,
    pub len: usize,
    /// The count that its length follows, by number, and how.
    pub count: Option<(usize, Linear)>,
}

/// A token that gives lengths, or bounds ids.
pub struct Count {
    pub slot: usize,
    pub place: Place,
    pub value: i128,
    pub lists: Vec<usize>,
    pub ids: Vec<Id>,
}

#[derive(Clone, Copy)]
pub struct Id {
    pub slot: usize,
    pub place: Place,
    /// The value that names the first item.
    pub first: i64,
    /// The innermost list around it, and its round there, unless that list holds the count too.
    pub round: Option<(usize, usize)>,
}

/// The tokens of one name.
#[derive(Clone, Default)]
pub struct Column {
    pub places: Vec<Place>,
    pub is_word: bool,
    pub is_size: bool,
}

#[derive(Default)]
pub struct Outline {
    pub lists: Vec<List>,
    pub counts: Vec<Count>,
    pub columns: Vec<Column>,
}

struct Builder<'a> {
    model: &'a Model,
    outline: Outline,
    place: Place,
    /// For each slot: the sizes that bound it, each with its first id, and what its length follows.
    bounds: Vec<Vec<(usize, i64)>>,
    lengths: Vec<Option<Linear>>,
    /// For each slot that is a size, its latest count.
    latest: Vec<Option<usize>>,
    /// The lists being read, each with its scope.
    open: Vec<(usize, usize)>,
}

/// Each slot that a chain of rules puts above this one, and by how much it may be passed.
fn above(model: &Model, slot: usize) -> Vec<(usize, i128)> {
    let (mut found, mut next) = (vec![(slot, 0)], 0);
    while let Some(&(own, slack)) = found.get(next) {
        for rule in &model.rules {
            let [Some(a), Some(b)] =
                rule.sides.each_ref().map(|side| side.linear().filter(|it| it.factor == 1))
            else {
                continue;
            };
            let is_order = matches!(rule.test, Test::AtMost | Test::Equals);
            let ways = [(a, b, is_order), (b, a, rule.test == Test::Equals)];
            for (lower, upper, _) in
                ways.into_iter().filter(|(lower, _, holds)| *holds && lower.slot == own)
            {
                let slack = slack + upper.offset - lower.offset;
                match found.iter_mut().find(|it| it.0 == upper.slot) {
                    Some(known) => known.1 = known.1.min(slack),
                    None => found.push((upper.slot, slack)),
                }
            }
        }
        // A place in a list is at most its length.
        let list = model.scopes.iter().find(|scope| scope.index == own);
        found.extend(
            list.map(|it| (it.length, slack)).filter(|new| found.iter().all(|it| it.0 != new.0)),
        );
        next += 1;
    }
    found.split_off(1)
}

impl Outline {
    /// `None` if the input does not have the spec's layout.
    pub fn of(spec: &Spec, input: &[u8]) -> Option<Outline> {
        let model = spec.model();
        let is_size =
            |slot: usize| model.slots[slot].sizing_depth.is_some() && model.is_token(slot);
        let bounds = |slot: usize| {
            let is_id = matches!(model.slots[slot].kind, SlotKind::Number { .. })
                && model.slots[slot].scale == 0
                && model.slots[slot].sizing_depth <= Some(0);
            let sizes = above(model, slot)
                .into_iter()
                .filter(|&(size, slack)| is_id && is_size(size) && (-2..=1).contains(&slack));
            sizes
                .map(|(size, slack)| (size, i64::from(slack >= 0 || model.ranges[slot].low > 0)))
                .collect()
        };
        let length = |slot: usize| {
            let own = Expr::Slot(model.word(slot)?.length);
            let mut equalities = model
                .rules
                .iter()
                .filter(|rule| rule.test == Test::Equals && rule.sides.contains(&own));
            equalities.find_map(|rule| rule.sides.iter().find(|side| **side != own)?.linear())
        };
        let slots = 0..model.slots.len();
        let column = |slot: usize| Column {
            places: Vec::new(),
            is_word: model.word(slot).is_some(),
            is_size: model.slots[slot].sizing_depth > Some(0),
        };
        let mut builder = Builder {
            model,
            outline: Outline { columns: slots.clone().map(column).collect(), ..Outline::default() },
            place: (0, 0),
            bounds: slots.clone().map(bounds).collect(),
            lengths: slots.map(length).collect(),
            latest: vec![None; model.slots.len()],
            open: Vec::new(),
        };
        spec.follow(input, &mut builder).ok()?;
        builder.outline.columns.retain(|column| !column.places.is_empty());
        Some(builder.outline)
    }
}

impl Builder<'_> {
    fn add_list(&mut self, rounds: Rounds, len: usize, length: Option<Linear>) -> usize {
        let (id, count) = (
            self.outline.lists.len(),
            length.filter(|it| it.factor > 0).and_then(|it| Some((self.latest[it.slot]?, it))),
        );
        count.iter().for_each(|&(count, _)| self.outline.counts[count].lists.push(id));
        self.outline.lists.push(List { rounds, len, count });
        id
    }

    fn mark_line(&mut self, list: usize) {
        if let Rounds::Lines(starts) = &mut self.outline.lists[list].rounds {
            starts.push(self.place.0);
        }
    }
}

impl Observer for Builder<'_> {
    fn token(&mut self, slot: usize, text: &[u8], value: i128) {
        let (place, own) = (self.place, &self.model.slots[slot]);
        // An empty word is no token of the text, and a line with spaces is several.
        self.place.1 += if self.model.word(slot).is_some() {
            judge_base::text::tokens(text).count()
        } else {
            1
        };
        if self.place.1 != place.1 + 1 {
            return;
        }
        self.outline.columns[slot].places.push(place);
        for &(size, first) in &self.bounds[slot] {
            let inner = self.open.last().filter(|(scope, _)| {
                *scope != self.model.list_around(self.model.slots[size].scope)
            });
            let round = inner.map(|&(_, list)| (list, self.outline.lists[list].len - 1));
            self.latest[size].iter().for_each(|&count| {
                self.outline.counts[count].ids.push(Id { slot, place, first, round })
            });
        }
        if self.model.word(slot).is_some() {
            self.add_list(Rounds::Letters(place), text.len(), self.lengths[slot]);
        } else if own.sizing_depth.is_some() {
            self.latest[slot] = Some(self.outline.counts.len());
            self.outline.counts.push(Count {
                slot,
                place,
                value,
                lists: Vec::new(),
                ids: Vec::new(),
            });
        }
    }

    fn fixed_token(&mut self) {
        self.place.1 += 1;
    }

    fn line_end(&mut self) {
        self.place = (self.place.0 + 1, 0);
    }

    fn list_start(&mut self, id: usize) {
        let scope = &self.model.scopes[id];
        let rounds = if scope.kind == ScopeKind::Row {
            Rounds::Tokens(self.place)
        } else {
            Rounds::Lines(Vec::new())
        };
        let list = self.add_list(rounds, 0, scope.count.as_ref().and_then(Expr::linear));
        self.open.push((id, list));
    }

    fn round_start(&mut self, scope: usize) {
        if let Some(&(_, list)) = self.open.last().filter(|it| it.0 == scope) {
            self.outline.lists[list].len += 1;
            self.mark_line(list);
        }
    }

    fn list_end(&mut self, _: usize) {
        if let Some((_, list)) = self.open.pop() {
            self.mark_line(list);
        }
    }
}
