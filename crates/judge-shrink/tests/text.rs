//! Each format starts large and random, and has to reach the least input that its closure fails.

use judge_shrink::{Reducer, Trial, size, text};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

type Random = Xoshiro256PlusPlus;

struct Lines<'a>(std::str::Lines<'a>);

impl Lines<'_> {
    fn row(
        &mut self,
        length: usize,
        values: std::ops::RangeInclusive<usize>,
    ) -> Option<Vec<usize>> {
        let row = self
            .0
            .next()?
            .split(' ')
            .map(|word| word.parse().ok().filter(|it| values.contains(it)));
        row.collect::<Option<Vec<_>>>().filter(|row| row.len() == length)
    }
}

fn line(values: impl IntoIterator<Item = usize>) -> String {
    Vec::from_iter(values.into_iter().map(|it| it.to_string())).join(" ") + "\n"
}

fn random_row(random: &mut Random, length: usize, highest: usize) -> String {
    line((0..length).map(|_| random.random_range(1..=highest)))
}

/// `fails` reads an input, and gives `None` if it is invalid.
#[track_caller]
fn reaches(
    least: usize,
    generate: impl Fn(&mut Random) -> String,
    fails: impl Fn(&mut Lines) -> Option<bool> + Sync,
) {
    let oracle = |input: &[u8]| {
        let mut lines = Lines(str::from_utf8(input).unwrap().lines());
        Some(match fails(&mut lines).filter(|_| lines.0.next().is_none()) {
            Some(true) => Trial::Fails,
            Some(false) => Trial::Passes,
            None => Trial::Invalid,
        })
    };
    for seed in 0..3 {
        let mut random = Random::seed_from_u64(seed);
        let start = (0..1000)
            .map(|_| generate(&mut random))
            .find(|it| oracle(it.as_bytes()) == Some(Trial::Fails));
        let mut reducer = Reducer::new(start.unwrap().into_bytes(), &oracle, 1, None);
        text::shrink(&mut reducer, None).unwrap();
        assert_eq!(oracle(reducer.best()), Some(Trial::Fails));
        assert_eq!(
            size(reducer.best()).0,
            least,
            "seed {seed}:\n{}",
            String::from_utf8_lossy(reducer.best())
        );
    }
}

#[test]
fn a_tree_with_values_and_queries() {
    let generate = |random: &mut Random| {
        let mut labels = Vec::from_iter(1..=300);
        labels.shuffle(random);
        let edges = String::from_iter(
            (1..300).map(|it| line([labels[it], labels[random.random_range(0..it)]])),
        );
        format!(
            "300 40\n{}{edges}{}",
            random_row(random, 300, 1_000_000),
            String::from_iter((0..40).map(|_| random_row(random, 2, 300)))
        )
    };
    // Some query starts at a vertex with three neighbours.
    reaches(2 + 4 + 6 + 2, generate, |lines| {
        let [n, q] = lines.row(2, 1..=300)?[..] else { return None };
        lines.row(n, 1..=1_000_000)?;
        let (mut parts, mut degrees) = (Vec::from_iter(0..=n), vec![0; n + 1]);
        for _ in 1..n {
            let ends = lines.row(2, 1..=n).filter(|ends| parts[ends[0]] != parts[ends[1]])?;
            let (from, to) = (parts[ends[0]], parts[ends[1]]);
            parts.iter_mut().filter(|part| **part == from).for_each(|part| *part = to);
            ends.iter().for_each(|&end| degrees[end] += 1);
        }
        (0..q).try_fold(false, |any, _| Some(any | (degrees[lines.row(2, 1..=n)?[0]] >= 3)))
    });
}

#[test]
fn a_permutation_with_a_long_cycle() {
    let generate = |random: &mut Random| {
        let mut values = Vec::from_iter(1..=500);
        values.shuffle(random);
        format!("500\n{}", line(values))
    };
    reaches(1 + 15, generate, |lines| {
        let n = lines.row(1, 1..=500)?[0];
        let next = lines.row(n, 1..=n).filter(|row| (1..=n).all(|it| row.contains(&it)))?;
        Some((1..=n).any(|start| {
            std::iter::successors(Some(next[start - 1]), |it| Some(next[it - 1]))
                .take(14)
                .all(|it| it != start)
        }))
    });
}

