//! The plan of an input that is told in words.
//!
//! Phrases such as "the second line" and "the next n lines" part the text into descriptions. In each,
//! the names come in the order of the input, and a phrase such as "n integers" tells what they are.

use super::mentions::{self, is_usual_place};
use super::{Description, Kind, Mention, Part, Rows, Step, Subscript};
use crate::page::Section;
use crate::phrases::{self, Found, regex};
use crate::sentences::Sentence;
use crate::variable::Variable;

/// What a sentence does that starts with "then", and names no line.
#[derive(Clone, Copy, PartialEq)]
pub enum Then {
    StartsALine,
    GoesOn,
}

/// A phrase such as "two integers", until it has its names.
struct Announced {
    count: Option<String>,
    kind: Kind,
    is_spelt: bool,
}

#[derive(Default)]
struct Collector {
    description: Description,
    announced: Option<Announced>,
    /// How many names that has had.
    named: usize,
    /// The names in its rules, for the values that get none otherwise.
    ruled: Vec<Variable>,
    /// Those of the earlier descriptions.
    earlier: Vec<Mention>,
}

impl Announced {
    fn number(&self) -> Option<usize> {
        self.count.as_ref()?.parse().ok()
    }

    fn as_list(&self) -> Option<String> {
        self.count.clone().filter(|_| self.is_spelt || self.number().is_none_or(|it| it > 8))
    }
}

impl Collector {
    fn mentions(&mut self) -> impl Iterator<Item = &mut Mention> {
        self.description
            .parts
            .iter_mut()
            .filter_map(|it| if let Part::Value(it) = it { Some(it) } else { None })
    }

    fn announce(&mut self, found: &Found, text: &str) {
        let count = found.part("count").map(|it| phrases::amount(&text[it]));
        let kind = if found.meaning == "number" { Kind::Number } else { Kind::Word };
        let is_spelt = found.meaning == "letter" && count.as_ref().is_some_and(|it| it != "1");
        let follows_a_word = self.announced.as_ref().is_some_and(|it| it.kind == Kind::Word);
        let is_first = self.description.parts.is_empty() && self.announced.is_none();
        // The letters of a word are no further value, and a noun with no count may only explain.
        if (found.meaning == "letter" && follows_a_word)
            || (count.is_none() && !is_first && self.named == 0)
        {
            return;
        }
        self.end_announcement();
        self.announced = Some(Announced { count, kind, is_spelt })
            .filter(|it| it.count.is_some() || is_first || kind == Kind::Word);
        self.named =
            usize::from(!is_first && self.announced.as_ref().is_some_and(|it| it.count.is_none()));
    }

    /// What was announced and never named is still there.
    fn end_announcement(&mut self) {
        let Some(announced) = self.announced.take() else { return };
        let list = announced.as_list();
        let expected = if list.is_some() { 1 } else { announced.number().unwrap_or(1) };
        if announced.count.is_some() {
            *self.description.width.get_or_insert(0) += if self.named == 1 { 1 } else { expected };
        }
        let unnamed =
            Mention { kind: announced.kind, is_spelt: announced.is_spelt, ..Mention::default() };
        let unnamed = Mention { lengths: list.into_iter().collect(), ..unnamed };
        let missing = if self.named == 0 { expected } else { 0 };
        self.description.parts.extend(vec![Part::Value(unnamed); missing]);
    }

    fn name(&mut self, formula: &str) {
        let has_rows = self.description.rows != Rows::One;
        let is_place = |number, text: &str| {
            is_usual_place(number, text) || (has_rows && ["k", "t"].contains(&text))
        };
        let Some(mut parts) =
            mentions::tokens(formula).and_then(|it| mentions::parts(&it, &is_place))
        else {
            return;
        };
        // A word is often named before its own line, as in "n, the length of s".
        let wants_a_word =
            self.named == 0 && self.announced.as_ref().is_some_and(|it| it.kind == Kind::Word);
        let earlier = self.earlier.iter().filter(|it| !wants_a_word || it.kind != Kind::Any);
        let is_known = |own: &Mention| {
            own.subscripts.is_empty() && earlier.clone().any(|it| it.stem == own.stem)
        };
        parts.retain(|it| matches!(it, Part::Value(it) if !is_known(it)));
        let is_alone = parts.len() == 1;
        // In "k + 1 integers p, b_1, …, b_k", the count is that of no one list.
        let has_a_list =
            parts.iter().any(|it| matches!(it, Part::Value(it) if !it.lengths.is_empty()));
        if let Some(announced) =
            self.announced.as_mut().filter(|_| has_a_list && !is_alone && self.named == 0)
        {
            announced.count = Some(parts.len().to_string());
        }
        for part in parts {
            let Part::Value(mut mention) = part else { continue };
            if let Some(announced) = &self.announced {
                let is_own = self.named < announced.number().unwrap_or(1);
                let is_a_list = mention.has_place()
                    && (announced.number() != Some(2) || !is_alone || !mention.lengths.is_empty());
                let length = announced
                    .as_list()
                    .or(announced.count.clone().filter(|it| is_a_list && is_alone && it != "1"));
                if is_own || !mention.lengths.is_empty() {
                    mention.kind = announced.kind;
                    mention.is_spelt |= announced.is_spelt;
                    mention
                        .lengths
                        .extend(length.filter(|_| is_alone || !mention.lengths.is_empty()));
                }
                self.named += 1;
            }
            // A list is often named as a whole too, as in "the array a".
            let is_same = |known: &&mut Mention| {
                let is_labelled = |it: &Mention| !it.has_place() && !it.subscripts.is_empty();
                let is_single = is_labelled(known)
                    || (known.kind == Kind::Number
                        && known.lengths.is_empty()
                        && known.subscripts.is_empty());
                known.stem == mention.stem
                    && (known.subscripts == mention.subscripts
                        || !(is_single && is_labelled(&mention)))
            };
            let is_list = !mention.lengths.is_empty();
            let known = self.mentions().find(is_same);
            match known {
                Some(known) if is_list && (known.lengths.is_empty() || mention.first.is_some()) => {
                    *known = mention
                }
                Some(_) => {}
                None => self.description.parts.push(Part::Value(mention)),
            }
            drop_unnamed_twin(&mut self.description.parts);
        }
    }

