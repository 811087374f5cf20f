//! Finds the simplest layouts that read all the examples.
//!
//! A layout grows block by block, through all examples in step. Each block has a cost, which is low
//! where a count explains much. The cheapest layout so far is grown first. The body of a repeat
//! with several lines is grown in the same way over its first round, and then has to read the rest.

use crate::layout::{Block, Count, Cursor, Example, Line};
use judge_base::{text, workers};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// How many layouts are grown on from each place, and how many in all: of a whole example, and of
/// a first round.
const KEPT: [usize; 2] = [4, 8];
const MOST_GROWN: [usize; 2] = [400, 60];
/// Once a layout is whole, others may cost this much more.
const MARGIN: u32 = 6;
/// Layouts are sought in this many examples, and then have to read them all.
const EXAMPLES_LOOKED_AT: usize = 8;
const MOST_LAYOUTS: usize = 4;
/// A line with more tokens than this is a list.
const MOST_SINGLES: usize = 7;
/// Repeats of several lines are tried from this many places.
const MOST_NESTINGS: usize = 8;
const MOST_KINDS: usize = 8;
/// Only the latest values in force may be counts.
const MOST_COUNTS: usize = 12;
/// Forms for rows are drawn from this many, and then have to read them all.
const ROWS_LOOKED_AT: usize = 100;
/// Past reading so many lines of an example, and each a few times, the search makes do with what it has.
const MOST_LINES_READ: usize = 300_000;

#[derive(Clone)]
pub struct Partial<'a> {
    pub blocks: Vec<Block>,
    pub cursors: Vec<Cursor<'a>>,
    cost: u32,
    /// The values in force that count something.
    used: BTreeSet<usize>,
}

