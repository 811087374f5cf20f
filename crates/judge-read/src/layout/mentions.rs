//! The values that a formula names, as in `k, a_1, …, a_k`, and the kinds of query that a statement lists.

use super::{Mention, Part, Subscript};
use crate::page::Section;
use crate::phrases::{self, regex};
use crate::sentences::{self, Sentence};
use crate::variable::Variable;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Variable(Variable),
    Fixed(String),
    Dots,
}

/// `None` unless the text is only names, constants and dots. Each comes with whether it touches the last.
pub fn tokens(formula: &str) -> Option<Vec<(Token, bool)>> {
    let token = regex!(
        r#"([A-Za-z][A-Za-z0-9ʹ]*(?:_\{[^}]*\})?)|(-?\d+\b)|"([^"]+)"|(…)|[^\s,(){}<>=\[\]\\]"#
    );
    let mut all = Vec::new();
    for found in token.captures_iter(formula) {
        let (group, text) =
            found.iter().enumerate().skip(1).find_map(|(group, it)| Some((group, it?)))?;
        let touches = formula[..text.start()].ends_with('}');
        all.push(match group {
            1 => (Token::Variable(Variable::parse(text.as_str())), touches),
            4 => (Token::Dots, touches),
            _ => (Token::Fixed(text.as_str().to_string()), touches),
        });
    }
    Some(all)
}

impl Mention {
    /// Of its subscripts, those that `is_place` holds for go through a list.
    pub fn of(variable: &Variable, is_place: impl Fn(usize, &str) -> bool) -> Mention {
        let subscript = |(number, text): (usize, &String)| match is_place(number, text) {
            true => Subscript::Place,
            false => Subscript::Label(text.clone()),
        };
        let subscripts = variable.subscripts.iter().enumerate().map(subscript).collect();
        Mention { stem: variable.stem.clone(), subscripts, ..Mention::default() }
    }

    pub fn has_place(&self) -> bool {
        self.subscripts.contains(&Subscript::Place)
    }
}

/// The list that the dots at `dots` stand in, and the tokens that it takes up.
fn run(
    tokens: &[(Token, bool)],
    dots: usize,
    is_place: &dyn Fn(usize, &str) -> bool,
) -> Option<(Mention, std::ops::Range<usize>)> {
    let variable = |at: usize| match tokens.get(at) {
        Some((Token::Variable(variable), _)) if !variable.subscripts.is_empty() => Some(variable),
        _ => None,
    };
    let stem = &variable(dots.checked_sub(1)?)?.stem;
    let is_own = |&at: &usize| variable(at).is_some_and(|it| it.stem == *stem);
    let (start, end) =
        ((0..dots).rev().take_while(is_own).last()?, (dots + 1..).take_while(is_own).last()?);
    let (first, last) = (variable(start)?, variable(end)?);
    let moving = first.subscripts.len() - 1;
    let (from, to) = (first.subscripts[moving].parse::<i128>().ok(), last.subscripts.last()?);
    // A slip of the pen may have `b_{t_k}` for `b_{t,k}`.
    let to = to.rsplit('_').next().filter(|_| last.subscripts.len() <= moving).unwrap_or(to);
    let mention = Mention {
        lengths: vec![format!("{to}+{}", 1 - from.unwrap_or(1)).replace("+-", "-")],
        is_spelt: tokens[start + 1..=end]
            .iter()
            .any(|(token, touches)| *touches && *token != Token::Dots),
        first: from,
        ..Mention::of(first, |number, text| number == moving || is_place(number, text))
    };
    Some((mention, start..end + 1))
}

/// `None` if some dots stand in no list.
pub fn parts(
    tokens: &[(Token, bool)],
    is_place: &dyn Fn(usize, &str) -> bool,
) -> Option<Vec<Part>> {
    if let Some(dots) = tokens.iter().position(|it| it.0 == Token::Dots) {
        let (list, taken) = run(tokens, dots, is_place)?;
        let [before, after] =
            [&tokens[..taken.start], &tokens[taken.end..]].map(|it| parts(it, is_place));
        return Some([before?, vec![Part::Value(list)], after?].concat());
    }
    let part = |(token, _): &(Token, bool)| match token {
        Token::Variable(variable) => Some(Part::Value(Mention::of(variable, is_place))),
        Token::Fixed(text) => Some(Part::Fixed(text.clone())),
        Token::Dots => None,
    };
    tokens.iter().map(part).collect()
}

/// Where nothing shows which subscripts go round, the usual letters do.
pub fn is_usual_place(_: usize, subscript: &str) -> bool {
    ["i", "j"].contains(&subscript)
}

/// A kind of line, such as `1 l r` or `add x`.
fn form(text: &str) -> Option<Vec<Part>> {
    let is_code = text.starts_with('«');
    let text = text.replace(['‹', '›', '«', '»', '$'], " ");
    let (mark, rest) = text.trim().split_once([' ', '\\']).unwrap_or((text.trim(), ""));
    let mark = mark.trim_matches('"');
    let rest = parts(&tokens(&sentences::plain(&rest.replace('\\', " \\")))?, &is_usual_place)?;
    let is_short = |part: &Part| matches!(part, Part::Value(it) if it.stem.len() <= 5);
    let is_mark = (is_code || text.contains('"') || mark.parse::<u8>().is_ok()) && !mark.is_empty();
    (is_mark && !text.contains(',') && rest.iter().all(is_short))
        .then(|| [vec![Part::Fixed(mark.into())], rest].concat())
}

fn forms_in(sentences: &[&Sentence]) -> Vec<Vec<Part>> {
    let mut forms = Vec::<Vec<Part>>::new();
    for sentence in sentences {
        for found in phrases::find("form", &sentence.text) {
            let Some(mut form) = found.part("form").and_then(|it| form(&sentence.text[it])) else {
                continue;
            };
            let own = sentences.iter().filter(|it| it.paragraph == sentence.paragraph);
            let has_rules =
                own.clone().any(|it| it.text.contains('⟦')) && sentence.section == Section::Input;
            for part in &mut form {
                if let Part::Value(mention) = part {
                    mention.paragraph = has_rules.then_some(sentence.paragraph);
                }
            }
            let is_same = |known: &Vec<Part>| matches!((&known[0], &form[0]), (Part::Fixed(a), Part::Fixed(b)) if a == b);
            match forms.iter_mut().find(|it| is_same(it)) {
                Some(known) if known.len() == 1 => *known = form,
                Some(_) => {}
                None => forms.push(form),
            }
        }
    }
    forms
}

/// Those of the input section, or else of the story. There are none unless there are several.
pub fn forms(sentences: &[Sentence]) -> Vec<Vec<Part>> {
    let of =
        |section| forms_in(&Vec::from_iter(sentences.iter().filter(|it| it.section == section)));
    let are_several = |all: &Vec<Vec<Part>>| all.len() > 1 && all.iter().any(|it| it.len() > 1);
    [Section::Input, Section::Story].into_iter().map(of).find(are_several).unwrap_or_default()
}
