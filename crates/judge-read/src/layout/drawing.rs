//! The plan of an input that is drawn line by line, with dots for the lines that are left out.

use super::mentions::{self, Token};
use super::{Description, Kind, Part, Rows, Step};
use crate::page::{Page, Section};
use crate::phrases::{self, regex};
use crate::sentences;
use crate::variable::Variable;

type Line = Vec<(Token, bool)>;

/// `None` if it is prose. In a paragraph only formulas are taken for values, and in a block words too.
fn line(text: &str, is_in_block: bool) -> Option<Line> {
    if regex!(r"^[\s$]*(:|[.．・]{1,3}|[…⋮︙：]|\\(v|c|l)?dots|\\hspace\{[^}]*\}|\\ |[\s$])+$")
        .is_match(text)
    {
        return Some(vec![(Token::Dots, false)]);
    }
    let text = text.replace('`', "\"");
    let has_prose = || {
        regex!(r#"\$[^$]*\$|"[^"]*""#).split(&text).any(|it| {
            regex!(r"[A-Za-z]{3,}[ ,.:]|[^\x00-\x7f…⋯]")
                .is_match(&regex!(r"_\{[^}]*\}").replace_all(it, ""))
        })
    };
    if (!is_in_block && (has_prose() || text.ends_with('.')))
        || regex!(r"[<>=≤≥]|\\[lg]eq?\b").is_match(&text)
    {
        return None;
    }
    // Beside formulas, a bare word is itself in the input.
    let quote = |found: &regex_lite::Captures| match found.get(1).filter(|_| text.contains('$')) {
        Some(word) => format!("\"{}\"", word.as_str()),
        None => found[0].replace('$', ""),
    };
    let text = regex!(r#"\$[^$]*\$|"[^"]*"|([A-Za-z]+|[?!+*=-])"#).replace_all(&text, quote);
    mentions::tokens(&sentences::plain(&text)).filter(|it| !it.is_empty())
}

/// The drawings of the input section, which prose parts from each other.
fn drawings(page: &Page) -> Vec<Vec<Line>> {
    let mut all = vec![Vec::new()];
    for paragraph in page.paragraphs.iter().filter(|it| it.section == Section::Input) {
        let lines =
            paragraph.text.lines().filter(|it| !it.trim_matches(['\u{200b}', ' ']).is_empty());
        match lines.map(|it| line(it, paragraph.has_lines)).collect::<Option<Vec<_>>>() {
            Some(lines) if paragraph.has_lines => all.extend([lines, Vec::new()]),
            Some(lines) => all.last_mut().into_iter().for_each(|it| it.extend(lines.clone())),
            None => all.push(Vec::new()),
        }
    }
    all.retain(|it| !it.is_empty());
    all.iter_mut().for_each(|it| split_double_subscripts(it));
    all
}

fn variables(line: &Line) -> impl Iterator<Item = &Variable> + Clone {
    line.iter()
        .filter_map(|it| if let Token::Variable(variable) = &it.0 { Some(variable) } else { None })
}

/// Where a grid ends in `a_{HW}`, its `a_{11}` has two subscripts too.
fn split_double_subscripts(lines: &mut [Line]) {
    let is_double = |it: &&Variable| matches!(&it.subscripts[..], [only] if regex!("^[A-Za-z][A-Za-z1]$").is_match(only));
    let stems = Vec::from_iter(
        lines.iter().flat_map(variables).filter(is_double).map(|it| it.stem.clone()),
    );
    for (token, _) in lines.iter_mut().flatten() {
        if let Token::Variable(Variable { stem, subscripts }) = token
            && stems.contains(stem)
            && matches!(&subscripts[..], [only] if only.len() == 2)
        {
            *subscripts = subscripts[0].chars().map(String::from).collect();
        }
    }
}

fn described(line: &Line, is_place: &dyn Fn(usize, &str) -> bool) -> Option<Description> {
    let mut parts = mentions::parts(line, is_place)?;
    // A short word may be spelt out in full, as in `S_1S_2S_3`.
    if let [Part::Value(first), _, ..] = &parts[..]
        && line[1..].iter().all(|it| it.1)
        && variables(line).all(|it| it.stem == first.stem)
    {
        let mut word = first.clone();
        word.subscripts.pop();
        word.subscripts.iter_mut().for_each(|it| {
            *it = if is_place(0, "") { super::Subscript::Place } else { it.clone() }
        });
        (word.lengths, word.is_spelt, word.kind) =
            (vec![parts.len().to_string()], true, Kind::Word);
        word.subscripts.push(super::Subscript::Place);
        parts = vec![Part::Value(word)];
    }
    Some(Description { parts, is_drawn: true, ..Description::default() })
}

/// The lines around some dots.
struct Rounds<'a> {
    /// Those that it takes up.
    lines: std::ops::Range<usize>,
    /// The lines of one round.
    body: Vec<&'a Line>,
    rows: Rows,
    /// Which subscript is the round's number.
    moving: usize,
}

