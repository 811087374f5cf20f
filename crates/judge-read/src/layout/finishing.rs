//! A layout once it is chosen: its columns with the samples' values, and its lines as a spec has them.

use super::walk::{self, Gaps, Walk};
use super::*;
use judge_spec::syntax::{self, Span, Statement, unplaced};
use std::collections::BTreeMap;

pub struct Layout {
    elements: Vec<Element>,
    /// The places of the elements that an empty line comes before.
    blanks: Vec<usize>,
    pub columns: Vec<Column>,
    /// The numbers that the statement gives its kinds of query.
    pub marks: Vec<i128>,
    /// Whether it owes more to the samples than to the statement.
    pub is_unsure: bool,
}

/// A sample that has one after every line was copied badly, and says nothing.
fn blanks(elements: &[Element], gaps: &BTreeMap<(usize, bool), Gaps>) -> Vec<usize> {
    if gaps.iter().all(|(&(place, _), it)| place == 0 || it.without == 0) && gaps.len() > 1 {
        return Vec::new();
    }
    let place_of_blank = |place: usize| {
        let [first, later] =
            [false, true].map(|it| gaps.get(&(place, it)).copied().unwrap_or_default());
        let opens = place > 0 && matches!(elements[place - 1], Element::Open(_));
        match (first.with > 0 && first.without == 0, later.with, later.without) {
            (true, _, 0) => Some(place),
            (true, 0, _) if opens => Some(place - 1),
            _ => None,
        }
    };
    (0..elements.len()).filter_map(place_of_blank).collect()
}

impl Column {
    pub fn is_word(&self) -> bool {
        matches!(self.mention.kind, Kind::Word | Kind::Text)
    }

    /// The length of the innermost list that it lies in.
    pub fn count(&self) -> Option<&Formula> {
        self.row.as_ref().or(self.repeats.last().map(|it| &it.count))
    }

    /// Whether it has several values in one test.
    pub fn is_list(&self) -> bool {
        self.row.is_some() || self.repeats.iter().any(|it| !it.is_of_tests)
    }
}

impl Layout {
    pub(super) fn new(
        elements: Vec<Element>,
        samples: &[&str],
        marks: Vec<i128>,
        is_unsure: bool,
    ) -> Layout {
        let (mut all, mut gaps) = (Vec::<Column>::new(), BTreeMap::<_, Gaps>::new());
        for (line, element) in elements.iter().enumerate() {
            for column in columns(std::slice::from_ref(element)) {
                all.extend(
                    all.iter()
                        .all(|it| it.name != column.name)
                        .then(|| Column { line, ..column.clone() }),
                );
            }
        }
        for sample in samples {
            let lines = walk::lines(sample);
            let mut walk = Walk::new(&lines, true);
            walk.through(&elements);
            all.iter_mut()
                .for_each(|it| it.tokens.extend(walk.tokens.remove(&it.name).unwrap_or_default()));
            for (line, own) in walk.gaps {
                let known = gaps.entry(line).or_default();
                (known.with, known.without) = (known.with + own.with, known.without + own.without);
            }
        }
        let has_leading_zero = |token: &str| matches!(token.as_bytes(), [b'0', b'0'..=b'9', ..]);
        for column in &mut all {
            let has_words =
                column.tokens.iter().any(|it| !walk::is_number(it) || has_leading_zero(it));
            let are_digits_apart = column.row.is_some() && column.mention.is_spelt && !has_words;
            if are_digits_apart {
                column.mention.kind = Kind::Number;
            } else if has_words && !column.is_word() {
                column.mention.kind = Kind::Word;
            }
            if column.mention.stem.is_empty() {
                column.mention.stem = column.name.clone();
            }
        }
        Layout { blanks: blanks(&elements, &gaps), elements, columns: all, marks, is_unsure }
    }

    /// A repeat's round is named if a length has that name, or if it `is_in_a_rule`.
    pub fn statements(&self, is_in_a_rule: &dyn Fn(&str) -> bool) -> Vec<(Statement, Span)> {
        let counts =
            self.columns.iter().flat_map(|it| it.repeats.iter().map(|it| &it.count).chain(&it.row));
        let counted = Vec::from_iter(counts.flat_map(Formula::names));
        self.block(&self.elements, 0, &|name| is_in_a_rule(name) || counted.contains(&name))
    }

    fn block(
        &self,
        mut elements: &[Element],
        mut place: usize,
        is_used: &dyn Fn(&str) -> bool,
    ) -> Vec<(Statement, Span)> {
        let item = |item: &Item| match item {
            Item::Fixed(text) => syntax::Item::Fixed(text.clone()),
            Item::Column(column) if column.row.is_some() => {
                syntax::Item::List(column.name.clone(), column.row.clone())
            }
            Item::Column(column) => syntax::Item::Name(column.name.clone()),
        };
        let mut all = Vec::new();
        while let Some(element) = elements.split_off_first() {
            all.extend(self.blanks.contains(&place).then(Statement::blank));
            place += 1;
            match element {
                Element::Line(kinds) => all.push(Statement::Line(
                    kinds.iter().map(|it| unplaced(it.iter().map(item))).collect(),
                )),
                Element::Open(Repeat { count, round, .. }) => {
                    let (body, rest) = body_and_rest(elements);
                    let round = is_used(round).then(|| round.clone());
                    all.push(Statement::Repeat {
                        count: Some(count.clone()),
                        round,
                        body: self.block(body, place, is_used),
                    });
                    (elements, place) = (rest.unwrap_or_default(), place + body.len() + 1);
                }
                Element::Close => {}
            }
        }
        unplaced(all)
    }
}
