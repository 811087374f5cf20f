//! Drops some of the things that one count counts: their rows, columns or characters go, the count
//! falls, and the numbers that name them are renumbered.

use super::document::{Document, Place, Token};
use super::layout::{HEADER_TOKENS, Layout, Section, Width};
use std::collections::{BTreeMap, HashSet, VecDeque};
use std::ops::Range;
use std::sync::Arc;

/// Ids are not followed for a count above this, as that takes memory for each.
const MOST_IDS: i64 = 5_000_000;

/// What becomes of a number that names something dropped.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Heir {
    /// The nearest that is left, as suits the ends of a range.
    Neighbour,
    /// The vertex that an edge joins it to. A tree stays a tree, and a graph connected.
    Adjacent,
    /// What its own entry names: its parent, or the next in its cycle.
    Entry,
    /// Nothing: its row or token goes too.
    Nothing,
    /// The numbers that are left are ranked, so a permutation stays one.
    Rank,
}

/// Numbers that may be ids: a column, or part of one, or all of a section.
#[derive(Clone)]
struct Ids {
    section: usize,
    column: Option<usize>,
    places: Arc<[Place]>,
    highest: i64,
}

pub struct Dimension {
    layout: Arc<Layout>,
    pub count: Place,
    pub len: usize,
    ids: Vec<Ids>,
    first_id: i64,
    heir: Heir,
}

/// Every reading of a layout's counts, the likeliest first for each.
pub fn dimensions(document: &Document, layout: Layout) -> Vec<Dimension> {
    let (layout, mut all) = (Arc::new(layout), Vec::new());
    let headers = layout
        .sections
        .iter()
        .filter(|it| it.is_header() && document.lines[it.lines.start].len() <= HEADER_TOKENS);
    for (count, value) in
        headers.flat_map(|it| document.numbers(it.lines.clone())).filter(|it| it.1 > 0)
    {
        let dimension = |ids: &[Ids], first_id, heir| Dimension {
            layout: layout.clone(),
            count,
            len: value as usize,
            ids: ids.to_vec(),
            first_id,
            heir,
        };
        for first_id in [1, 0].into_iter().filter(|_| (2..=MOST_IDS).contains(&value)) {
            for ids in id_choices(
                document,
                &layout,
                possible_ids(document, &layout, count, first_id..first_id + value),
                value,
            ) {
                let sample = dimension(&ids, first_id, Heir::Neighbour);
                let heirs = [
                    sample.edges().next().map(|_| Heir::Adjacent),
                    sample.own_list().map(|_| Heir::Entry),
                    sample.own_list().map(|_| Heir::Rank),
                    Some(Heir::Neighbour),
                    Some(Heir::Nothing),
                ];
                all.extend(heirs.into_iter().flatten().map(|heir| dimension(&ids, first_id, heir)));
            }
        }
        all.extend(layout.is_count(count).then(|| dimension(&[], 1, Heir::Neighbour)));
    }
    all.sort_by_key(|dimension| !dimension.ids.is_empty());
    all
}

