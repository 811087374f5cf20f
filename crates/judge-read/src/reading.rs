//! From a page and its samples to a spec, and to what is not sure about that.

use crate::draft::{Draft, letters_seen};
use crate::layout::{self, Layout};
use crate::page::{Page, Section};
use crate::rules::{self, Said};
use crate::sentences::{self, Sentence};
use anyhow::{Context, Result, ensure};
use judge_spec::Spec;
use judge_spec::properties::{distinct, simple};
use judge_spec::syntax::{Claim, Form, Formula, Relation};
use std::sync::Arc;

/// The layout is sought in the samples up to this size in all. Rules have to hold in every one.
const MOST_WALKED_BYTES: usize = 16 << 10;
/// Real statements have a tenth of this.
const MOST_SENTENCES: usize = 1500;

pub struct Reading {
    pub spec: Arc<Spec>,
    /// What seems to bind the input, and was not understood.
    pub unread: Vec<String>,
    /// What the statement does not say, and was taken from elsewhere.
    pub notes: Vec<String>,
    /// Only what the statement itself says. `None` if even the layout is not sure.
    stated: Option<Spec>,
    /// The same spec, held to the least values that the samples have where no bound is stated.
    within_samples: Option<Spec>,
}

/// A graph with no loops and no edge twice is drawn far better as a simple one.
fn with_simple_graphs(draft: &mut Draft) {
    let ends = |claim: &Claim| match claim.as_property()? {
        (kind, [Formula { form: Form::Call(function, ends), .. }, _])
            if *kind == distinct::PROPERTY && function == "min" =>
        {
            Some(ends.clone())
        }
        _ => None,
    };
    let Some((place, ends)) =
        draft.claims.iter().enumerate().find_map(|(at, it)| Some((at, ends(it)?)))
    else {
        return;
    };
    let bars_loops = draft.claims.iter().any(|it| {
        let Claim::Chain(lists, relations) = it else { return false };
        let all = judge_spec::syntax::comparisons(lists, relations);
        all.iter().any(|it| {
            matches!(it.relation, Relation::Differs | Relation::Below)
                && ends.contains(it.left)
                && ends.contains(it.right)
        })
    });
    let size =
        draft.layout.columns.iter().find(|it| it.name.eq_ignore_ascii_case("n") && !it.is_list());
    if let Some(size) = size.filter(|_| bars_loops)
        && draft.take(&[simple::PROPERTY.of(&[&Formula::name(&size.name), &ends[0], &ends[1]])])
    {
        draft.claims.remove(place);
    }
}

/// Puts each word's own letters in the place of all. Returns those that are stated, and those assumed.
fn settle_letters(draft: &mut Draft, said: &Said, sentences: &[Sentence]) -> [Vec<Claim>; 2] {
    let (mut stated, mut assumed) = (Vec::new(), Vec::new());
    for column in draft.layout.columns.iter().filter(|it| it.is_word()) {
        let name = Formula::name(&column.name);
        let is_own = |it: &Claim| matches!(it, Claim::Letters(names, _) | Claim::OneOf(names, _) if names.contains(&name));
        let Some(any_letter) = draft.claims.iter().position(is_own) else { continue };
        if draft.claims.iter().filter(|it| is_own(it)).count() > 1 {
            draft.claims.remove(any_letter);
            continue;
        }
        let letters = Draft::stated_letters(column, &said.alphabets, |it| {
            sentences[it].section == Section::Story
        });
        let own = if letters.is_some() { &mut stated } else { &mut assumed };
        let seen = Some(letters_seen(column)).filter(|it| !it.is_empty());
        let claim = Claim::Letters(
            vec![name],
            letters.or(seen).map_or((b'a'..=b'z').collect(), Vec::from_iter),
        );
        if draft.take(std::slice::from_ref(&claim)) {
            draft.claims.swap_remove(any_letter);
            own.push(claim);
        }
    }
    [stated, assumed]
}

fn quoted<'a>(claims: impl IntoIterator<Item = &'a Claim>) -> String {
    Vec::from_iter(claims.into_iter().map(|it| format!("`{it}`"))).join(", ")
}

fn layout_of(page: &Page, sentences: &[Sentence], samples: &[&str]) -> Result<Layout> {
    ensure!(page.has(Section::Input), "it has no section on the input");
    let mut smallest = samples.to_vec();
    smallest.sort_by_key(|it| it.len());
    let mut bytes = 0;
    smallest.retain(|it| {
        let is_first = bytes == 0;
        bytes += it.len();
        is_first || bytes <= MOST_WALKED_BYTES
    });
    let has_formulas = page.paragraphs.iter().any(|it| it.has_lines)
        || sentences.iter().any(|it| it.text.contains(['‹', '⟦']));
    let lack = match has_formulas {
        true => "what it says of the input does not fit the samples",
        false => "it has no formula; if copying lost them, save the page instead",
    };
    let mut layout = layout::find(page, sentences, &smallest).context(lack)?;
    rules::find_words(&mut layout, sentences);
    Ok(layout)
}