/// A line, with the values in force there.
type Row<'a, 'b> = ((&'a [u8], usize), &'b [Option<i64>]);

/// The best first; or else the layout that got furthest.
pub fn layouts<'a>(examples: &'a [Example<'a>]) -> Result<Vec<Vec<Block>>, Partial<'a>> {
    let start = |example| Cursor { example, line: 0, values: Vec::new() };
    let mut chosen =
        Vec::from_iter(examples.iter().step_by(examples.len().div_ceil(EXAMPLES_LOOKED_AT)));
    loop {
        let cursors = chosen.iter().copied().map(start).collect();
        let mut all =
            Partial { blocks: Vec::new(), cursors, cost: 0, used: BTreeSet::new() }.grown(0);
        all.sort_by_key(|it| (it.lines_left(), it.cost));
        let whole =
            Vec::from_iter(all.iter().filter(|it| it.lines_left() == 0 && !it.blocks.is_empty()));
        let Some(best) = whole.first() else { return Err(all.swap_remove(0)) };
        let misfit = |blocks: &[Block]| {
            examples.iter().find(|&example| {
                let mut cursor = start(example);
                blocks.iter().try_for_each(|block| cursor.read(block)).is_none()
                    || cursor.lines_left() > 0
            })
        };
        match misfit(&best.blocks) {
            Some(example) => chosen.push(example),
            None => {
                return Ok(whole
                    .into_iter()
                    .take(MOST_LAYOUTS)
                    .map(|it| it.blocks.clone())
                    .filter(|it| misfit(it).is_none())
                    .collect());
            }
        }
    }
}

impl<'a> Partial<'a> {
    fn lines_left(&self) -> usize {
        self.cursors.iter().map(Cursor::lines_left).sum()
    }

    fn has_read_much(&self, times: usize) -> bool {
        self.cursors.iter().any(|it| {
            it.example.lines_read.get() > MOST_LINES_READ + times * it.example.lines.len()
        })
    }

    /// Every layout that was kept on the way, this one included.
    fn grown(self, depth: usize) -> Vec<Partial<'a>> {
        let place = |it: &Partial| it.cursors.iter().map(|cursor| cursor.line).sum::<usize>();
        let (mut open, mut all) = (BTreeMap::from([((0, Reverse(0), 0), self)]), Vec::new());
        let (mut visits, mut dearest, mut serial, mut nestings) = (BTreeMap::new(), u32::MAX, 0, 0);
        let mut has_one = false;
        while let Some((_, partial)) = open.pop_first().filter(|(_, it)| it.cost <= dearest) {
            let visit = visits.entry(place(&partial)).or_insert(0);
            *visit += 1;
            if (has_one && partial.has_read_much(4) && partial.lines_left() > 0)
                || (workers::must_stop() && !all.is_empty())
            {
                continue;
            }
            if *visit > KEPT[depth] {
                continue;
            }
            if partial.lines_left() == 0 && depth == 0 {
                dearest = dearest.min(partial.cost + MARGIN);
            } else if all.len() < MOST_GROWN[depth] {
                let may_nest =
                    depth == 0 && *visit == 1 && nestings < MOST_NESTINGS && partial.is_plain();
                nestings += usize::from(may_nest);
                for next in partial
                    .steps(may_nest, depth == 0)
                    .into_iter()
                    .filter(|next| place(next) > place(&partial))
                {
                    has_one |= depth == 0 && next.lines_left() == 0;
                    serial += 1;
                    open.insert((next.cost, Reverse(place(&next)), serial), next);
                }
            }
            all.push(partial);
        }
        all
    }

    /// Whether it is single lines so far, or else counted as simply as can be.
    fn is_plain(&self) -> bool {
        self.blocks.iter().all(|block| {
            matches!(
                block,
                Block::Line(_) | Block::Repeat(Count::Linear { factor: 1, offset: 0 | -1, .. }, _)
            )
        })
    }

    fn with(&self, block: Block, cost: u32, counts: &[Count]) -> Option<Partial<'a>> {
        let mut next = self.clone();
        next.cursors.iter_mut().try_for_each(|cursor| {
            let (start, read, lines_read) =
                (cursor.line, cursor.read(&block), &cursor.example.lines_read);
            lines_read.set(lines_read.get() + cursor.line - start);
            read
        })?;
        next.cost += cost;
        for &count in counts {
            next.cost += next.price(count);
            next.used
                .extend(count.places().into_iter().filter(|&it| it < next.cursors[0].values.len()));
        }
        next.blocks.push(block);
        Some(next)
    }

    /// Counts tend to be plain, and to be used in the order in which they come.
    fn price(&self, count: Count) -> u32 {
        let form = match count {
            Count::Linear { factor: 1, offset: 0, .. } => 0,
            Count::Linear { factor: 1, offset: -1, .. } => 2,
            Count::Linear { offset: 0, .. } | Count::Linear { factor: 1, .. } => 4,
            Count::Linear { .. } | Count::Product(..) | Count::Sum(..) | Count::PowerOfTwo(_) => 7,
            Count::Rising | Count::Falling => 3,
            Count::Fixed(_) => 10,
            Count::Open => 16,
        };
        // Some formula fits any one number, so it has to be seen to follow its count.
        let lengths = Vec::from_iter(self.cursors.iter().map(|it| count.value(&it.values)));
        let is_constant = lengths.iter().all(|it| it.is_some() && *it == lengths[0]);
        let is_used = count.places().iter().any(|it| self.used.contains(it));
        let luck = match form {
            // Any two lines of one form could be a repeat, and a 2 is seldom far.
            0 if lengths.len() > 2 => 3 + 2 * u32::from(lengths[0] <= Some(2)),
            2 => 2 * lengths.len().clamp(1 + usize::from(is_used), 4) as u32 - 1,
            4 | 7 => 5,
            _ => 0,
        };
        let form = form + if is_constant { luck } else { 0 };
        let known = self.cursors[0].values.len();
        let is_out_of_turn = |&place: &usize| {
            place < known
                && (self.used.contains(&place) || (place > 0 && !self.used.contains(&(place - 1))))
        };
        form + count.places().iter().filter(|it| is_out_of_turn(it)).count() as u32
    }

    fn steps(&self, may_nest: bool, may_run_to_the_end: bool) -> Vec<Partial<'a>> {
        let (mut steps, known) = (Vec::new(), self.cursors[0].values.len());
        let rows = Vec::from_iter(
            self.cursors.iter().map(|it| (it.example.line(it.line), &it.values[..])),
        );
        for (line, cost) in lines(&rows, None) {
            let counts = Vec::from_iter(line.list);
            steps.extend(self.with(Block::Line(vec![line]), cost + 1, &counts));
        }
        if rows.iter().all(|row| row.0.1 == 0) && self.lines_left() > 0 {
            steps.extend(self.with(Block::Line(vec![Line::BLANK]), 1, &[]));
        }
        let same_lines = |it: &Cursor| {
            it.example.lines[it.line.min(it.example.lines.len())..]
                .iter()
                .take_while(|line| line.1 == rows[0].0.1)
                .count()
        };
        let fixed =
            self.cursors.iter().map(same_lines).min().filter(|&it| it >= 3).map(Count::Fixed);
        for count in
            counts(known).into_iter().chain(fixed).chain(may_run_to_the_end.then_some(Count::Open))
        {
            let Some(rows) = self.rows(count) else { continue };
            let plain = lines(&rows, None).into_iter().map(|(line, cost)| (vec![line], cost));
            let is_a_triangle = count != Count::Open && rows.iter().any(|row| row.0.1 > 2);
            let triangles = [Count::Rising, Count::Falling]
                .map(|it| (vec![Line { list: Some(it), ..Line::BLANK }], 4));
            for (kinds, cost) in
                plain.chain(kinds(&rows)).chain(triangles.into_iter().filter(|_| is_a_triangle))
            {
                let counts = Vec::from_iter(
                    [count].into_iter().chain(kinds.iter().flat_map(|kind| kind.list)),
                );
                if counts.iter().filter(|&&it| it == Count::Open).count() < 2 {
                    // Any lines of one width make a fixed number, which shows little unless it comes again.
                    let luck = if let Count::Fixed(rows) = count {
                        rows.min(30) / self.cursors.len().pow(2)
                    } else {
                        0
                    };
                    steps.extend(self.with(
                        Block::Repeat(count, vec![Block::Line(kinds)]),
                        cost + 3 + luck as u32,
                        &counts,
                    ));
                }
            }
        }
        if may_nest {
            steps.extend(self.nested_repeats());
        }
        steps
    }

    /// The first rows of a repeat of single lines, if the examples have that many.
    fn rows(&self, count: Count) -> Option<Vec<Row<'a, '_>>> {
        let mut rows = Vec::new();
        for cursor in &self.cursors {
            let rounds = if count == Count::Open {
                cursor.lines_left()
            } else {
                count.value(&cursor.values)?
            };
            let numbers =
                (rounds <= cursor.lines_left()).then_some(cursor.line..cursor.line + rounds)?;
            // The last rows may be of kinds that the first lack.
            let chosen = numbers
                .clone()
                .take(ROWS_LOOKED_AT)
                .chain(numbers.skip(ROWS_LOOKED_AT).rev().step_by(rounds / ROWS_LOOKED_AT + 1));
            rows.extend(chosen.map(|it| (cursor.example.line(it), &cursor.values[..])));
        }
        Some(rows).filter(|rows| !rows.is_empty())
    }

    fn nested_repeats(&self) -> Vec<Partial<'a>> {
        let known = self.cursors[0].values.len();
        let is_plain =
            |count: &Count| matches!(count, Count::Linear { factor: 1, offset: 0 | -1, .. });
        let fits = |count: &Count| {
            self.cursors
                .iter()
                .all(|it| count.value(&it.values).is_some_and(|rounds| rounds <= it.lines_left()))
        };
        let goes_round =
            |count: &Count| self.cursors.iter().any(|it| count.value(&it.values) > Some(1));
        let counts = counts(known).into_iter().filter(is_plain).filter(fits).filter(goes_round);
        let counts = Vec::from_iter(counts.chain(self.blocks.is_empty().then_some(Count::Open)));
        let mut first_round = Partial { blocks: Vec::new(), cost: 0, ..self.clone() };
        first_round.cursors.retain(|cursor| cursor.lines_left() > 0);
        first_round.used.extend(counts.first().iter().flat_map(|count| count.places()));
        if counts.is_empty() || first_round.cursors.is_empty() {
            return Vec::new();
        }
        let bodies = first_round
            .grown(1)
            .into_iter()
            .filter(|it| !matches!(it.blocks[..], [] | [Block::Line(_)]));
        let bodies = Vec::from_iter(bodies);
        let repeats = counts.iter().flat_map(|&count| bodies.iter().map(move |body| (count, body)));
        repeats
            .take_while(|_| !self.has_read_much(2))
            .filter_map(|(count, body)| {
                // Whole tests are counted as they are.
                let is_plain = matches!(count, Count::Linear { offset: 0, .. } | Count::Open);
                // Their number seldom counts anything inside a test as well.
                let is_used_again = count
                    .places()
                    .iter()
                    .any(|&it| body.blocks.iter().any(|block| block.is_counted_by(it)));
                let cost = body.cost + if is_plain { 3 } else { 12 } + 6 * u32::from(is_used_again);
                self.with(Block::Repeat(count, body.blocks.clone()), cost, &[count])
            })
            .collect()
    }
}

