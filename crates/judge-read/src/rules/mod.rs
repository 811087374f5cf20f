//! The rules that each sentence gives, and whether anything that binds the input is left of it.

mod bounds;
mod formulas;
mod letters;
mod properties;
mod references;
mod subjects;
mod translation;
mod words;

pub use letters::Alphabet;
pub use words::{find_words, spell_out_lengths};

use self::subjects::Names;
use self::translation::Translator;
use crate::layout::Layout;
use crate::page::Section;
use crate::phrases::{self, Found, regex};
use crate::sentences::Sentence;
use judge_spec::syntax::{Claim, Formula};
use std::collections::BTreeSet;

/// How far a sentence binds.
#[derive(Clone, Copy, PartialEq)]
pub enum Force {
    /// It is about the input, so what is not understood of it has to be shown.
    Binding,
    /// It tells the story. Its stock phrases count if the samples agree.
    Hint,
    /// It holds for some subtask, so it only gives a bound that is missing.
    Partial,
}

/// One thing that a sentence says.
pub struct Rule {
    /// The first that the samples keep is meant.
    pub ways: Vec<Vec<Claim>>,
    pub sentence: usize,
    pub force: Force,
}

#[derive(Default)]
pub struct Said {
    pub rules: Vec<Rule>,
    pub alphabets: Vec<Alphabet>,
    /// Bounds for the names that get none otherwise.
    pub fallbacks: Vec<Claim>,
    /// The sizes that things are numbered up to.
    pub numberings: Vec<Formula>,
    /// Sentences, by number.
    pub unread: BTreeSet<usize>,
}

/// A sentence while it is read.
struct Clause<'a> {
    layout: &'a Layout,
    sentence: &'a Sentence,
    number: usize,
    /// The number of its paragraph's first sentence.
    paragraph_start: usize,
    /// Its text, less what has been understood.
    left: String,
    names: Vec<Names<'a>>,
    /// The columns that some formula of the statement is about.
    ruled: &'a BTreeSet<String>,
    is_directed: bool,
    /// Whether every word of it has to be understood, as in a list of constraints.
    is_strict: bool,
    has_conditions: bool,
    /// The cases that its conditions leave out. `None` if they cannot be read.
    escapes: Option<Vec<Claim>>,
    has_failed: bool,
    rules: Vec<Vec<Vec<Claim>>>,
    alphabets: Vec<Alphabet>,
    fallbacks: Vec<Claim>,
}

impl<'a> Clause<'a> {
    fn translator(&self) -> Translator<'a> {
        Translator { layout: self.layout, paragraph: self.sentence.paragraph, ranges: &[] }
    }

    fn is_in_input(&self) -> bool {
        self.sentence.section == Section::Input
    }

    /// With no way at all, something was not understood.
    fn add(&mut self, mut ways: Vec<Vec<Claim>>) {
        let Some(escapes) = self.escapes.as_ref().filter(|_| !ways.is_empty()) else {
            self.has_failed = true;
            return;
        };
        for claim in ways.iter_mut().flatten().filter(|_| !escapes.is_empty()) {
            *claim = Claim::Either([&escapes[..], std::slice::from_ref(claim)].concat());
        }
        self.rules.push(ways);
    }

    /// Its names may be the subject of another phrase too.
    fn take_all_but_names(&mut self, found: &Found) {
        phrases::blank(&mut self.left, &found.range);
        if let Some(names) = found.part("names") {
            self.left.replace_range(names.clone(), &self.sentence.text[names]);
        }
    }

    fn read(&mut self) {
        self.names = self.find_names();
        // A phrase on a length may take these in, as "10 lowercase letters" does.
        let classes = phrases::find("class", &self.left);
        self.read_formulas();
        self.read_bounds();
        self.read_properties();
        self.read_letters(&classes);
    }

    fn is_understood(&self) -> bool {
        let mut left = self.left.clone();
        self.names.iter().for_each(|it| phrases::blank(&mut left, &it.range));
        let has_no_consequence = self.has_conditions && self.rules.is_empty();
        let is_rest_idle = match self.is_strict {
            true => {
                !has_no_consequence
                    && !phrases::without("filler", &left).contains(char::is_alphanumeric)
            }
            false => {
                !phrases::has("binding", &phrases::without("explanation", &left))
                    && !self.has_bare_promise(&left)
            }
        };
        let is_existential = self.is_strict && phrases::has("exists", &left);
        !self.has_failed && is_rest_idle && !is_existential && !phrases::has("opaque", &left)
    }

    /// Whether it guarantees something, and words of substance are left of that.
    fn has_bare_promise(&self, left: &str) -> bool {
        let promise = phrases::find("promise", left).into_iter().next();
        promise.is_some_and(|it| {
            phrases::without("filler", &left[it.range.end..]).contains(char::is_alphanumeric)
        })
    }
}