/// The groups of numbers after a count that lie in `range`, or just below it as a mark for none.
fn possible_ids(document: &Document, layout: &Layout, count: Place, range: Range<i64>) -> Vec<Ids> {
    let group = |section, column, places: Vec<Place>| {
        let values =
            places.iter().map(|&place| document[place].number()).collect::<Option<Vec<_>>>()?;
        let (lowest, highest) = (*values.iter().min()?, *values.iter().max()?);
        (lowest >= -1 && highest < range.end)
            .then(|| (lowest, Ids { section, column, places: places.into(), highest }))
    };
    let mut groups = Vec::new();
    let later =
        layout.sections.iter().enumerate().filter(|(_, section)| section.lines.start >= count.0);
    // In a file of several tests, the count's reach ends with the last section that it explains.
    let repeats = |it: &Section| {
        it.is_header()
            && count.0 > 0
            && it.lines.start > count.0 + 1
            && document.lines[it.lines.start].len() == document.lines[count.0].len()
    };
    for (index, section) in later.take_while(|(_, section)| !repeats(section)) {
        let places = document
            .places(section.lines.clone())
            .filter(|&it| it != count && !(section.is_header() && layout.is_count(it)));
        match section.width {
            Some(Width::Letters(_)) => {}
            Some(Width::Tokens(_)) => groups.extend(group(index, None, places.collect())),
            None => {
                let mut columns = BTreeMap::<usize, Vec<Place>>::new();
                places.for_each(|place| {
                    columns.entry(place.1.min(HEADER_TOKENS)).or_default().push(place)
                });
                for (column, places) in columns {
                    // A column may hold ids in only some kinds of query.
                    let mut kinds = BTreeMap::<&Token, Vec<Place>>::new();
                    places.iter().for_each(|&place| {
                        kinds.entry(&document[(place.0, 0)]).or_default().push(place)
                    });
                    match group(index, Some(column), places) {
                        Some(whole) => groups.push(whole),
                        None if kinds.len() <= 4 && column > 0 => groups.extend(
                            kinds.into_values().flat_map(|it| group(index, Some(column), it)),
                        ),
                        None => {}
                    }
                }
            }
        }
    }
    let counts_from_zero = groups.iter().any(|(lowest, _)| *lowest == 0);
    groups
        .into_iter()
        .filter(|_| range.start == 1 || counts_from_zero)
        .map(|(_, ids)| ids)
        .collect()
}

/// Which of them really are ids. A first column may be a query's kind, and a last one a weight.
fn id_choices(
    document: &Document,
    layout: &Layout,
    possible: Vec<Ids>,
    count: i64,
) -> Vec<Vec<Ids>> {
    let in_header = |ids: &Ids| layout.sections[ids.section].is_header();
    let is_kind = |ids: &Ids| {
        ids.column == Some(0) && ids.highest <= 4 && document.lines[ids.places[0].0].len() > 1
    };
    let is_weight = |ids: &Ids| {
        ids.column > Some(1) && ids.places.iter().all(|it| it.1 + 1 == document.lines[it.0].len())
    };
    let in_block = |ids: &Ids| ids.column.is_some() && !in_header(ids);
    let choices: [&dyn Fn(&Ids) -> bool; 7] = [
        &|ids| !in_header(ids) && 3 * ids.highest > count,
        &|ids| in_block(ids) && ids.column < Some(2),
        &|ids| in_block(ids) && !is_kind(ids) && ids.column < Some(3),
        &|ids| in_block(ids) && !is_weight(ids),
        &|ids| !in_block(ids) && !in_header(ids),
        &|ids| in_header(ids) || (in_block(ids) && ids.column < Some(2)),
        &|_| true,
    ];
    let mut seen = HashSet::from([vec![false; possible.len()]]);
    let distinct =
        choices.into_iter().filter(|choice| seen.insert(possible.iter().map(choice).collect()));
    distinct.map(|choice| possible.iter().filter(|ids| choice(ids)).cloned().collect()).collect()
}

impl Dimension {
    /// The same for a like reading of a smaller input.
    pub fn name(&self) -> impl std::hash::Hash {
        let bound = self.layout.sections.iter().map(|it| (it.height, it.width));
        let bound = Vec::from_iter(bound.enumerate().filter(|(index, _)| {
            self.layout.sections[*index].bounds().any(|it| it.count == self.count)
        }));
        (
            self.count,
            self.heir,
            self.first_id,
            bound,
            Vec::from_iter(self.ids.iter().map(|it| (it.section, it.column))),
        )
    }

