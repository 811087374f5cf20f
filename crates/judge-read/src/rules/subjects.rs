//! What a phrase is about, and the rule that its meaning then gives.

use super::Clause;
use crate::layout::{Column, Layout};
use crate::phrases::{self, Found, regex};
use crate::variable;
use judge_spec::Spec;
use judge_spec::syntax::{Claim, Form, Formula};
use std::ops::Range;

#[derive(Clone)]
pub struct Subject<'a> {
    pub formula: Formula,
    pub column: &'a Column,
}

/// Names that a sentence lists together, as in "a, b and c".
pub struct Names<'a> {
    pub range: Range<usize>,
    pub subjects: Vec<Subject<'a>>,
}

/// The names of a meaning, such as `it`, each with what it stands for.
pub type Bindings = Vec<(&'static str, Formula)>;

pub fn substituted(mut formula: Formula, bindings: &Bindings) -> Formula {
    formula.rewrite(&mut |part| {
        if let Some((_, value)) = bindings.iter().find(|it| *part == Formula::name(it.0)) {
            *part = value.clone();
        }
    });
    variable::plus(&formula, 0)
}

/// A meaning is written as a spec's rules are.
pub fn instance(meaning: &str, bindings: &Bindings) -> Vec<Claim> {
    let mut claims =
        Spec::parse_rules("a meaning", meaning).unwrap_or_else(|error| panic!("{error}"));
    claims
        .iter_mut()
        .flat_map(Claim::formulas_mut)
        .for_each(|it| *it = substituted(it.clone(), bindings));
    claims
}

/// By the word that a meaning starts with.
pub fn is_of_kind(column: &Column, kind: &str) -> bool {
    match kind {
        "words" => column.is_word(),
        "numbers" => !column.is_word(),
        "lists" => !column.is_word() && column.is_list(),
        _ => true,
    }
}

impl<'a> Subject<'a> {
    pub fn whole(column: &'a Column) -> Subject<'a> {
        Subject { formula: Formula::name(&column.name), column }
    }
}

impl<'a> Clause<'a> {
    fn subjects_of(&self, term: &str) -> Option<Vec<Subject<'a>>> {
        let mut all = Vec::new();
        let term = regex!(r"^\((.*,.*)\)$").replace(term, "$1");
        for formula in self.layout.terms(&term)? {
            let references =
                self.layout.references(formula.names().first()?, self.sentence.paragraph);
            match self.translator().formulas(&formula) {
                Some(formulas) => all.extend(
                    formulas
                        .into_iter()
                        .zip(references)
                        .map(|(formula, it)| Subject { formula, column: it.column }),
                ),
                None => all.extend(
                    references
                        .iter()
                        .filter(|it| it.is_letter())
                        .map(|it| Subject::whole(it.column)),
                ),
            }
        }
        Some(all).filter(|all| !all.is_empty())
    }

    /// Those that count something, as in "n integers", are left out.
    pub(super) fn find_names(&self) -> Vec<Names<'a>> {
        let text = phrases::without("count", &self.left);
        let mut all = Vec::<Names>::new();
        for term in regex!("‹([^›]*)›").find_iter(&text) {
            let Some(subjects) = self.subjects_of(term.as_str().trim_matches(['‹', '›']))
            else {
                continue;
            };
            match all.last_mut().filter(|it| phrases::has("and", &text[it.range.end..term.start()]))
            {
                Some(names) => {
                    names.range.end = term.end();
                    names.subjects.extend(subjects);
                }
                None => all.push(Names { range: term.range(), subjects }),
            }
        }
        all
    }

    /// The names of this kind that a phrase has, or else those nearest to it, if the sentence has any.
    pub(super) fn named_subjects(&self, found: &Found, kind: &str) -> Option<Vec<Subject<'a>>> {
        let arguments = ["x", "low", "high"].map(|it| found.part(it).unwrap_or(0..0));
        let is_free = |it: &&Names| {
            self.left[it.range.clone()].starts_with('‹')
                && !arguments.iter().any(|own| own.contains(&it.range.start))
        };
        let of_kind = |it: &Names<'a>| {
            Vec::from_iter(it.subjects.iter().filter(|it| is_of_kind(it.column, kind)).cloned())
        };
        let names =
            Vec::from_iter(self.names.iter().filter(is_free).filter(|it| !of_kind(it).is_empty()));
        let first_after = names.partition_point(|it| it.range.start < found.range.end);
        let (before, after) = (&names[..first_after], names.get(first_after));
        let inside = before.iter().find(|it| it.range.end > found.range.start);
        match found.part("next") {
            Some(_) => inside.or(after.filter(|it| {
                phrases::has(
                    "link",
                    &format!("·{}", &self.sentence.text[found.range.end..it.range.start]),
                )
            })),
            None => inside.or(before.last()).or(after),
        }
        .map(|it| of_kind(it))
    }

    /// The columns of this kind in the line that is being described, or else in all the input.
    pub(super) fn unnamed_subjects(&self, at: usize, kind: &str) -> Vec<Subject<'a>> {
        let all = Vec::from_iter(self.layout.columns.iter().filter(|it| is_of_kind(it, kind)));
        let is_begun = |it: &&Column| {
            it.start <= (self.number, at)
                && self.paragraph_start <= it.start.0
                && self.is_in_input()
        };
        let latest = self.layout.columns.iter().filter(is_begun).map(|it| it.start).max();
        let own = Vec::from_iter(all.iter().copied().filter(|it| Some(it.start) == latest));
        let is_about_all =
            own.is_empty() || (kind == "words" && phrases::has("all words", &self.sentence.text));
        if is_about_all { all } else { own }.into_iter().map(Subject::whole).collect()
    }

    pub(super) fn subjects(&self, found: &Found, kind: &str) -> Vec<Subject<'a>> {
        self.named_subjects(found, kind)
            .unwrap_or_else(|| self.unnamed_subjects(found.range.start, kind))
    }

    /// The numbers and the letters that a phrase has. `None` if one cannot be read.
    pub(super) fn arguments(&self, found: &Found) -> Option<Bindings> {
        let mut all = Vec::new();
        for name in ["x", "low", "high"] {
            if let Some(part) = found.part(name) {
                all.push((
                    name,
                    self.translator().term(&phrases::amount(&self.sentence.text[part]))?,
                ));
            }
        }
        let code = found
            .part("code")
            .map(|it| self.sentence.text[it].trim_matches(['«', '»']).to_string());
        all.extend(code.map(|it| ("code", Form::Word(it).into())));
        Some(all)
    }

    /// What `n`, `u` and `v` of a graph may be, the likeliest first.
    pub(super) fn graphs(&self) -> Vec<Bindings> {
        let Layout { columns, .. } = self.layout;
        let mut sizes = Vec::from_iter(columns.iter().filter(|it| !it.is_word() && !it.is_list()));
        sizes.sort_by_key(|it| !it.name.eq_ignore_ascii_case("n"));
        let is_end = |it: &Column| !it.is_word() && it.row.is_none() && it.is_list();
        let mut pairs = Vec::from_iter(
            columns
                .windows(2)
                .filter(|it| is_end(&it[0]) && is_end(&it[1]) && it[0].line == it[1].line),
        );
        let is_named = |it: &Column| {
            self.names.iter().flat_map(|it| &it.subjects).any(|own| own.column.name == it.name)
        };
        pairs.sort_by_key(|it| !it.iter().all(is_named));
        let graph = |pair: &[Column]| {
            let starts_at_zero = pair.iter().flat_map(|it| &it.tokens).any(|it| it == "0");
            let [u, v] =
                [0, 1].map(|it| Formula::name(&pair[it].name).linear(1, starts_at_zero.into()));
            Some(vec![
                ("n", Formula::name(&sizes.first()?.name)),
                ("u", u),
                ("v", v),
                ("shift", Formula::whole(starts_at_zero.into())),
            ])
        };
        let by_parents = |column: &Column| {
            let size = sizes
                .iter()
                .map(|it| Formula::name(&it.name))
                .find(|it| column.count() == Some(&it.linear(1, -1)))?;
            let parent = Formula::name(&column.name);
            Some(vec![
                ("shift", Formula::whole(0)),
                ("n", size),
                ("v", Formula::call("index", &[&parent]).linear(1, 1)),
                ("u", parent),
            ])
        };
        let parents =
            columns.iter().filter(|it| !it.is_word() && pairs.is_empty()).filter_map(by_parents);
        pairs.iter().copied().take(3).filter_map(graph).chain(parents).collect()
    }
}