    fn read(&mut self, text: &str) {
        let text = phrases::without("no value", text);
        let nouns = phrases::find("value", &text);
        let formulas = regex!("‹([^›]*)›|⟦([^⟧]*)⟧").captures_iter(&text);
        let mut nouns_left = nouns.iter().peekable();
        for formula in formulas {
            let start = formula.get(0).map_or(0, |it| it.start());
            while let Some(noun) = nouns_left.next_if(|it| it.range.start <= start) {
                self.announce(noun, &text);
            }
            match (formula.get(1), formula.get(2)) {
                _ if nouns.iter().any(|it| it.range.contains(&start)) => {}
                (Some(names), _) => self.name(names.as_str()),
                (_, Some(rule)) if rule.as_str().contains('…') && self.named == 0 => {
                    self.name(rule.as_str())
                }
                _ => {
                    let names = regex!(r"\b[A-Za-z]{1,2}(?:_\{[^}]*\}|\b)").find_iter(&formula[0]);
                    self.ruled.extend(names.map(|it| Variable::parse(it.as_str())));
                }
            }
        }
        nouns_left.for_each(|noun| self.announce(noun, &text));
    }

    fn finish(mut self) -> Description {
        self.end_announcement();
        let mut taken = Vec::from_iter(self.earlier.iter().map(|it| it.stem.clone()));
        taken.extend(self.mentions().map(|it| it.stem.clone()));
        let ruled = std::mem::take(&mut self.ruled);
        for mention in self.mentions().filter(|it| it.stem.is_empty()) {
            if let Some(variable) =
                ruled.iter().find(|it| !taken.contains(&it.stem) && !is_usual_place(0, &it.stem))
            {
                let Mention { stem, subscripts, .. } = Mention::of(variable, is_usual_place);
                taken.push(stem.clone());
                (mention.stem, mention.subscripts) = (stem, subscripts);
            }
        }
        self.description
    }
}

/// A list may be announced first and named in the next sentence.
fn drop_unnamed_twin(parts: &mut Vec<Part>) {
    if let [.., Part::Value(unnamed), Part::Value(named)] = &mut parts[..]
        && unnamed.stem.is_empty()
        && !unnamed.lengths.is_empty()
        && named.subscripts.contains(&Subscript::Place)
    {
        named.lengths.append(&mut unnamed.lengths);
        (named.kind, named.is_spelt) = (unnamed.kind, unnamed.is_spelt);
        parts.remove(parts.len() - 2);
    }
}

fn descriptions(sentences: &[Sentence], then: Then) -> Vec<Description> {
    let (mut all, mut collector) = (Vec::<Description>::new(), Collector::default());
    for (number, Sentence { text, .. }) in
        sentences.iter().enumerate().filter(|it| it.1.section == Section::Input)
    {
        let mut done = 0;
        for cue in phrases::find("line", &phrases::without("no line", text)) {
            collector.read(&text[done..cue.range.start]);
            done = cue.range.end;
            let rows = match (cue.part("count"), cue.meaning) {
                (Some(count), _) => Rows::Stated(phrases::amount(&text[count]), 1),
                (None, "each") => Rows::Several,
                _ => Rows::One,
            };
            let own = &mut collector.description;
            let is_empty = own.parts.is_empty() && collector.announced.is_none();
            if (rows == Rows::Several && own.rows != Rows::One)
                || (cue.meaning == "then"
                    && (is_empty
                        || (then == Then::GoesOn
                            && !all.is_empty()
                            && !phrases::has("tests", text))))
            {
                continue;
            }
            let next =
                Description { rows, start: (number, cue.range.start), ..Description::default() };
            all.push(collector.finish());
            let parts = all.iter().flat_map(|it| &it.parts);
            let earlier = parts
                .filter_map(|it| if let Part::Value(it) = it { Some(it.clone()) } else { None });
            collector =
                Collector { description: next, earlier: earlier.collect(), ..Collector::default() };
        }
        // A guarantee brings in no value.
        let promise = phrases::find("promise", &text[done..]).into_iter().next();
        collector.read(&text[done..][..promise.map_or(text.len() - done, |it| it.range.start)]);
    }
    all.push(collector.finish());
    all
}

pub(super) fn plan(sentences: &[Sentence], forms: &[Vec<Part>], then: Then) -> Vec<Step> {
    let mut input = sentences.iter().filter(|it| it.section == Section::Input);
    let has_tests = input.any(|it| phrases::has("tests", &it.text));
    let mut steps = Vec::new();
    for mut description in descriptions(sentences, then) {
        let is_first = steps.is_empty();
        match &description.rows {
            Rows::One if description.parts.is_empty() && is_first => continue,
            Rows::Stated(count, _) if description.parts.is_empty() => {
                steps.push(Step::MayOpen { count: Some(count.clone()), is_likely: false });
            }
            _ => {}
        }
        let opens_groups = phrases::has("groups", &sentences[description.start.0].text);
        if opens_groups && !is_first {
            steps.push(Step::MayOpen { count: None, is_likely: false });
        }
        description.forms = forms.to_vec();
        steps.push(Step::Lines(description));
        if is_first {
            steps.push(Step::MayOpen { count: None, is_likely: has_tests });
        }
    }
    steps
}
