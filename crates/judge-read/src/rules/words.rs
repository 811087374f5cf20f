//! What the sentences tell of words, before any rule is read.

use crate::layout::{Column, Kind, Layout};
use crate::page::Section;
use crate::phrases::{self, Found, regex};
use crate::sentences::Sentence;
use regex_lite::{Captures, Regex};

/// The spec's names for the names that a phrase has.
fn names(layout: &Layout, sentence: &Sentence, found: &Found) -> Vec<String> {
    let terms =
        regex!("‹([^›]*)›").captures_iter(&sentence.text[found.part("names").unwrap_or(0..0)]);
    let formulas = Vec::from_iter(terms.filter_map(|it| layout.terms(&it[1])).flatten());
    let references = formulas
        .iter()
        .flat_map(|it| it.names())
        .flat_map(|it| layout.references(it, sentence.paragraph));
    references.map(|it| it.column.name.clone()).collect()
}

fn is_about_the_input(sentence: &&Sentence) -> bool {
    matches!(sentence.section, Section::Input | Section::Constraints)
}

/// A value that looks like a number is a word if some sentence calls it one.
pub fn find_words(layout: &mut Layout, sentences: &[Sentence]) {
    for sentence in sentences.iter().filter(is_about_the_input) {
        for found in phrases::find("is a word", &sentence.text) {
            let counts = layout
                .columns
                .iter()
                .flat_map(|it| it.repeats.iter().map(|it| &it.count).chain(&it.row));
            let counts = Vec::from_iter(counts.flat_map(|it| it.names()));
            let mut own = names(layout, sentence, &found);
            own.retain(|it| !counts.contains(&it.as_str()));
            let is_row_of_numbers =
                |it: &Column| it.row.is_some() && it.mention.kind == Kind::Number;
            for column in layout.columns.iter_mut().filter(|it| own.contains(&it.name)) {
                if !column.is_word() && !is_row_of_numbers(column) {
                    column.mention.kind = Kind::Word;
                }
            }
        }
    }
}

/// After "a string of length n", where the input has no `n`, formulas get `|s|` in its place.
pub fn spell_out_lengths(layout: &Layout, sentences: &mut [Sentence]) {
    let words = Vec::from_iter(layout.columns.iter().filter(|it| it.is_word()));
    let mut lengths = Vec::new();
    for (number, sentence) in sentences.iter().enumerate().filter(|it| is_about_the_input(&it.1)) {
        for found in phrases::find("name of a length", &sentence.text) {
            let name = phrases::amount(&sentence.text[found.part("x").unwrap_or(0..0)]);
            let named = names(layout, sentence, &found);
            let latest = words.iter().rfind(|it| it.start <= (number, found.range.start));
            let word = words.iter().find(|it| named.contains(&it.name)).or(latest);
            let is_free =
                !layout.is_stem(&name.to_lowercase()) && !layout.is_stem(&name.to_uppercase());
            lengths.extend(
                word.filter(|_| is_free).map(|it| (name, format!("|{}|", it.mention.stem))),
            );
        }
    }
    for (name, length) in lengths {
        let outside_subscripts =
            Regex::new(&format!(r"(_\{{[^}}]*\}})|\b{name}\b")).expect("it is a letter");
        let spelt =
            |it: &Captures| it.get(1).map_or(length.clone(), |kept| kept.as_str().to_string());
        let in_formula = |it: &Captures| outside_subscripts.replace_all(&it[0], spelt).into_owned();
        for sentence in &mut *sentences {
            sentence.text =
                regex!("⟦[^⟧]*⟧|‹[^›]*›").replace_all(&sentence.text, in_formula).into_owned();
        }
    }
}
