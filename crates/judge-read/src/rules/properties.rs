//! Stock phrases, such as "a permutation" and "the graph is connected".

use super::Clause;
use super::subjects::{Bindings, Subject, instance};
use crate::phrases::{self, Found};
use judge_spec::properties::distinct;
use judge_spec::syntax::{Claim, Formula, Relation};

/// Values of one line differ from each other. Those of a list, or of `rows`, differ among themselves.
fn all_different(subjects: &[Subject], are_rows: bool) -> Option<Vec<Claim>> {
    let formulas = Vec::from_iter(subjects.iter().map(|it| &it.formula));
    let is_side_by_side = |it: &Subject| {
        it.column.row.is_none()
            && (!it.column.is_list() || it.column.line == subjects[0].column.line)
    };
    match subjects {
        [_, _, ..] if are_rows && subjects.iter().all(|it| it.column.is_list()) => {
            Some(vec![distinct::PROPERTY.of(&formulas)])
        }
        [_, _, ..] if !are_rows && subjects.iter().all(is_side_by_side) => {
            let pairs = (0..formulas.len()).flat_map(|later| (0..later).map(move |it| (it, later)));
            Some(pairs.map(|(a, b)| formulas[a].is(Relation::Differs, formulas[b])).collect())
        }
        [only] if only.column.is_list() => Some(vec![distinct::PROPERTY.of(&formulas)]),
        _ => None,
    }
}

impl Clause<'_> {
    fn distinct(&self, found: &Found, are_rows: bool) -> Option<Vec<Claim>> {
        let named = self.named_subjects(found, "any");
        let is_tuple =
            self.names.iter().any(|it| self.sentence.text[it.range.clone()].starts_with("‹("));
        if let Some(claims) = named.and_then(|it| all_different(&it, are_rows || is_tuple)) {
            return Some(claims);
        }
        let mut subjects = self.unnamed_subjects(found.range.start, "any");
        let is_of_one_line =
            found.part("next").is_some() || subjects.iter().any(|it| it.column.is_list());
        let all_lists = self.layout.columns.iter().filter(|it| it.is_list());
        if !is_of_one_line && all_lists.clone().count() == 1 {
            subjects = all_lists.map(Subject::whole).collect();
        }
        if subjects.iter().any(|it| it.column.is_list()) {
            subjects.retain(|it| it.column.is_list());
        }
        if subjects.iter().any(|it| it.column.row.is_some()) {
            subjects.retain(|it| it.column.row.is_some());
        }
        // Only a line that is described as "two different integers" shows which of its values differ.
        let is_a_pair_of_words =
            self.layout.columns.len() == 2 && subjects.iter().all(|it| it.column.is_word());
        let is_clear = subjects.len() == 1
            || is_a_pair_of_words
            || (are_rows && subjects.len() == 2)
            || found.part("next").is_some();
        all_different(&subjects, are_rows).filter(|_| is_clear)
    }

    /// The ways in which it may be meant. `None` if it is about nothing that the input has.
    fn property(&self, found: &Found) -> Option<Vec<Vec<Claim>>> {
        let (kind, meanings) = found.meaning.split_once(": ").unwrap_or((found.meaning, ""));
        let arguments = self.arguments(found)?;
        let with =
            |meaning: &str, more: &Bindings| instance(meaning, &[&arguments[..], more].concat());
        let ways = match kind {
            "distinct" | "distinct rows" => vec![self.distinct(found, kind == "distinct rows")?],
            "edges" => {
                let (undirected, directed) =
                    meanings.split_once(" / ").unwrap_or((meanings, meanings));
                self.graphs()
                    .iter()
                    .map(|it| with(if self.is_directed { directed } else { undirected }, it))
                    .collect()
            }
            "alike words" => {
                let words = Some(self.subjects(found, "words")).filter(|it| it.len() > 1);
                let words = words.unwrap_or_else(|| {
                    self.layout
                        .columns
                        .iter()
                        .filter(|it| it.is_word())
                        .map(Subject::whole)
                        .collect()
                });
                let length = |it: &Subject| Formula::call("len", &[&it.formula]);
                vec![
                    words
                        .windows(2)
                        .map(|it| length(&it[1]).is(Relation::Equals, &length(&it[0])))
                        .collect(),
                ]
            }
            _ => {
                let subjects = self.subjects(found, kind);
                let way = |meaning| {
                    Vec::from_iter(
                        subjects
                            .iter()
                            .flat_map(|it| with(meaning, &vec![("it", it.formula.clone())])),
                    )
                };
                meanings.split(" | ").map(way).collect()
            }
        };
        Some(ways).filter(|ways: &Vec<Vec<Claim>>| ways.first().is_some_and(|it| !it.is_empty()))
    }

    pub(super) fn read_properties(&mut self) {
        for found in phrases::find("sign", &self.left) {
            self.fallbacks.extend(self.property(&found).into_iter().flatten().flatten());
        }
        for found in phrases::find("property", &self.left) {
            if let Some(ways) = self.property(&found) {
                self.add(ways);
                self.take_all_but_names(&found);
            }
        }
    }
}