fn rounds(lines: &[Line], dots: usize) -> Option<Rounds<'_>> {
    let stem = |at: usize| {
        variables(lines.get(at)?).find(|it| !it.subscripts.is_empty()).map(|it| &it.stem)
    };
    let head = |at: usize| variables(&lines[at]).find(|it| !it.subscripts.is_empty());
    if let [before, _, after] = lines.get(dots.checked_sub(1)?..dots + 2)?
        && before == after
    {
        return Some(Rounds {
            lines: dots - 1..dots + 2,
            body: vec![before],
            rows: Rows::Several,
            moving: 0,
        });
    }
    let earlier =
        (0..dots).rev().take(4).find(|&it| stem(it).is_some() && stem(it) == stem(dots + 1))?;
    let period = dots - earlier;
    let is_alike =
        |at: usize, other: usize| (0..period).all(|it| stem(at + it) == stem(other + it));
    let start =
        (0..=earlier).rev().step_by(period).take_while(|&it| is_alike(it, earlier)).last()?;
    let last = (dots + 1..)
        .step_by(period)
        .take_while(|&it| it + period <= lines.len() && is_alike(it, earlier))
        .last()?;
    let (from, to) = (head(start)?, head(last)?);
    let moving = from.subscripts.iter().zip(&to.subscripts).position(|(a, b)| a != b)?;
    let first = from.subscripts[moving].parse::<i128>().ok()?;
    // In a triangle, the longest row shows best what a row is.
    let longer = |it: usize| {
        [&lines[last + it], &lines[start + it]].into_iter().rev().max_by_key(|it| it.len())
    };
    Some(Rounds {
        lines: start..last + period,
        body: (0..period).filter_map(longer).collect(),
        rows: Rows::Stated(
            format!("{}+{}", to.subscripts[moving], 1 - first).replace("+-", "-"),
            first,
        ),
        moving,
    })
}

struct Planner<'a> {
    /// The drawings that are still to be used, the next one last.
    later: Vec<Vec<Line>>,
    forms: &'a [Vec<Part>],
}

impl Planner<'_> {
    /// What each of some queries or tests is, by the next drawings or else by the listed forms.
    fn body(&mut self, rows: Rows) -> Option<Vec<Step>> {
        let is_marked = |line: &Line| matches!(line[0].0, Token::Fixed(_));
        let mut forms = Vec::new();
        while let Some(lines) = self.later.pop_if(|lines| lines.iter().all(is_marked)) {
            forms.extend(
                lines.iter().filter_map(|it| mentions::parts(it, &mentions::is_usual_place)),
            );
        }
        if forms.is_empty()
            && let Some(lines) = self.later.pop()
        {
            return Some([vec![Step::Open(rows)], self.steps(&lines)?, vec![Step::Close]].concat());
        }
        let forms = if forms.is_empty() { self.forms.to_vec() } else { forms };
        Some(vec![Step::Lines(Description {
            rows,
            forms,
            is_drawn: true,
            ..Description::default()
        })])
    }

    fn steps(&mut self, lines: &[Line]) -> Option<Vec<Step>> {
        let Some(dots) = lines.iter().position(|it| it[..] == [(Token::Dots, false)]) else {
            let has_place =
                |_, text: &str| mentions::is_usual_place(0, text) && !self.later.is_empty();
            return lines.iter().map(|it| described(it, &has_place).map(Step::Lines)).collect();
        };
        let Rounds { lines: taken, body, rows, moving } = rounds(lines, dots)?;
        let before = self.steps(&lines[..taken.start])?;
        let is_place = |number: usize, _: &str| number <= moving;
        let own = match &body[..] {
            [line] if matches!(&line[..], [(Token::Variable(it), _)] if phrases::has("stand in", &it.stem)) => {
                self.body(rows)?
            }
            [line] => vec![Step::Lines(Description { rows, ..described(line, &is_place)? })],
            _ => {
                let each = body.iter().map(|it| described(it, &is_place).map(Step::Lines));
                [vec![Step::Open(rows)], each.collect::<Option<_>>()?, vec![Step::Close]].concat()
            }
        };
        Some([before, own, self.steps(&lines[taken.end..])?].concat())
    }
}

/// `None` if the input is not drawn.
pub(super) fn plan(page: &Page, forms: &[Vec<Part>]) -> Option<Vec<Step>> {
    let mut planner = Planner { later: drawings(page).into_iter().rev().collect(), forms };
    let first = planner.later.pop()?;
    let mut steps = planner.steps(&first)?;
    // Only the number of tests or queries may be drawn first.
    if !planner.later.is_empty() {
        let count = first.last().and_then(|line| variables(line).last());
        let rows =
            count.filter(|it| it.subscripts.is_empty()).map(|it| Rows::Stated(it.stem.clone(), 1));
        let has_no_dots = first.iter().flatten().all(|it| it.0 != Token::Dots);
        steps.extend(
            rows.filter(|_| has_no_dots).and_then(|it| planner.body(it)).unwrap_or_default(),
        );
    }
    Some(steps)
}
