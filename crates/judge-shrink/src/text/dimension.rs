//! Drops some of the things that one count counts: their rows, columns or letters go, the count
//! falls, and the numbers that name them are renumbered.

use super::document::{Document, Token};
use super::outline::{Id, List, Outline, Rounds};
use std::collections::{BTreeMap, HashSet, VecDeque};
use std::ops::Range;
use std::sync::Arc;

/// Ids are followed through links only for a count up to this, as that takes memory for each.
const MOST_LINKED: usize = 5_000_000;

/// What becomes of a number that names something dropped.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Heir {
    /// The vertex that an edge joins it to. A tree stays a tree, and a graph connected.
    Adjacent,
    /// What its own entry names: its parent, or the next in its cycle.
    Entry,
    /// The numbers that are left are ranked, so a permutation stays one.
    Rank,
    /// The nearest that is left, as suits the ends of a range.
    Neighbour,
    /// Nothing: its row or token goes too.
    Nothing,
    /// It stays as it is, for it may be no id.
    Unchanged,
}

pub struct Dimension {
    outline: Arc<Outline>,
    count: usize,
    pub heir: Heir,
    /// Whether only the ends of edges are taken for ids.
    pub is_of_edges_only: bool,
    pub len: usize,
}

/// The rounds to drop from each list.
type Gone = BTreeMap<usize, Vec<Range<usize>>>;

/// Every way to shorten a count, the likeliest first.
pub fn dimensions(outline: &Arc<Outline>, count: usize) -> Vec<Dimension> {
    let len = outline.counts[count].value.clamp(0, i64::MAX.into()) as usize;
    let with = |heir, is_of_edges_only| Dimension {
        outline: outline.clone(),
        count,
        heir,
        is_of_edges_only,
        len,
    };
    let (sample, ids) = (with(Heir::Unchanged, false), &outline.counts[count].ids);
    let (edges, has_entries) = (sample.edges().count(), sample.entries().next().is_some());
    let ways = [
        (Heir::Adjacent, false, edges > 0 && len <= MOST_LINKED),
        (Heir::Adjacent, true, edges > 0 && len <= MOST_LINKED && 2 * edges < ids.len()),
        (Heir::Entry, false, has_entries),
        (Heir::Rank, false, has_entries),
        (Heir::Neighbour, false, !ids.is_empty()),
        (Heir::Nothing, false, ids.iter().any(|id| id.round.is_some())),
        (Heir::Unchanged, false, true),
    ];
    ways.into_iter()
        .filter(|way| way.2)
        .map(|(heir, is_of_edges_only, _)| with(heir, is_of_edges_only))
        .collect()
}

impl Dimension {
    fn ids(&self) -> &[Id] {
        &self.outline.counts[self.count].ids
    }

    /// The first two ids of each row, in the first list that has two side by side.
    fn edges(&self) -> impl Iterator<Item = &[Id; 2]> {
        let rows = self.ids().chunk_by(|a, b| a.round.is_some() && a.round == b.round);
        let mut pairs = rows
            .filter_map(|row| row.first_chunk::<2>().filter(|[a, b]| a.place.1 + 1 == b.place.1))
            .peekable();
        let first = pairs.peek().map(|pair| (pair[0].slot, pair[0].round.map(|it| it.0)));
        pairs.take_while(move |pair| Some((pair[0].slot, pair[0].round.map(|it| it.0))) == first)
    }

    /// Ids in a list with one entry for each thing counted, each with the thing that it belongs to.
    fn entries(&self) -> impl Iterator<Item = (usize, &Id)> {
        let owned = self.ids().iter().filter_map(|id| {
            let (list, round) = id.round?;
            let (count, length) = self.outline.lists[list].count?;
            (count == self.count && length.factor == 1)
                .then_some((round + usize::from(length.offset < 0), id))
        });
        let mut owned = owned.peekable();
        let slot = owned.peek().map(|(_, id)| id.slot);
        owned.filter(move |(_, id)| Some(id.slot) == slot)
    }

    /// For each thing in `run` that is linked to one outside it, that one.
    fn heirs(&self, document: &Document, run: &Range<usize>) -> Vec<Option<usize>> {
        let named = |id: &Id| index_at(document, id).filter(|&it| it < self.len);
        let links: Vec<(usize, usize)> = match self.heir {
            Heir::Adjacent => self
                .edges()
                .filter_map(|[a, b]| named(a).zip(named(b)))
                .flat_map(|(a, b)| [(a, b), (b, a)])
                .collect(),
            Heir::Entry => {
                self.entries().filter_map(|(owner, id)| Some((named(id)?, owner))).collect()
            }
            _ => return Vec::new(),
        };
        let mut links = Vec::from_iter(links.into_iter().filter(|(_, to)| run.contains(to)));
        links.sort_unstable();
        let mut heirs = vec![None; run.len()];
        let mut queue = VecDeque::from_iter(
            links.iter().filter(|(from, _)| !run.contains(from)).map(|&(from, to)| (to, from)),
        );
        while let Some((thing, heir)) = queue.pop_front() {
            if heirs[thing - run.start].is_none() {
                heirs[thing - run.start] = Some(heir);
                let onward = links[links.partition_point(|it| it.0 < thing)..]
                    .iter()
                    .take_while(|it| it.0 == thing);
                queue.extend(onward.map(|&(_, to)| (to, heir)));
            }
        }
        heirs
    }

