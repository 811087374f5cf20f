//! The letters that words may have, and the spellings that they may be.

use super::Clause;
use crate::phrases::{self, Found, regex};
use judge_spec::syntax::{Claim, Form, Formula};
use std::collections::BTreeSet;

/// The letters that one sentence gives a word.
pub struct Alphabet {
    pub name: String,
    pub letters: BTreeSet<u8>,
    pub sentence: usize,
    /// Otherwise the sentence may tell only what one letter stands for.
    pub is_whole: bool,
}

impl Clause<'_> {
    /// Single letters in quotes, or as formulas that name nothing. Dots or "to" between two span a range.
    fn listed_letters(&mut self) -> BTreeSet<u8> {
        let (text, mut letters) = (self.left.clone(), BTreeSet::new());
        let counts = phrases::find("count", &self.sentence.text);
        let mut last = None::<(u8, usize)>;
        for found in regex!(r"«.»|‹(?:[!-~]|…)(?:, ?(?:[!-~]|…))*›").find_iter(&text) {
            let is_name = |it: &super::subjects::Names| it.range.contains(&found.start());
            // A formula that is one letter is most often a name, unless a word of the samples has it.
            let is_seen = |letter: &str| {
                self.layout.columns.iter().flat_map(|it| &it.tokens).any(|it| it.contains(letter))
            };
            let own = regex!("^‹([A-Za-z])›$").captures(found.as_str());
            let is_no_letter = own.is_some_and(|it| {
                ["i", "j"].contains(&&it[1]) || !(is_seen(&it[1]) || "azAZ".contains(&it[1]))
            });
            if is_no_letter
                || self.names.iter().any(is_name)
                || counts.iter().any(|it| it.range.start == found.start())
            {
                continue;
            }
            let inner = &found.as_str()[3 - usize::from(found.as_str().starts_with('«'))..];
            let items = if found.as_str().starts_with('«') {
                vec![inner]
            } else {
                inner.split(',').map(str::trim).collect()
            };
            let mut spans =
                last.is_some_and(|(_, end)| phrases::has("through", &text[end..found.start()]));
            for letter in items.into_iter().filter_map(|it| it.chars().next()) {
                if letter.is_ascii() {
                    let is_alike = |from: u8| from >> 5 == letter as u8 >> 5;
                    let from =
                        last.filter(|it| spans && is_alike(it.0)).map_or(letter as u8, |it| it.0);
                    letters.extend(from..=letter as u8);
                    last = Some((letter as u8, found.end()));
                }
                spans = letter == '…';
            }
            last = last.map(|it| (it.0, if spans { found.start() } else { it.1 }));
            phrases::blank(&mut self.left, &found.range());
        }
        letters
    }

    /// As in "S is `Yes` or `No`".
    fn read_spellings(&mut self) {
        for found in phrases::find("spellings", &self.left) {
            let words = Vec::from_iter(
                regex!("«([^» ]+)»")
                    .captures_iter(&self.sentence.text[found.range.clone()])
                    .map(|it| it[1].to_string()),
            );
            let subjects = self.subjects(&found, "words");
            if words.iter().any(|it| it.len() > 1) && !subjects.is_empty() {
                let words = words.into_iter().map(|it| Formula::from(Form::Word(it)));
                self.add(vec![vec![Claim::OneOf(
                    subjects.into_iter().map(|it| it.formula).collect(),
                    words.collect(),
                )]]);
                self.take_all_but_names(&found);
            }
        }
    }

    pub(super) fn read_letters(&mut self, classes: &[Found]) {
        if !self.layout.columns.iter().any(|it| it.is_word()) {
            return;
        }
        self.read_spellings();

        let whole = phrases::find("made of", &self.sentence.text);
        let anywhere = phrases::find("any text", &self.left);
        let Some(about) = classes.first().or(whole.first()).or(anywhere.first()) else { return };
        let mut subjects = self.subjects(about, "words");
        // What is said of an earlier line is not about a word that is still to come.
        subjects.retain(|it| {
            !self.is_in_input() || it.column.start.0 <= self.number || !classes.is_empty()
        });
        let listed = self.listed_letters();
        let spans = classes.iter().flat_map(|it| it.meaning.as_bytes().chunks(2));
        let of_classes = BTreeSet::from_iter(spans.flat_map(|it| it[0]..=it[1]));
        // As in "the capital letters L and R".
        let is_narrowed = listed.len() > 1 && listed.is_subset(&of_classes);
        let letters = if is_narrowed { listed } else { &listed | &of_classes };
        classes.iter().for_each(|it| self.take_all_but_names(it));
        let is_whole = !classes.is_empty() || !whole.is_empty();
        for subject in subjects.iter().filter(|_| !letters.is_empty()) {
            let (name, letters) = (subject.column.name.clone(), letters.clone());
            self.alphabets.push(Alphabet { name, letters, sentence: self.number, is_whole });
        }
    }
}