/// Every length that so many values in force might give.
fn counts(known: usize) -> Vec<Count> {
    let mut counts = Vec::new();
    for value in known.saturating_sub(MOST_COUNTS)..known {
        let forms =
            [(1, 0), (1, -1), (1, 1), (2, 0), (3, 0), (2, -1), (2, 1), (1, -2), (4, 0), (4, -1)];
        counts.extend(forms.map(|(factor, offset)| Count::Linear { value, factor, offset }));
        counts.extend([Count::PowerOfTwo(value), Count::Product(value, value)]);
        counts.extend(
            value
                .checked_sub(1)
                .into_iter()
                .flat_map(|before| [Count::Product(before, value), Count::Sum(before, value)]),
        );
    }
    counts
}

/// The forms that read all these rows, each with its cost apart from that of its count.
fn lines(rows: &[Row], mark: Option<&[u8]>) -> Vec<(Line, u32)> {
    let width = rows[0].0.1 - usize::from(mark.is_some());
    let is_even = rows.iter().all(|row| row.0.1 == rows[0].0.1);
    let form = |singles, list| Line { mark: mark.map(Vec::from), singles, list };
    let mut forms = Vec::new();
    match width {
        _ if !is_even => forms.push((form(0, Some(Count::Open)), 8)),
        0..=MOST_SINGLES => forms.push((form(width, None), 3 * width as u32)),
        _ => forms.push((form(0, Some(Count::Fixed(width))), 10)),
    }
    let mut values = Vec::new();
    for singles in 0..=3 {
        for count in counts(rows[0].1.len() + singles) {
            let line = form(singles, Some(count));
            let reads = |(text, known): &Row| {
                values.clear();
                values.extend_from_slice(known);
                line.read(*text, &mut values).is_some()
            };
            // A list that never has two values shows nothing of being one.
            let is_long = |row: &Row| row.0.1 > usize::from(mark.is_some()) + singles + 1;
            if rows.iter().all(reads) && (!is_even || rows.iter().any(is_long)) {
                // `1 x` and `2 l r` are two kinds of query, though each gives its own length.
                let is_like_kinds =
                    rows.iter().all(|row| matches!(row.0.0, [b'1' | b'2', b' ', ..]));
                let is_own = count.places().iter().any(|&it| it >= rows[0].1.len());
                let is_tagged_row = width > 3 && singles == 1 && !is_own;
                let is_weak = singles > 0
                    && ((is_even && !is_tagged_row)
                        || (is_like_kinds && count.places() == [rows[0].1.len()]));
                forms.push((line, 4 + 3 * singles as u32 + 6 * u32::from(is_weak)));
            }
        }
    }
    forms.retain(|(line, _)| line.singles > 0 || line.list.is_some() || mark.is_some());
    forms
}