    pub fn without(&self, document: &Document, run: Range<usize>) -> Option<Document> {
        let (outline, mut edited, mut gone) = (&*self.outline, document.clone(), Gone::new());
        edited.lower_count(outline.counts[self.count].place, run.len())?;
        if !matches!(self.heir, Heir::Unchanged | Heir::Rank) {
            let heirs = (run.len() < self.len).then(|| self.heirs(document, &run))?;
            let ends = self.edges().flatten().filter(|_| self.is_of_edges_only);
            for id in ends.chain(self.ids().iter().filter(|_| !self.is_of_edges_only)) {
                let Some(mut named) = index_at(document, id) else { continue };
                if let (Heir::Nothing, Some((list, round))) = (self.heir, id.round) {
                    gone.entry(list)
                        .or_default()
                        .extend(run.contains(&named).then_some(round..round + 1));
                }
                if run.contains(&named) {
                    named = heirs
                        .get(named - run.start)
                        .copied()
                        .flatten()
                        .unwrap_or(run.start.checked_sub(1).unwrap_or(run.end));
                }
                edited[id.place] = Token::Number(
                    (if named >= run.end { named - run.len() } else { named }) as i64 + id.first,
                );
            }
        }
        if self.heir == Heir::Adjacent {
            self.drop_merged_edges(document, &mut edited, &mut gone);
        }
        for (&list, rounds) in &mut gone {
            rounds.dedup();
            if let Some((count, length)) = outline.lists[list].count.filter(|it| it.0 != self.count)
            {
                edited.lower_count(
                    outline.counts[count].place,
                    rounds.len() / length.factor as usize,
                )?;
            }
        }
        for &list in &outline.counts[self.count].lists {
            let (_, length) = outline.lists[list].count?;
            // A list that is one short has nothing for the first thing.
            let start =
                (length.factor as usize * run.start).saturating_sub(usize::from(length.offset < 0));
            gone.entry(list).or_insert_with(|| {
                Vec::from_iter(Some(start..start + length.factor as usize * run.len()))
            });
        }
        if self.heir == Heir::Rank {
            self.rank(&mut edited, &run);
        }
        drop_rounds(outline, edited, &gone)
    }

    /// Those that merging vertices made a loop or a repeat. Sorted ends stay sorted.
    fn drop_merged_edges(&self, original: &Document, edited: &mut Document, gone: &mut Gone) {
        let ends =
            |document: &Document, edge: &[Id; 2]| edge.map(|end| document[end.place].number());
        let unordered = |[a, b]: [Option<i64>; 2]| [a.min(b), a.max(b)];
        let were_sorted = self.edges().all(|edge| ends(original, edge).is_sorted());
        let mut seen = HashSet::new();
        let had_repeats = !self.edges().all(|edge| seen.insert(unordered(ends(original, edge))));
        seen.clear();
        for edge in self.edges() {
            let ([old_a, old_b], [a, b]) = (ends(original, edge), ends(edited, edge));
            if were_sorted && a > b {
                edited.lines[edge[0].place.0].swap(edge[0].place.1, edge[1].place.1);
            }
            let is_kept =
                (a != b || old_a == old_b) && (seen.insert(unordered([a, b])) || had_repeats);
            edge[0].round.into_iter().for_each(|(list, round)| {
                gone.entry(list).or_default().extend((!is_kept).then_some(round..round + 1))
            });
        }
    }

    fn rank(&self, edited: &mut Document, run: &Range<usize>) {
        let mut kept = Vec::from_iter(
            self.ids().iter().filter(|id| id.round.is_some_and(|(_, round)| !run.contains(&round))),
        );
        kept.sort_by_key(|id| id.slot);
        for column in kept.chunk_by(|a, b| a.slot == b.slot) {
            let mut sorted = Vec::from_iter(column.iter().map(|id| edited[id.place].clone()));
            sorted.sort();
            sorted.dedup();
            for id in column {
                edited[id.place] = Token::Number(
                    id.first + sorted.partition_point(|it| *it < edited[id.place]) as i64,
                );
            }
        }
    }
}

fn index_at(document: &Document, id: &Id) -> Option<usize> {
    usize::try_from(document[id.place].number()?.checked_sub(id.first)?).ok()
}

pub fn drop_rounds(outline: &Outline, mut edited: Document, gone: &Gone) -> Option<Document> {
    let (mut is_line_gone, mut tokens) = (vec![false; edited.lines.len()], Vec::new());
    for (&list, runs) in gone {
        let List { rounds, len, .. } = &outline.lists[list];
        for run in runs {
            (run.end <= *len).then_some(())?;
            match *rounds {
                Rounds::Lines(ref starts) => {
                    is_line_gone[starts[run.start]..starts[run.end]].fill(true)
                }
                Rounds::Tokens((line, first)) => {
                    tokens.push((line, first + run.start, first + run.end))
                }
                Rounds::Letters(word) => edited[word] = edited[word].without(run.clone())?,
            }
        }
    }
    tokens.sort_unstable();
    for runs in tokens.chunk_by(|a, b| a.0 == b.0) {
        let (mut places, mut runs_left) = (0.., runs);
        edited.lines[runs[0].0].retain(|_| {
            let place = places.next().unwrap_or(0);
            runs_left = &runs_left[runs_left.iter().take_while(|run| run.2 <= place).count()..];
            runs_left.first().is_none_or(|run| place < run.1)
        });
    }
    let mut is_gone = is_line_gone.into_iter();
    edited.lines.retain(|_| is_gone.next() == Some(false));
    Some(edited)
}
