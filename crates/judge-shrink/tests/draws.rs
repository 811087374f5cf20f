//! Generators as closures. Each bug needs too much for chance alone to find it small.

use judge_model::{Draw, Drawn, Script, WRAPS};
use judge_shrink::{Reducer, Trial, draws};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// Draws up to a highest value, at a site.
type Source<'a> = &'a mut dyn FnMut(u64, u64) -> u64;

/// Plays a script as the hooks do.
fn play(generate: fn(Source) -> Vec<Vec<u64>>, script: &Script) -> Drawn {
    let (mut unused, mut draws, mut zeros) = (script.draws.clone(), Vec::new(), 0..script.zeros);
    let mut random = Xoshiro256PlusPlus::seed_from_u64(script.seed);
    let rows = generate(&mut |site, highest| {
        let scripted =
            unused.iter().position(|draw| draw.site == site).map(|at| unused.remove(at).value);
        let value = scripted
            .or_else(|| zeros.next().map(|_| 0))
            .unwrap_or_else(|| random.next_u64() | WRAPS);
        let value = if value >= WRAPS { value % (highest + 1) } else { value.min(highest) };
        draws.push(Draw { site, value, highest });
        value
    });
    let line = |row: &Vec<u64>| Vec::from_iter(row.iter().map(u64::to_string)).join(" ") + "\n";
    Drawn { input: String::from_iter(rows.iter().map(line)).into_bytes(), draws, rewinds: false }
}

fn shrunk(generate: fn(Source) -> Vec<Vec<u64>>, fails: fn(&[Vec<u64>]) -> bool) -> String {
    let oracle = |input: &[u8]| {
        let row = |line: &str| line.split_whitespace().map(|word| word.parse().unwrap()).collect();
        Some(if fails(&Vec::from_iter(str::from_utf8(input).unwrap().lines().map(row))) {
            Trial::Fails
        } else {
            Trial::Passes
        })
    };
    let mut starts = (0..10_000).map(|seed| play(generate, &Script { seed, ..Script::default() }));
    let start =
        starts.find(|it| it.draws.len() > 60 && oracle(&it.input) == Some(Trial::Fails)).unwrap();
    let results = [1, 3].map(|jobs| {
        let mut reducer = Reducer::new(start.input.clone(), &oracle, jobs, None);
        draws::shrink(&mut reducer, start.clone(), &|script| Some(play(generate, script))).unwrap();
        String::from_utf8(reducer.best().to_vec()).unwrap()
    });
    assert_eq!(results[0], results[1]);
    results[0].clone()
}

#[test]
fn parallel_arrays_lose_the_same_items() {
    let generate = |draw: Source| {
        let n = 1 + draw(0, 200);
        vec![
            vec![n],
            (0..n).map(|_| draw(1, 300)).collect(),
            (0..n).map(|_| draw(2, 300)).collect(),
        ]
    };
    assert_eq!(
        shrunk(generate, |rows| rows[1].iter().zip(&rows[2]).any(|pair| pair == (&77, &201))),
        "1\n77\n201\n"
    );
}

#[test]
fn a_matrix_loses_rows_and_columns() {
    let generate = |draw: Source| {
        let (rows, columns) = (1 + draw(0, 20), 1 + draw(1, 20));
        (0..rows).map(|_| (0..columns).map(|_| draw(2, 400)).collect()).collect()
    };
    let fails = |rows: &[Vec<u64>]| {
        rows.windows(2).any(|it| it[0].iter().zip(&it[1]).any(|pair| pair == (&123, &321)))
    };
    assert_eq!(shrunk(generate, fails), "123\n321\n");
}

#[test]
fn a_length_may_come_from_a_fraction() {
    let generate = |draw: Source| {
        let length = 1 + ((draw(0, (1 << 53) - 1) * 150) >> 53);
        vec![(0..length).map(|_| draw(1, 500)).collect()]
    };
    assert_eq!(
        shrunk(generate, |rows| rows[0].iter().skip_while(|&&it| it != 44).any(|&it| it == 333)),
        "44 333\n"
    );
}
