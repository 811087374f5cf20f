//! What a statement leaves unsaid: bounds that it lacks come from its weaker words, or from the samples.

use crate::draft::Draft;
use crate::layout::{Column, Layout};
use crate::rules::Said;
use crate::variable;
use judge_spec::properties::tree;
use judge_spec::syntax::{Claim, Comparison, Formula, Relation, comparisons};

/// With no word and no sample to go by, a value or a length is taken to go up to this.
const BLIND_TOP: i128 = 100;

/// A bound that the statement does not give.
pub struct Assumed {
    pub claim: Claim,
    /// Whether it is an upper bound that nothing but the samples speaks for.
    pub is_a_top: bool,
    /// The bound that the samples themselves reach, where the first goes further.
    pub seen: Option<Claim>,
}

fn links(claim: &Claim) -> Vec<Comparison<'_>> {
    match claim {
        Claim::Chain(lists, relations) => comparisons(lists, relations),
        Claim::Either(all) => all.iter().flat_map(links).collect(),
        _ => Vec::new(),
    }
}

/// What these claims hold a formula to, from above or from below.
fn ends<'a>(
    claims: impl Iterator<Item = &'a Claim>,
    subject: &Formula,
    is_upper: bool,
) -> Vec<Formula> {
    let end = |it: Comparison| {
        let (lower, upper, is_strict) = match it.relation {
            Relation::Equals if (it.left == subject) != is_upper => (it.right, it.left, false),
            Relation::Equals => (it.left, it.right, false),
            relation => relation.as_order(it.left, it.right)?,
        };
        let (own, end, inwards) = if is_upper { (lower, upper, -1) } else { (upper, lower, 1) };
        (own == subject).then(|| end.linear(1, inwards * i128::from(is_strict)))
    };
    let mut all = Vec::from_iter(claims.flat_map(links).filter_map(end));
    all.dedup();
    all
}

fn bound(subject: &Formula, is_upper: bool, end: &Formula) -> Claim {
    if is_upper { subject.is(Relation::AtMost, end) } else { end.is(Relation::AtMost, subject) }
}