/// A form for each kind of row, if the first token tells kinds apart.
fn kinds(rows: &[Row]) -> Option<(Vec<Line>, u32)> {
    let mut by_mark = BTreeMap::<&[u8], Vec<Row>>::new();
    for row in rows {
        by_mark.entry(text::tokens(row.0.0).next()?).or_default().push(*row);
    }
    let is_mark = |mark: &[u8]| {
        matches!(mark, [b'0'..=b'9'])
            || (mark.iter().all(|it| it.is_ascii_graphic() && !b"\"".contains(it))
                && !mark.iter().any(u8::is_ascii_digit))
    };
    if !(2..=MOST_KINDS).contains(&by_mark.len())
        || !by_mark.keys().all(|mark| is_mark(mark))
        || rows.iter().all(|row| row.0.1 == 1)
    {
        return None;
    }
    let cheapest = |(mark, rows): (&&[u8], &Vec<Row>)| {
        lines(rows, Some(mark)).into_iter().find(|(line, _)| line.list != Some(Count::Open))
    };
    let (kinds, costs): (Vec<_>, Vec<_>) =
        by_mark.iter().map(cheapest).collect::<Option<Vec<_>>>()?.into_iter().unzip();
    let dearest = costs.into_iter().max()?;
    if rows.iter().any(|row| row.0.1 != rows[0].0.1) {
        // Many kinds that come once or twice each can explain any lines.
        let rare = by_mark.values().filter(|rows| rows.len() < 3).count().saturating_sub(2);
        return Some((kinds, dearest + 6 + 3 * rare as u32));
    }
    // Rows of one width are of several kinds only if their first values are too low for chance.
    let highest = by_mark.keys().map(|mark| crate::layout::as_count(mark)).max()?;
    let chance = |row: &Row| {
        // A lone count before the rows is that of the tests, and says nothing of their values.
        let bound = row.1.first().copied().flatten().filter(|_| row.1.len() > 1);
        let reach =
            text::tokens(row.0.0).filter_map(crate::layout::as_count).take(2).chain(bound).max();
        (highest.unwrap_or(0) as f64 / reach.unwrap_or(1).clamp(1, 8) as f64).min(1.0)
    };
    let is_telling = match highest {
        Some(highest) => highest <= 3 && rows.iter().map(chance).product::<f64>() < 0.01,
        None => rows.len() >= 2 * by_mark.len() && by_mark.len() <= 4,
    };
    is_telling.then_some((kinds, dearest + 2))
}
