//! Finds the tests in a file that starts with their number.

use super::document::Document;

/// One line, and then as many more as `extra` plus the sum of those of its numbers that `counts` marks.
#[derive(Clone, Copy)]
struct Part {
    counts: u32,
    extra: i64,
}

/// For each reading that fits the whole file: the line on which each test starts, and the end.
pub fn readings(document: &Document) -> Vec<Vec<usize>> {
    let Some(tests) = document.lines.first().and_then(|line| line.first()?.number()) else {
        return Vec::new();
    };
    let parts =
        Vec::from_iter((0..8).flat_map(|counts| (-1..=4).map(move |extra| Part { counts, extra })));
    let pairs = parts.iter().flat_map(|&first| {
        parts.iter().filter(|it| it.counts > 0).map(move |&second| vec![first, second])
    });
    let patterns = parts.iter().map(|&part| vec![part]).chain(pairs);
    let mut found = Vec::new();
    for starts in patterns
        .filter(|_| tests > 1)
        .filter_map(|pattern| split(document, tests as usize, &pattern))
    {
        if !found.contains(&starts) && found.len() < 3 {
            found.push(starts);
        }
    }
    found
}

fn split(document: &Document, tests: usize, pattern: &[Part]) -> Option<Vec<usize>> {
    let (lines, mut starts) = (&document.lines, vec![1]);
    while starts.len() <= tests {
        let mut at = starts[starts.len() - 1];
        // Tests of more than a line all start with lines of one length.
        (lines.get(at)?.len() == lines[1].len() || lines.len() == tests + 1).then_some(())?;
        for Part { counts, extra } in pattern {
            let mut marked = (0..3).filter(|token| counts >> token & 1 == 1);
            let more = marked.try_fold(*extra, |sum, token| {
                sum.checked_add(lines.get(at)?.get(token)?.number()?)
            })?;
            at = at.checked_add(usize::try_from(more).ok()?)?.checked_add(1)?;
        }
        starts.push(at);
    }
    (starts[tests] == lines.len()).then_some(starts)
}
