//! The ways in which a description may be meant, each with its cost. Nothing over a budget is made.

use super::*;
use crate::variable::{self, Variable};
use std::collections::BTreeSet;

pub type Costed<T> = Vec<(u32, T)>;

/// A slip of reading, such as a name that only explains.
const SLIGHT: u32 = 1;
const UNUSUAL: u32 = 2;
/// Against what the statement says, or with no word of it.
pub const CONTRARY: u32 = 4;
/// A line that nothing describes has at most this many single values.
const MOST_UNNAMED: usize = 6;

/// What is known where a description starts.
pub(super) struct Chooser<'a> {
    pub before: &'a [Element],
    /// The stems in the statement's rules, and those in its descriptions.
    pub ruled: &'a BTreeSet<String>,
    pub stems: &'a BTreeSet<String>,
    pub budget: u32,
}

fn open_repeats(elements: &[Element]) -> Vec<Repeat> {
    let mut open = Vec::new();
    for element in elements {
        match element {
            Element::Open(repeat) => open.push(repeat.clone()),
            Element::Close => _ = open.pop(),
            Element::Line(_) => {}
        }
    }
    open
}

/// The single values that a count may use.
fn in_force<'a>(elements: &'a [Element], open: &[Repeat]) -> Vec<&'a Column> {
    let is_open = |repeat: &Repeat| open.iter().any(|it| it.round == repeat.round);
    let is_single =
        |it: &&Column| it.row.is_none() && matches!(it.mention.kind, Kind::Any | Kind::Number);
    columns(elements).filter(is_single).filter(|it| it.repeats.iter().all(is_open)).collect()
}

/// In the names of the spec. `i` is the number of the round.
fn count_of(text: &str, known: &[&Column], round: Option<&Repeat>) -> Option<Formula> {
    let mut formula = variable::term(text, &|stem| known.iter().any(|it| it.mention.stem == stem))?;
    let mut is_known = true;
    formula.rewrite(&mut |part| {
        let judge_spec::syntax::Form::Name(name) = &part.form else { return };
        let Variable { stem, subscripts } = Variable::parse(name);
        let labels = Vec::from_iter(subscripts.into_iter().map(Subscript::Label));
        let mut own = known.iter().rev().filter(|it| it.mention.stem == stem);
        match (own.clone().find(|it| it.mention.subscripts == labels).or(own.next()), round) {
            (Some(column), _) => *part = Formula::name(&column.name),
            (None, Some(round)) if stem == "i" => {
                *part = Formula::name(&round.round).linear(1, round.first - 1)
            }
            _ => is_known = false,
        }
    });
    is_known.then(|| variable::plus(&formula, 0))
}

