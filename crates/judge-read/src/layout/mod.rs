//! Which values an input has, in which lines.
//!
//! The input section becomes a plan: a [`Description`] for each line or run of lines, from a drawing or
//! from prose. A description can be meant in several ways, each at a cost. The layout is the cheapest
//! choice for them all that reads every sample.

mod choices;
mod drawing;
mod finishing;
mod mentions;
mod prose;
mod search;
mod walk;

pub use finishing::Layout;

use crate::page::Page;
use crate::sentences::Sentence;
use judge_spec::syntax::Formula;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Kind {
    #[default]
    Any,
    Number,
    Word,
    /// The rest of its line, spaces and all.
    Text,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Subscript {
    /// It goes through a list, as the `i` of `a_i` does.
    Place,
    /// It is part of the name, as in `x_1 y_1 x_2 y_2`.
    Label(String),
}

/// A name of the input, as the statement brings it in.
#[derive(Clone, Debug, Default)]
pub struct Mention {
    /// Empty if the statement gives it no name.
    pub stem: String,
    pub subscripts: Vec<Subscript>,
    pub kind: Kind,
    /// If it is a list in one line: its length as stated, the likeliest first.
    lengths: Vec<String>,
    /// Whether that list is more likely the letters of one word.
    is_spelt: bool,
    /// The place of that list's first value, where it is not 1.
    pub first: Option<i128>,
    /// If the rules of one paragraph are about it alone.
    pub paragraph: Option<usize>,
}

#[derive(Clone, Debug)]
enum Part {
    Fixed(String),
    Value(Mention),
}

#[derive(Clone, Debug, Default, PartialEq)]
enum Rows {
    #[default]
    One,
    /// With the number of the first.
    Stated(String, i128),
    Several,
}

#[derive(Clone, Debug, Default)]
struct Description {
    rows: Rows,
    parts: Vec<Part>,
    /// How many parts the prose announces, as in "three integers".
    width: Option<usize>,
    /// The kinds of line that its rows may be.
    forms: Vec<Vec<Part>>,
    /// Prose also has names that are known already, or that only explain. A drawing has none.
    is_drawn: bool,
    /// Where it starts: the sentence, and the place in that.
    start: (usize, usize),
}

#[derive(Clone, Debug)]
enum Step {
    Lines(Description),
    Open(Rows),
    Close,
    /// All that follows may go round: by the count if one is stated, and else by some earlier name.
    MayOpen {
        count: Option<String>,
        is_likely: bool,
    },
}

#[derive(Clone, Debug)]
pub struct Repeat {
    pub count: Formula,
    pub first: i128,
    /// The name that its round's number has, if anything needs that.
    pub round: String,
    pub is_of_tests: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Column {
    pub name: String,
    pub mention: Mention,
    /// Its length, if it is a list in one line.
    pub row: Option<Formula>,
    /// Its length, if it is a word that the statement spells out.
    pub letters: Option<Formula>,
    /// Those that it lies in, the outermost first.
    pub repeats: Vec<Repeat>,
    /// The start of the description that it comes from.
    pub start: (usize, usize),
    /// Its line's place in the layout, and what the samples have for it. Both are set last.
    pub line: usize,
    pub tokens: Vec<String>,
}

#[derive(Clone, Debug)]
enum Item {
    Fixed(String),
    Column(Box<Column>),
}

#[derive(Clone, Debug)]
enum Element {
    /// Its kinds.
    Line(Vec<Vec<Item>>),
    Open(Repeat),
    Close,
}

fn columns(elements: &[Element]) -> impl Iterator<Item = &Column> {
    let kinds =
        elements.iter().flat_map(|it| if let Element::Line(kinds) = it { &kinds[..] } else { &[] });
    kinds
        .flatten()
        .filter_map(|it| if let Item::Column(column) = it { Some(&**column) } else { None })
}

/// The body of the repeat that has just opened, and what follows it if it is ever closed.
fn body_and_rest(elements: &[Element]) -> (&[Element], Option<&[Element]>) {
    let mut depth = 1;
    let end = elements.iter().position(|it| {
        depth +=
            i32::from(matches!(it, Element::Open(_))) - i32::from(matches!(it, Element::Close));
        depth == 0
    });
    end.map_or((elements, None), |end| (&elements[..end], Some(&elements[end + 1..])))
}

/// `None` if nothing that the statement could mean reads the samples.
pub fn find(page: &Page, sentences: &[Sentence], samples: &[&str]) -> Option<Layout> {
    let forms = mentions::forms(sentences);
    let drawn =
        drawing::plan(page, &forms).and_then(|it| search::cheapest(&it, sentences, samples));
    let told = |then| search::cheapest(&prose::plan(sentences, &forms, then), sentences, samples);
    let (elements, cost) = drawn.or_else(|| match told(prose::Then::StartsALine) {
        Some(found) if found.1 <= search::MOST_SURE_COST => Some(found),
        first => first.into_iter().chain(told(prose::Then::GoesOn)).min_by_key(|it| it.1),
    })?;
    let mark =
        |form: &Vec<Part>| if let Part::Fixed(mark) = &form[0] { mark.parse().ok() } else { None };
    let marks = forms.iter().filter_map(mark).collect();
    Some(Layout::new(elements, samples, marks, cost > search::MOST_SURE_COST))
}
