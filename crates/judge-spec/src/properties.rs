//! Whether a list or a word has a property, and where it first lacks it.

use crate::model::PropertyKind;
use foldhash::HashSet;

/// What is wrong, and in which row if that can be said.
pub type Breach = (Option<usize>, String);

/// The last below 2^64, where the test for primes ends.
pub const LARGEST_PRIME: i128 = u64::MAX as i128 - 58;

pub fn is_prime(number: i128) -> bool {
    u64::try_from(number).is_ok_and(primal_check::miller_rabin)
}

/// The pairs of brackets that are whole among these letters.
pub fn brackets(letters: &[u8]) -> Vec<[u8; 2]> {
    [*b"()", *b"[]", *b"{}", *b"<>"]
        .into_iter()
        .filter(|pair| pair.iter().all(|it| letters.contains(it)))
        .collect()
}

pub fn of_word(kind: PropertyKind, word: &[u8], letters: &[u8]) -> Option<String> {
    if kind != PropertyKind::Balanced {
        let rank = |letter: &u8| letters.partition_point(|it| it <= letter) as i128;
        if kind == PropertyKind::Permutation && word.len() != letters.len() {
            return Some("a letter is missing".to_string());
        }
        let (place, what) = of_list(kind, &Vec::from_iter(word.iter().map(rank)), 1, 0)?;
        return Some(format!("at letter {}, {what}", place.unwrap_or(0) + 1));
    }
    let (pairs, mut open) = (brackets(letters), Vec::new());
    for (place, letter) in word.iter().enumerate() {
        open.extend(pairs.iter().find(|pair| pair[0] == *letter).map(|pair| pair[1]));
        if pairs.iter().any(|pair| pair[1] == *letter) && open.pop() != Some(*letter) {
            return Some(format!("the bracket at letter {} has no partner", place + 1));
        }
    }
    (!open.is_empty()).then(|| "a bracket stays open".to_string())
}

/// A long list is held in 64 bits where it can be.
pub trait Cell: Copy + Ord + std::hash::Hash + std::fmt::Display + Into<i128> {}
impl Cell for i64 {}
impl Cell for i128 {}

/// `cells` are rows of `width` values. `vertices` is for a graph.
pub fn of_list<T: Cell>(
    kind: PropertyKind,
    cells: &[T],
    width: usize,
    vertices: i128,
) -> Option<Breach> {
    let at = |row: Option<usize>, what: &str| row.map(|row| (Some(row), what.to_string()));
    let unordered =
        |is_wrong: fn(&[T]) -> bool| cells.windows(2).position(is_wrong).map(|row| row + 1);
    match kind {
        PropertyKind::Sorted => {
            at(unordered(|it| it[0] > it[1]), "a value is below the one before it")
        }
        PropertyKind::Increasing => {
            at(unordered(|it| it[0] >= it[1]), "a value is not above the one before it")
        }
        PropertyKind::Permutation => {
            let stray =
                cells.iter().position(|&it| !(1..=cells.len() as i128).contains(&it.into()));
            at(stray, &format!("a value is outside 1 to {}", cells.len()))
                .or_else(|| of_list(PropertyKind::Distinct, cells, 1, 0))
        }
        _ if kind.is_of_graph() => of_graph(kind, cells.as_chunks().0, vertices),
        _ => at(first_repeat(cells.chunks(width)), "a value comes again"),
    }
}

fn first_repeat<T: std::hash::Hash + Eq>(
    mut rows: impl ExactSizeIterator<Item = T>,
) -> Option<usize> {
    let mut seen = HashSet::with_capacity_and_hasher(rows.len(), Default::default());
    rows.position(|row| !seen.insert(row))
}

fn of_graph<T: Cell>(kind: PropertyKind, edges: &[[T; 2]], vertices: i128) -> Option<Breach> {
    let at = |row: usize, what: &str| {
        Some((Some(row), format!("the edge {} {} {what}", edges[row][0], edges[row][1])))
    };
    if let Some(row) =
        edges.iter().position(|edge| edge.iter().any(|&end| !(1..=vertices).contains(&end.into())))
    {
        return at(row, &format!("has an end outside 1 to {vertices}"));
    }
    if let Some(row) =
        edges.iter().position(|[u, v]| u == v).filter(|_| kind != PropertyKind::Connected)
    {
        return at(row, "is a loop");
    }
    match kind {
        PropertyKind::Simple => {
            return at(
                first_repeat(edges.iter().map(|&[u, v]| (u.min(v), u.max(v))))?,
                "comes again",
            );
        }
        PropertyKind::Acyclic => return at(edge_on_cycle(edges)?, "lies on a cycle"),
        // This also bounds the memory below.
        _ if vertices > edges.len() as i128 + 1 => {
            return Some((None, format!("there are too few edges to join {vertices} vertices")));
        }
        _ => {}
    }
    let (mut leaders, mut parts) = (Vec::from_iter(0..=vertices.max(0) as u32), vertices);
    for (row, edge) in edges.iter().enumerate() {
        let [u, v] = edge.map(|end| leader(&mut leaders, end.into() as u32));
        if u == v && kind.is_tree() {
            return at(row, "closes a cycle");
        }
        leaders[u.max(v) as usize] = u.min(v);
        parts -= i128::from(u != v);
    }
    match kind {
        _ if parts > 1 => Some((None, format!("the graph has {parts} parts"))),
        PropertyKind::Path => {
            let mut degrees = vec![0u8; vertices.max(0) as usize + 1];
            let mut is_third = |end: T| {
                let degree = &mut degrees[end.into() as usize];
                *degree += 1;
                *degree > 2
            };
            at(
                edges.iter().position(|&[u, v]| is_third(u) | is_third(v))?,
                "is the third at a vertex",
            )
        }
        PropertyKind::Star => {
            let misses = |centre: &T| edges.iter().position(|edge| !edge.contains(centre));
            at(
                edges.first()?.iter().map(misses).collect::<Option<Vec<_>>>()?.into_iter().max()?,
                "misses the centre",
            )
        }
        _ => None,
    }
}

fn leader(leaders: &mut [u32], mut vertex: u32) -> u32 {
    while leaders[vertex as usize] != vertex {
        leaders[vertex as usize] = leaders[leaders[vertex as usize] as usize];
        vertex = leaders[vertex as usize];
    }
    vertex
}

/// By a search in depth. Vertices are ranked first, as few of them may have edges.
fn edge_on_cycle<T: Cell>(edges: &[[T; 2]]) -> Option<usize> {
    let mut names = edges.as_flattened().to_vec();
    names.sort_unstable();
    names.dedup();
    let mut leaving = vec![Vec::new(); names.len()];
    for (row, edge) in edges.iter().enumerate() {
        let [from, to] = edge.map(|end| names.partition_point(|&it| it < end));
        leaving[from].push((to, row));
    }
    let mut is_open = vec![false; names.len()];
    for start in 0..names.len() {
        let mut stack = vec![start];
        while let Some(&vertex) = stack.last() {
            let next = leaving[vertex].pop();
            is_open[vertex] = next.is_some();
            match next {
                Some((to, row)) if is_open[to] => return Some(row),
                Some((to, _)) => stack.push(to),
                None => _ = stack.pop(),
            }
        }
    }
    None
}