/// The least and the greatest value or length in the samples, rounded outwards.
fn seen(column: &Column) -> Option<[i128; 2]> {
    let ends = |token: &String| match column.is_word() {
        true => Some([token.len() as i128; 2]),
        false => token
            .parse()
            .ok()
            .map(|it| [it; 2])
            .or(token.parse::<f64>().ok().map(|it| [it.floor() as i128, it.ceil() as i128])),
    };
    column.tokens.iter().filter_map(ends).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

impl Draft<'_> {
    /// A count cannot be below 0, but that it may be 0 has to be said.
    fn lacks(&self, column: &Column, subject: &Formula, is_upper: bool) -> bool {
        let Some(spec) = self.spec() else { return false };
        let model = spec.model();
        let mut slots = (0..model.slots.len())
            .filter(|&it| model.slots[it].name == column.name && model.is_token(it));
        let is_named = |it: &Claim| {
            matches!(it, Claim::OneOf(..) | Claim::Property(..))
                && it.formulas().iter().any(|it| it.names().contains(&column.name.as_str()))
        };
        let is_stated = || {
            !ends(self.claims.iter(), subject, false).is_empty() || self.claims.iter().any(is_named)
        };
        let may_be_empty =
            |slot: usize| model.slots[slot].sizing_depth > Some(0) && model.ranges[slot].low == 0;
        slots.any(|it| {
            model.open_ends(it)[usize::from(is_upper)]
                || (!is_upper && may_be_empty(it) && !is_stated())
        })
    }

    /// By the widest of the bounds that hold under some condition, or in some subtask.
    fn take_widest(&mut self, subject: &Formula, is_upper: bool, fallbacks: &[Claim]) -> bool {
        let conditional =
            ends(self.claims.iter().filter(|it| matches!(it, Claim::Either(_))), subject, is_upper);
        let partial = ends(fallbacks.iter(), subject, is_upper);
        let constant = |it: &Formula| variable::value(it, &|_| None);
        let constants = partial.iter().filter(|it| constant(it).is_some());
        let widest =
            constants.max_by_key(|it| constant(it).map(|it| if is_upper { it } else { -it }));
        let by_name = partial.iter().find(|it| !it.names().is_empty());
        let together = match &conditional[..] {
            [] | [_] => conditional.first().cloned(),
            all => Some(Formula::call(if is_upper { "max" } else { "min" }, &Vec::from_iter(all))),
        };
        let taken = Vec::from_iter(together.iter().chain(by_name).chain(widest).cloned());
        taken.iter().filter(|end| self.take(&[bound(subject, is_upper, end)])).count() > 0
    }

    /// Takes an earlier value for the length of a word, or for the top of a list, if the samples allow.
    fn size_that_bounds(&mut self, column: &Column, subject: &Formula) -> Option<Claim> {
        let relation = if column.is_word() { Relation::Equals } else { Relation::AtMost };
        let earlier = self.layout.columns.iter().take_while(|it| it.name != column.name);
        // The number of tests bounds nothing.
        let counts_tests = |name: &str| {
            column.repeats.iter().any(|it| it.is_of_tests && it.count == Formula::name(name))
        };
        let sizes = earlier
            .filter(|it| !counts_tests(&it.name))
            .filter(|it| !it.is_word() && !it.is_list() && (column.is_word() || column.is_list()));
        let mut claims = sizes
            .filter(|_| !column.tokens.is_empty())
            .map(|it| subject.is(relation, &Formula::name(&it.name)));
        claims.find(|it| self.take(std::slice::from_ref(it)))
    }

    /// A number with no bound may be the kind of a query, or have the range of an earlier one of its name.
    fn take_likeness(&mut self, column: &Column) -> Option<Claim> {
        let (name, Layout { columns, marks, .. }) = (Formula::name(&column.name), self.layout);
        let opens_a_row = column.is_list()
            && columns.iter().find(|it| it.line == column.line)?.name == column.name;
        let kind =
            Claim::OneOf(vec![name.clone()], marks.iter().map(|&it| Formula::whole(it)).collect());
        let namesake = columns
            .iter()
            .find(|it| it.mention.stem == column.mention.stem && it.line < column.line);
        let range = namesake.and_then(|it| self.spec()?.limits().remove(&it.name));
        let alike = range.map(|it| {
            Claim::Chain(
                [Formula::whole(it.low), name, Formula::whole(it.high)].map(|it| vec![it]).into(),
                vec![Relation::AtMost; 2],
            )
        });
        let mut claims =
            (opens_a_row && !marks.is_empty()).then_some(kind).into_iter().chain(alike);
        claims.find(|it| self.take(std::slice::from_ref(it)))
    }

    /// One pair fewer than a size is a tree if it is one in the samples, whatever the story calls it.
    pub fn take_a_tree(&mut self) -> Option<Claim> {
        let columns = &self.layout.columns;
        let tree_of = |pair: &[Column]| {
            let count = pair[0]
                .repeats
                .last()
                .map(|it| &it.count)
                .filter(|_| pair[0].line == pair[1].line)?;
            let size = columns
                .iter()
                .map(|it| Formula::name(&it.name))
                .find(|it| it.linear(1, -1) == *count)?;
            let [u, v] = [0, 1].map(|it| Formula::name(&pair[it].name));
            (pair[0].tokens.len() > 2).then(|| tree::PROPERTY.of(&[&size, &u, &v]))
        };
        let is_a_tree = |it: &Claim| it.as_property().is_some_and(|it| *it.0 == tree::PROPERTY);
        let claim =
            columns.windows(2).find_map(tree_of).filter(|_| !self.claims.iter().any(is_a_tree))?;
        self.take(std::slice::from_ref(&claim)).then_some(claim)
    }

    /// Returns the bounds that had to be assumed.
    pub fn close_gaps(&mut self, Said { fallbacks, numberings, .. }: &Said) -> Vec<Assumed> {
        let mut assumed = Vec::new();
        let is_closed = self.spec().is_some_and(|spec| {
            let model = spec.model();
            (0..model.slots.len()).all(|it| {
                model.open_ends(it) == [false; 2]
                    && (!model.is_token(it)
                        || model.slots[it].sizing_depth.is_none()
                        || model.ranges[it].low > 0)
            })
        });
        for column in self.layout.columns.iter().filter(|_| !is_closed) {
            let name = Formula::name(&column.name);
            if !column.is_word()
                && self.lacks(column, &name, true)
                && ends(fallbacks.iter(), &name, true).is_empty()
            {
                assumed.extend(self.take_likeness(column).map(|claim| Assumed {
                    claim,
                    is_a_top: false,
                    seen: None,
                }));
            }
            let subject = if column.is_word() { Formula::call("len", &[&name]) } else { name };
            for is_upper in [false, true] {
                if self.lacks(column, &subject, is_upper) {
                    self.take_widest(&subject, is_upper, fallbacks);
                }
                if !self.lacks(column, &subject, is_upper) {
                    continue;
                }
                let by_size = is_upper.then(|| self.size_that_bounds(column, &subject)).flatten();
                let is_numbered =
                    |it: &Claim| it.as_comparison().is_some_and(|it| numberings.contains(it.2));
                let is_a_top = !column.is_word() && !by_size.as_ref().is_some_and(is_numbered);
                assumed.extend(by_size.map(|claim| Assumed { claim, is_a_top, seen: None }));
                if is_upper && !self.lacks(column, &subject, is_upper) {
                    continue;
                }
                let [low, high] = seen(column).unwrap_or([1, BLIND_TOP]);
                let (seen, end) = if is_upper { (high, high) } else { (low, low.min(1)) };
                let claim = bound(&subject, is_upper, &Formula::whole(end));
                if self.take(std::slice::from_ref(&claim)) {
                    let seen =
                        (seen != end).then(|| bound(&subject, is_upper, &Formula::whole(seen)));
                    // A word that is always one letter needs no more said.
                    let is_a_letter = column.is_word() && high == 1;
                    assumed.extend((!is_a_letter).then_some(Assumed {
                        claim,
                        is_a_top: is_upper,
                        seen,
                    }));
                }
            }
        }
        assumed
    }
}