/// `None` for a sentence that says nothing of the input.
fn force(sentence: &Sentence, in_paragraph_before: Option<Force>) -> Option<Force> {
    let Sentence { text, section, .. } = sentence;
    let is_for_all = phrases::has("all data", text);
    let only_goes_on = in_paragraph_before
        .filter(|_| text.contains('⟦') && !phrases::has("explains a sample", text));
    match section {
        Section::Output | Section::Samples if is_for_all && text.contains('⟦') => {
            Some(Force::Binding)
        }
        Section::Output if phrases::has("promise", text) => Some(Force::Binding),
        Section::Output | Section::Samples => None,
        _ if !is_for_all && phrases::has("some data", text) => Some(Force::Partial),
        // A heading such as "for 20 points:" goes on in the formulas after it.
        Section::Input if only_goes_on == Some(Force::Partial) && text.starts_with('⟦') => {
            only_goes_on
        }
        Section::Input => Some(Force::Binding),
        _ if is_for_all => Some(Force::Binding),
        Section::Constraints => Some(only_goes_on.unwrap_or(Force::Binding)),
        Section::Subtasks => Some(Force::Partial),
        Section::Notes => {
            only_goes_on.or(phrases::has("limits follow", text).then_some(Force::Binding))
        }
        Section::Story if phrases::has("promise", text) && !phrases::has("idle promise", text) => {
            Some(Force::Binding)
        }
        Section::Story => {
            (phrases::has("given", text) || text.contains("(⟦")).then_some(Force::Hint)
        }
    }
}

pub fn read(layout: &Layout, sentences: &[Sentence]) -> Said {
    let formulas = sentences
        .iter()
        .filter(|it| it.section != Section::Story)
        .flat_map(|it| regex!("⟦[^⟧]*⟧").find_iter(&it.text));
    let stems = BTreeSet::from_iter(
        formulas
            .flat_map(|it| regex!(r"_\{[^}]*\}|[A-Za-z]+").find_iter(it.as_str()))
            .map(|it| it.as_str()),
    );
    let ruled = &layout
        .columns
        .iter()
        .filter(|it| stems.contains(it.mention.stem.as_str()))
        .map(|it| it.name.clone())
        .collect();
    let is_said = |group| sentences.iter().any(|it| phrases::has(group, &it.text));
    let is_directed = is_said("directed") && !is_said("undirected");
    let (mut said, mut last) = (Said::default(), None::<(Section, Option<Force>)>);
    for (number, sentence) in sentences.iter().enumerate() {
        let force = force(sentence, last.filter(|it| it.0 == sentence.section).and_then(|it| it.1));
        last = Some((sentence.section, force));
        let sizes =
            phrases::find("numbering", &sentence.text).into_iter().filter_map(|it| it.part("x"));
        said.numberings.extend(sizes.map(|it| Formula::name(&sentence.text[it])));
        let Some(force) = force else { continue };
        let mut clause = Clause {
            layout,
            sentence,
            number,
            paragraph_start: sentences.partition_point(|it| it.paragraph < sentence.paragraph),
            left: phrases::without("harmless", &sentence.text),
            names: Vec::new(),
            ruled,
            is_directed,
            is_strict: sentence.section == Section::Constraints,
            has_conditions: false,
            escapes: Some(Vec::new()),
            has_failed: false,
            rules: Vec::new(),
            alphabets: Vec::new(),
            fallbacks: Vec::new(),
        };
        clause.read();
        // What only has to hold somewhere is no rule for every value.
        let is_existential = phrases::has("exists", &clause.left);
        said.unread.extend((force == Force::Binding && !clause.is_understood()).then_some(number));
        said.fallbacks.extend(clause.fallbacks);
        said.alphabets.extend(clause.alphabets.into_iter().filter(|_| force != Force::Partial));
        for ways in clause.rules.into_iter().filter(|_| !is_existential) {
            let is_stock = ways[0].iter().any(|it| matches!(it, Claim::Property(..)));
            match force {
                Force::Binding => said.rules.push(Rule { ways, sentence: number, force }),
                Force::Hint if is_stock => said.rules.push(Rule { ways, sentence: number, force }),
                Force::Hint | Force::Partial => {
                    said.fallbacks.extend(ways.into_iter().take(1).flatten())
                }
            }
        }
    }
    said
}