impl Chooser<'_> {
    fn affordable<T>(&self, mut all: Costed<T>) -> Costed<T> {
        all.retain(|it| it.0 <= self.budget);
        all.sort_by_key(|it| it.0);
        all
    }

    pub fn repeat(&self, count: Formula, first: i128, is_of_tests: bool) -> Repeat {
        let is_taken = |name: &String| {
            self.stems.contains(name)
                || self.before.iter().any(|it| matches!(it, Element::Open(it) if it.round == *name))
        };
        let usual = if is_of_tests { ["test"; 2] } else { ["i", "j"] };
        let mut names = usual.map(String::from).into_iter().chain((3..).map(|it| format!("i{it}")));
        Repeat {
            count,
            first,
            round: names.find(|it| !is_taken(it)).unwrap_or_default(),
            is_of_tests,
        }
    }

    /// How many rounds there may be, each with the number of the first.
    pub fn counts(&self, rows: &Rows, cost_of_another: u32) -> Costed<(Formula, i128)> {
        let open = open_repeats(self.before);
        let known = in_force(self.before, &open);
        let mut all = Vec::new();
        if let Rows::Stated(text, first) = rows {
            all.extend(count_of(text, &known, open.last()).map(|count| (0, (count, *first))));
        }
        let is_used = |name: &str| {
            self.before
                .iter()
                .any(|it| matches!(it, Element::Open(it) if it.count.names().contains(&name)))
        };
        for column in known.iter().rev().take(6) {
            let (name, cost) =
                (Formula::name(&column.name), cost_of_another + u32::from(is_used(&column.name)));
            all.extend([(cost + 1, (name.linear(1, -1), 1)), (cost, (name, 1))]);
        }
        self.affordable(all)
    }

    fn is_new(&self, mention: &Mention) -> bool {
        let is_labelled = |it: &Mention| !it.subscripts.is_empty() && !it.has_place();
        let is_same = |known: &Column| match (&known.mention, mention) {
            (known, _) if known.stem != mention.stem || known.stem.is_empty() => false,
            (known, own) if is_labelled(known) && is_labelled(own) => {
                known.subscripts == own.subscripts
            }
            (known, own) if known.subscripts.is_empty() && is_labelled(own) => {
                known.kind == Kind::Word || !known.lengths.is_empty()
            }
            (known, own) if known.subscripts.is_empty() && own.has_place() => {
                known.kind == Kind::Word
            }
            _ => true,
        };
        !columns(self.before).any(is_same)
    }

    /// Which of its parts a line may have.
    fn selections(&self, description: &Description) -> Costed<Vec<Part>> {
        if description.is_drawn {
            return Vec::from_iter(
                Some((0, description.parts.clone())).filter(|it| !it.1.is_empty()),
            );
        }
        let keep = |wanted: &dyn Fn(&Mention) -> bool| {
            Vec::from_iter(
                description
                    .parts
                    .iter()
                    .filter(|it| matches!(it, Part::Value(it) if wanted(it)))
                    .cloned(),
            )
        };
        let new = keep(&|it| self.is_new(it));
        let ruled = keep(&|it| self.is_new(it) && self.ruled.contains(&it.stem));
        let named = keep(&|it| self.is_new(it) && !it.stem.is_empty());
        let mut all = Vec::new();
        for (extra, parts) in
            [(0, &new), (0, &ruled), (SLIGHT, &named), (UNUSUAL, &description.parts)]
        {
            let starts =
                (1..=parts.len().min(12)).rev().filter(|_| extra == 0 || parts.len() != new.len());
            let is_as_said =
                |width: usize| description.width.map_or(width == new.len(), |it| it == width);
            all.extend(starts.map(|width| {
                (extra + SLIGHT * u32::from(!is_as_said(width)), parts[..width].to_vec())
            }));
        }
        self.affordable(all)
    }

    fn name_for(&self, mention: &Mention, line: &[Item], kinds: &[Vec<Item>]) -> String {
        let label = |it: &Subscript| {
            if let Subscript::Label(it) = it { format!("_{it}") } else { String::new() }
        };
        let stem = [mention.stem.clone(), mention.subscripts.iter().map(label).collect()].concat();
        let stem = stem.replace(|it: char| !it.is_alphanumeric() && it != '_', "");
        let letters = match (mention.kind, mention.lengths.is_empty() || mention.is_spelt) {
            _ if !stem.is_empty() => "",
            (Kind::Word | Kind::Text, _) => "stwz",
            (_, true) => "xyzwuv",
            (_, false) => "abcdef",
        };
        let free = letters
            .chars()
            .map(String::from)
            .filter(|it| !self.stems.contains(it) && !self.ruled.contains(it));
        let stem = if stem.is_empty() { letters[..1].to_string() } else { stem };
        let numbered = (2..).map(|it| format!("{stem}{it}"));
        let is_used = |name: &String, items: &[Item]| {
            items.iter().any(|it| matches!(it, Item::Column(it) if it.name == *name))
        };
        let is_taken = |name: &String| {
            ["in", "repeat", "blank"].contains(&name.as_str())
                || columns(self.before).any(|it| it.name == *name)
                || is_used(name, line)
                || (mention.paragraph.is_some() && kinds.iter().any(|it| is_used(name, it)))
        };
        let own = letters.is_empty().then(|| stem.clone());
        own.into_iter().chain(free).chain(numbered).find(|it| !is_taken(it)).unwrap_or_default()
    }

    /// A single value, a list, or the letters of a word.
    fn shapes(&self, column: Column, known: &[&Column]) -> Costed<Column> {
        let (mention, round) = (&column.mention, column.repeats.last());
        let stated = mention
            .lengths
            .iter()
            .zip(0..)
            .filter_map(|(it, cost)| Some((cost, count_of(it, known, round)?)));
        let mut lengths = Vec::from_iter(stated);
        let is_in_rows = round.is_some_and(|it| !it.is_of_tests);
        let cost = if (mention.has_place() && !is_in_rows) || lengths.len() < mention.lengths.len()
        {
            UNUSUAL
        } else {
            CONTRARY
        };
        if cost <= self.budget {
            lengths.extend(known.iter().rev().take(6).map(|it| (cost, Formula::name(&it.name))));
        }
        if let Some(Repeat { count, round, .. }) =
            round.filter(|_| is_in_rows && !mention.lengths.is_empty())
        {
            let rest = count.with(judge_spec::syntax::Op::Subtract, &Formula::name(round));
            lengths.extend([Formula::name(round), rest.linear(1, 1)].map(|it| (UNUSUAL, it)));
        }
        let mut all =
            vec![(if mention.lengths.is_empty() { 0 } else { CONTRARY - 1 }, column.clone())];
        if mention.kind == Kind::Word {
            let text = Mention { kind: Kind::Text, ..mention.clone() };
            all.push((CONTRARY - 1, Column { mention: text, ..column.clone() }));
        }
        for (cost, length) in lengths.into_iter().filter(|it| it.0 <= self.budget) {
            let word = Mention { kind: Kind::Word, ..mention.clone() };
            all.push((
                cost + u32::from(mention.is_spelt),
                Column { row: Some(length.clone()), ..column.clone() },
            ));
            all.push((
                cost + u32::from(!mention.is_spelt),
                Column { letters: Some(length), mention: word, ..column.clone() },
            ));
        }
        self.affordable(all)
    }

    /// `kinds` are the other kinds of the same line so far.
    fn lines(
        &self,
        parts: &[Part],
        start: (usize, usize),
        repeats: &[Repeat],
        kinds: &[Vec<Item>],
    ) -> Costed<Vec<Item>> {
        let earlier = in_force(self.before, repeats);
        let mut all = vec![(0, Vec::new())];
        for part in parts {
            let mut longer = Vec::new();
            for (cost, line) in &all {
                let items = match part {
                    Part::Fixed(text) => vec![(0, Item::Fixed(text.clone()))],
                    Part::Value(mention) => {
                        let own = line.iter().filter_map(|it| {
                            if let Item::Column(it) = it { Some(&**it) } else { None }
                        });
                        let known = Vec::from_iter(
                            earlier.iter().copied().chain(own.filter(|it| it.row.is_none())),
                        );
                        let name = self.name_for(mention, line, kinds);
                        let column = Column {
                            name,
                            mention: mention.clone(),
                            repeats: repeats.to_vec(),
                            start,
                            ..Column::default()
                        };
                        self.shapes(column, &known)
                            .into_iter()
                            .map(|(cost, it)| (cost, Item::Column(it.into())))
                            .collect()
                    }
                };
                let items = items.into_iter().filter(|it| cost + it.0 <= self.budget);
                longer
                    .extend(items.map(|(more, item)| (cost + more, [&line[..], &[item]].concat())));
            }
            all = self.affordable(longer);
            all.truncate(24);
        }
        all
    }

    fn kinds_of_line(&self, description: &Description, repeats: &[Repeat]) -> Option<Element> {
        let mut kinds = Vec::new();
        for form in &description.forms {
            kinds.push(self.lines(form, description.start, repeats, &kinds).into_iter().next()?.1);
        }
        (!kinds.is_empty()).then_some(Element::Line(kinds))
    }

    /// What one of its rows may be: a line, or for prose that names no line, several.
    fn bodies(&self, description: &Description, repeats: &[Repeat]) -> Costed<Vec<Element>> {
        let mut all = Vec::from_iter(
            self.kinds_of_line(description, repeats)
                .filter(|_| !repeats.is_empty())
                .map(|it| (0, vec![it])),
        );
        let unnamed = |width| vec![Part::Value(Mention::default()); width];
        let unnamed = (1..=MOST_UNNAMED).map(|width| (CONTRARY, unnamed(width)));
        for (cost, parts) in
            self.affordable(self.selections(description).into_iter().chain(unnamed).collect())
        {
            let within = Chooser { budget: self.budget - cost, ..*self };
            for (more, line) in within.lines(&parts, description.start, repeats, &[]) {
                let as_lines = |pieces: Vec<&[Item]>| {
                    Vec::from_iter(pieces.into_iter().map(|it| Element::Line(vec![it.to_vec()])))
                };
                all.push((cost + more, as_lines(vec![&line])));
                if cost + more + UNUSUAL <= self.budget && !description.is_drawn {
                    let halves = (1..line.len()).map(|it| vec![&line[..it], &line[it..]]);
                    let splits = halves.chain((line.len() > 2).then(|| line.chunks(1).collect()));
                    all.extend(splits.map(|it| (cost + more + UNUSUAL, as_lines(it))));
                }
            }
        }
        all
    }

    pub fn of(&self, description: &Description) -> Costed<Vec<Element>> {
        let open = open_repeats(self.before);
        let is_new =
            |it: &&Part| description.is_drawn || matches!(it, Part::Value(it) if self.is_new(it));
        let news = Vec::from_iter(description.parts.iter().filter(is_new));
        let is_ruled = |it: &&Part| matches!(it, Part::Value(it) if self.ruled.contains(&it.stem));
        let has_places = news
            .iter()
            .any(|it| matches!(it, Part::Value(it) if it.has_place() && it.lengths.is_empty()));
        let skipping = if news.iter().any(is_ruled) {
            2 * CONTRARY
        } else {
            UNUSUAL * u32::from(!news.is_empty())
        };
        let mut all = vec![(skipping, Vec::new())];
        let (as_one, as_another) = match &description.rows {
            Rows::One if has_places => (SLIGHT, UNUSUAL),
            Rows::One => (0, CONTRARY),
            Rows::Several => (SLIGHT, 0),
            // The rows may be the tests themselves.
            Rows::Stated(..) if !open.is_empty() => (UNUSUAL, CONTRARY),
            Rows::Stated(..) => (CONTRARY - 1, CONTRARY),
        };
        if let Some(budget) = self.budget.checked_sub(as_one) {
            all.extend(
                Chooser { budget, ..*self }
                    .bodies(description, &open)
                    .into_iter()
                    .map(|(cost, it)| (cost + as_one, it)),
            );
        }
        for (cost, (count, first)) in self.counts(&description.rows, as_another) {
            let repeat = self.repeat(count, first, false);
            let repeats = [&open[..], std::slice::from_ref(&repeat)].concat();
            let bodies =
                Chooser { budget: self.budget - cost, ..*self }.bodies(description, &repeats);
            let repeated =
                |body| [vec![Element::Open(repeat.clone())], body, vec![Element::Close]].concat();
            all.extend(bodies.into_iter().map(|(more, body)| (cost + more, repeated(body))));
        }
        self.affordable(all)
    }
}