    /// Each block with two columns of ids side by side, and the first of the two.
    fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        let pairs = self.ids.windows(2).filter(|pair| {
            let section = &self.layout.sections[pair[0].section];
            let whole = pair.iter().all(|ids| ids.places.len() == section.lines.len());
            section.height.is_some()
                && whole
                && pair[0].section == pair[1].section
                && pair[0].column.map(|it| it + 1) == pair[1].column
        });
        pairs.filter_map(|pair| Some((pair[0].section, pair[0].column?))).take(1)
    }

    /// Ids with one entry for each of the things counted, and how far the entries are shifted.
    fn own_list(&self) -> Option<(&Ids, i64)> {
        self.ids.iter().find_map(|ids| {
            let bound = self.layout.sections[ids.section]
                .bounds()
                .find(|bound| bound.count == self.count)?;
            (ids.places.len() as i64 == self.len as i64 + bound.offset)
                .then_some((ids, bound.offset.min(0)))
        })
    }

    fn index_at(&self, document: &Document, place: Place) -> Option<usize> {
        usize::try_from(document[place].number()? - self.first_id).ok()
    }

    /// For each thing in `run`, the one outside it that takes its place.
    fn heirs(&self, document: &Document, run: &Range<usize>) -> Vec<Option<usize>> {
        let neighbour = run.start.checked_sub(1).unwrap_or(run.end);
        let mut links =
            vec![
                Vec::new();
                if matches!(self.heir, Heir::Adjacent | Heir::Entry) { self.len } else { 0 }
            ];
        match (self.heir, self.edges().next(), self.own_list()) {
            (Heir::Adjacent, Some((section, column)), _) => {
                for line in self.layout.sections[section].lines.clone() {
                    if let [Some(a), Some(b)] =
                        [column, column + 1].map(|it| self.index_at(document, (line, it)))
                    {
                        links[a].push(b);
                        links[b].push(a);
                    }
                }
            }
            (Heir::Entry, _, Some((list, offset))) => {
                for (owner, &place) in (-offset as usize..self.len).zip(list.places.iter()) {
                    self.index_at(document, place)
                        .into_iter()
                        .for_each(|named| links[named].push(owner));
                }
            }
            (Heir::Nothing, ..) => return vec![None; run.len()],
            _ => {}
        }
        let mut heirs = vec![None; run.len()];
        let mut queue =
            VecDeque::from_iter((0..links.len()).filter(|it| !run.contains(it)).map(|it| (it, it)));
        while let Some((thing, heir)) = queue.pop_front() {
            for &next in links[thing].iter().filter(|next| run.contains(next)) {
                if heirs[next - run.start].is_none() {
                    heirs[next - run.start] = Some(heir);
                    queue.push_back((next, heir));
                }
            }
        }
        heirs.into_iter().map(|heir| heir.or(Some(neighbour))).collect()
    }

    pub fn without(&self, document: &Document, run: Range<usize>) -> Option<Document> {
        let mut edited = document.clone();
        edited.lower_count(self.count, run.len())?;
        let mut orphans = HashSet::new();
        if !self.ids.is_empty() && self.heir != Heir::Rank {
            let heirs = (run.len() < self.len).then(|| self.heirs(document, &run))?;
            for &place in self.ids.iter().flat_map(|ids| ids.places.iter()) {
                let Some(named) = self.index_at(document, place) else { continue };
                match if run.contains(&named) { heirs[named - run.start] } else { Some(named) } {
                    Some(heir) => {
                        let heir = if heir >= run.end { heir - run.len() } else { heir };
                        edited[place] = Token::Number(heir as i64 + self.first_id);
                    }
                    None => _ = orphans.insert(place),
                }
            }
        }
        // From the end, so that no section moves before its turn.
        for index in (0..self.layout.sections.len()).rev() {
            self.cut_section(document, &mut edited, index, &run, &orphans)?;
        }
        Some(edited)
    }

    fn cut_section(
        &self,
        original: &Document,
        edited: &mut Document,
        index: usize,
        run: &Range<usize>,
        orphans: &HashSet<Place>,
    ) -> Option<()> {
        let section = &self.layout.sections[index];
        // A list that is one short has nothing for the first thing.
        let own_part = |offset: i64| {
            let start = run.start.saturating_sub(usize::from(offset < 0));
            start..start + run.len()
        };
        let has_ids = self.ids.iter().any(|ids| ids.section == index);
        let by_ids = has_ids && self.heir == Heir::Nothing;
        for line in section.lines.clone() {
            match section.width {
                Some(Width::Tokens(bound)) if by_ids && section.height.is_none() => {
                    let tokens = std::mem::take(&mut edited.lines[line]).into_iter().enumerate();
                    edited.lines[line] = tokens
                        .filter(|(it, _)| !orphans.contains(&(line, *it)))
                        .map(|it| it.1)
                        .collect();
                    if bound.count != self.count {
                        edited.lower_count(
                            bound.count,
                            original.lines[line].len() - edited.lines[line].len(),
                        )?;
                    }
                }
                Some(Width::Tokens(bound)) if bound.count == self.count => {
                    edited.lines[line].get(own_part(bound.offset))?;
                    edited.lines[line].drain(own_part(bound.offset));
                    if has_ids && self.heir == Heir::Rank {
                        rank(&mut edited.lines[line], self.first_id);
                    }
                }
                Some(Width::Letters(bound)) if bound.count == self.count => {
                    edited[(line, 0)] = edited[(line, 0)].without(own_part(bound.offset))?;
                }
                _ => {}
            }
        }
        let Some(height) = section.height else { return Some(()) };
        let edges = self.edges().find(|&(it, _)| it == index && self.heir == Heir::Adjacent);
        let kept: Vec<usize> = match edges {
            Some((_, column)) => simple_edges(original, edited, section.lines.clone(), column),
            None if by_ids => section
                .lines
                .clone()
                .filter(|&it| original.places(it..it + 1).all(|it| !orphans.contains(&it)))
                .collect(),
            None if height.count == self.count => section
                .lines
                .clone()
                .filter(|line| !own_part(height.offset).contains(&(line - section.lines.start)))
                .collect(),
            None => return Some(()),
        };
        if height.count != self.count {
            edited.lower_count(height.count, section.lines.len() - kept.len())?;
        }
        let rows =
            Vec::from_iter(kept.into_iter().map(|line| std::mem::take(&mut edited.lines[line])));
        edited.lines.splice(section.lines.clone(), rows);
        Some(())
    }
}