#[test]
fn several_tests_each_with_a_grid_of_digits() {
    let generate = |random: &mut Random| {
        let mut test = |_| {
            let (rows, columns) = (random.random_range(1..12), random.random_range(1..12));
            line([rows, columns])
                + &String::from_iter(
                    (0..rows)
                        .map(|_| random_row(random, columns, 2).replace(' ', "").replace('2', "0")),
                )
        };
        format!("30\n{}", String::from_iter((0..30).map(&mut test)))
    };
    // A test after the first has two ones, one above the other.
    reaches(1 + 3 + 4, generate, |lines| {
        (0..lines.row(1, 1..=30)?[0]).try_fold(false, |any, test| {
            let [rows, columns] = lines.row(2, 1..=12)?[..] else { return None };
            let grid = (0..rows).map(|_| {
                lines
                    .0
                    .next()
                    .filter(|it| it.len() == columns && it.trim_matches(['0', '1']).is_empty())
            });
            let grid = grid.collect::<Option<Vec<_>>>()?;
            Some(
                any | (test > 0
                    && grid
                        .windows(2)
                        .any(|it| it[0].chars().zip(it[1].chars()).any(|pair| pair == ('1', '1')))),
            )
        })
    });
}

#[test]
fn balanced_brackets() {
    let generate = |random: &mut Random| {
        let mut word = String::new();
        (0..60).for_each(|_| word.insert_str(random.random_range(0..=word.len()), "()"));
        format!("120\n{word}\n")
    };
    reaches(1 + 8, generate, |lines| {
        let length = lines.row(1, 2..=120)?[0];
        let word = lines.0.next().filter(|word| word.len() == length)?;
        let depth = word
            .chars()
            .try_fold(0u32, |depth, it| depth.checked_add_signed([1, -1]["()".find(it)?]))?;
        (depth == 0).then(|| word.contains("(((("))
    });
}

#[test]
fn any_text_is_taken_without_a_panic() {
    let pieces = [
        "0",
        "1",
        "2",
        "3",
        "-1",
        "9223372036854775807",
        "-9223372036854775808",
        "ab",
        "(",
        "01",
        "é",
        "\n",
        "\n",
        "\n",
    ];
    let mut random = Random::seed_from_u64(1);
    for _ in 0..150 {
        let start = String::from_iter(
            (0..random.random_range(0..14))
                .flat_map(|_| [pieces[random.random_range(0..pieces.len())], " "]),
        );
        let oracle = |input: &[u8]| {
            Some(if input.iter().map(|&it| usize::from(it)).sum::<usize>() % 23 == 0 {
                Trial::Fails
            } else {
                Trial::Passes
            })
        };
        let mut reducer = Reducer::new(start.clone().into_bytes(), &oracle, 1, None);
        text::shrink(&mut reducer, None).unwrap();
        assert!(size(reducer.best()) <= size(start.as_bytes()), "{start:?}");
    }
}

#[test]
fn a_count_shrinks_with_the_list_the_lines_or_the_word_that_it_counts() {
    let shrunk = |start: &str, fails: &(dyn Fn(&mut Lines) -> Option<bool> + Sync)| {
        let oracle = |input: &[u8]| {
            let mut lines = Lines(str::from_utf8(input).unwrap().lines());
            let fails = fails(&mut lines).filter(|_| lines.0.next().is_none());
            Some(if fails == Some(true) { Trial::Fails } else { Trial::Passes })
        };
        let mut reducer = Reducer::new(start.into(), &oracle, 1, None);
        text::shrink(&mut reducer, None);
        String::from_utf8(reducer.best().to_vec()).unwrap()
    };
    let is_unsorted = |lines: &mut Lines| {
        let count = lines.row(1, 0..=99)?[0];
        Some(!lines.row(count, 0..=99)?.is_sorted())
    };
    assert_eq!(shrunk("6\n10 20 35 31 50 60\n", &is_unsorted), "2\n1 0\n");
    let has_loop = |lines: &mut Lines| {
        let head = lines.row(2, 0..=99)?;
        let edges = (0..head[1]).map(|_| lines.row(2, 1..=head[0])).collect::<Option<Vec<_>>>()?;
        Some(edges.iter().any(|edge| edge[0] == edge[1]))
    };
    assert_eq!(shrunk("9 5\n1 2\n3 4\n7 7\n5 9\n2 8\n", &has_loop), "1 1\n1 1\n");
    let has_twins = |lines: &mut Lines| {
        let (length, word) = (lines.row(1, 0..=99)?[0], lines.0.next()?);
        Some(word.len() == length && word.contains("zz"))
    };
    assert_eq!(shrunk("9\nabczzdefg\n", &has_twins), "2\nzz\n");
}