impl Page {
    /// `own_rules` are the user's. A bound among them takes the place of one that would be assumed.
    pub fn read(&self, samples: &[&str], own_rules: Option<&str>) -> Result<Reading> {
        let mut sentences =
            sentences::of(self, |section, text| section != Section::Samples || text.contains('%'));
        ensure!(sentences.len() <= MOST_SENTENCES, "it is too long for a statement");
        let layout = layout_of(self, &sentences, samples)?;
        rules::spell_out_lengths(&layout, &mut sentences);
        let mut said = rules::read(&layout, &sentences);
        let draft = Draft::new(&layout, samples, Draft::kinds(&layout, &said.rules));
        let mut draft =
            draft.context("a sample has a value that no spec can hold, or another layout")?;
        for column in &layout.columns {
            let length = Formula::call("len", &[&Formula::name(&column.name)]);
            draft.take(&Vec::from_iter(
                column.letters.iter().map(|it| length.is(Relation::Equals, it)),
            ));
        }
        let unruled = draft.claims.len();
        said.unread.extend(draft.take_rules(&said.rules));
        let has_formulas = said.unread.iter().any(|&it| sentences[it].text.contains('⟦'));
        ensure!(
            draft.claims.len() > unruled || !has_formulas || samples.is_empty(),
            "none of its rules holds in the samples"
        );
        with_simple_graphs(&mut draft);
        let stated_rules = draft.claims.clone();
        let [stated_letters, mut unstated] = settle_letters(&mut draft, &said, &sentences);
        let stated =
            draft.spec_of(&[stated_rules, stated_letters].concat()).filter(|_| !layout.is_unsure);
        unstated.extend(draft.take_a_tree());

        let own_claims =
            own_rules.map(|it| Spec::parse_rules("--where", it)).transpose()?.unwrap_or_default();
        let mut bounds = draft.close_gaps(&said);
        let is_replaced = |claim: &Claim| own_claims.iter().any(|own| claim.is_replaced_by(own));
        let is_assumed =
            |claim: &Claim| unstated.contains(claim) || bounds.iter().any(|it| it.claim == *claim);
        draft.claims.retain(|it| !is_replaced(it) || !is_assumed(it));
        bounds.retain(|it| !is_replaced(&it.claim));
        unstated.retain(|it| !is_replaced(it));
        if let Some((rules, read)) = own_rules.zip(draft.spec()) {
            // This shows a mistake in the user's own text.
            read.with_rules("--where", rules)?;
        }
        draft.claims.extend(own_claims);

        let mut unread = Vec::from_iter(said.unread.iter().map(|&it| sentences[it].shown()));
        unread.dedup();
        unread.extend(
            layout
                .is_unsure
                .then(|| "some of the layout, which the samples stand in for".to_string()),
        );
        unread
            .extend(samples.is_empty().then(|| "the layout, which no sample confirms".to_string()));
        // Where a top is missing, so may be a tie to another name.
        if bounds.iter().any(|it| it.is_a_top || samples.is_empty()) {
            let source = if samples.is_empty() {
                "with no sample to show them, these stand in"
            } else {
                "these come from the samples"
            };
            unread.push(format!(
                "some bounds; {source}: {}",
                quoted(bounds.iter().map(|it| &it.claim))
            ));
        } else {
            unstated.extend(bounds.iter().map(|it| it.claim.clone()));
        }
        let mut notes =
            Vec::from_iter(self.raised.iter().map(|(flat, power)| {
                format!("copying flattens powers, so {flat} is read as {power}")
            }));
        notes.extend(
            (!unstated.is_empty()).then(|| {
                format!("not stated, but assumed from the samples: {}", quoted(&unstated))
            }),
        );

        let seen = Vec::from_iter(bounds.into_iter().filter_map(|it| it.seen));
        let within_samples = (!seen.is_empty())
            .then(|| draft.spec_of(&[&draft.claims[..], &seen].concat()))
            .flatten();
        let spec = Spec::of_tree("the statement's spec", draft.statements(&draft.claims))?.into();
        Ok(Reading { spec, unread, notes, stated, within_samples })
    }
}

impl Reading {
    /// The spec, with a comment for each thing that is not sure.
    pub fn text(&self) -> String {
        let notes = self.notes.iter().map(|it| format!("# note: {it}\n"));
        let unread = self.unread.iter().map(|it| format!("# unread: {it}\n"));
        self.spec.text().to_string() + &String::from_iter(notes.chain(unread))
    }

    /// False if the layout owes more to the samples than to the statement.
    pub fn has_sure_layout(&self) -> bool {
        self.stated.is_some()
    }

    /// Why an input is invalid by the statement's own words, with nothing assumed.
    pub fn objection(&self, input: Vec<u8>) -> Option<String> {
        let stated = self.stated.as_ref()?;
        stated.check(&stated.tidy(input)).err().map(|it| it.to_string())
    }

    /// Why an input that the spec admits may still be invalid.
    pub fn doubt(&self, input: &[u8]) -> Option<String> {
        if !self.unread.is_empty() {
            return Some(format!(
                "this part of the statement was not read: {}",
                self.unread.join(" ")
            ));
        }
        let invalid = self.within_samples.as_ref()?.check(input).err()?;
        Some(format!(
            "{} here, which is less than in any sample, and no bound is stated",
            invalid.what
        ))
    }
}