/// The lines that merging vertices made neither a loop nor a repeat. Sorted ends stay sorted.
fn simple_edges(
    original: &Document,
    edited: &mut Document,
    lines: Range<usize>,
    column: usize,
) -> Vec<usize> {
    let ends = |document: &Document, line| {
        (document[(line, column)].number(), document[(line, column + 1)].number())
    };
    let unordered = |(a, b): (Option<i64>, Option<i64>)| (a.min(b), a.max(b));
    let were_sorted = lines.len() > 3
        && lines.clone().all(|line| ends(original, line) == unordered(ends(original, line)));
    let distinct: HashSet<_> = lines.clone().map(|line| unordered(ends(original, line))).collect();
    let (had_repeats, mut seen) = (distinct.len() < lines.len(), HashSet::new());
    let keep = |&line: &usize| {
        let ((old_a, old_b), (a, b)) = (ends(original, line), ends(edited, line));
        if were_sorted && a > b {
            edited.lines[line].swap(column, column + 1);
        }
        (a != b || old_a == old_b) && (seen.insert(unordered((a, b))) || had_repeats)
    };
    lines.filter(keep).collect()
}

fn rank(tokens: &mut [Token], first: i64) {
    let mut sorted = tokens.to_vec();
    sorted.sort();
    sorted.dedup();
    tokens.iter_mut().for_each(|token| {
        *token = Token::Number(first + sorted.partition_point(|it| it < token) as i64)
    });
}
