//! Each classic still breaks the slip that it is for. The slips are models that count their own steps.

use judge_spec::{Sizes, Spec, Style, classics};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, VecDeque};

const LIST: &str = "n; a[n]; 1 <= n <= 4000; 1 <= a <= 1e9";
const WORD: &str = "s; s in [a-z]; 1 <= len(s) <= 9000";
const GRAPH: &str = "n m; repeat m { u v w }; 4 <= n <= 3000; m <= 6000; 1 <= w <= 1e9";

fn drawn(spec: &str, about: &str, sizes: Sizes) -> String {
    let (spec, classic) = (
        Spec::parse("", spec).unwrap(),
        classics::ALL.iter().find(|it| it.about.contains(about)).unwrap(),
    );
    assert!(classic.suits(spec.model()), "{about}");
    String::from_utf8(spec.draw(&Style::of_classic(classic, sizes), 1).unwrap()).unwrap()
}

/// Those after the first line.
fn numbers(spec: &str, about: &str) -> Vec<usize> {
    let input = drawn(spec, about, Sizes::Most);
    input.split_once('\n').unwrap().1.split_whitespace().map(|it| it.parse().unwrap()).collect()
}

#[test]
fn keys_meet_in_hash_tables() {
    let keys = numbers(LIST, "C++");
    let kinds = HashMap::<_, ()>::from_iter(keys.iter().map(|&it| (it, ()))).len();
    assert!((2358..=5087).contains(&kinds) && keys.iter().all(|it| it % 5087 == 0));
    assert!(numbers(LIST, "power of two").iter().all(|it| it % 65536 == 0));

    let (mut table, mut probes) = (vec![0; 4096], 0);
    for key in numbers(LIST, "Python") {
        let (mut slot, mut perturbation) = (key % 4096, key);
        while ![0, key].contains(&table[slot]) {
            perturbation >>= 5;
            (slot, probes) = ((5 * slot + perturbation + 1) % 4096, probes + 1);
        }
        table[slot] = key;
    }
    assert!(probes > 3_000_000, "{probes}");
}

/// The steps of a quicksort, given the place of its pivot.
fn sorting_steps(mut values: &mut [usize], pivot: fn(&[usize]) -> usize) -> usize {
    let mut steps = 0;
    while values.len() > 3 {
        let (value, mut low, mut high) = (values[pivot(values)], 0, values.len() - 1);
        steps += values.len();
        while low <= high {
            low += values[low..].iter().take_while(|&&it| it < value).count();
            high -= values[..=high].iter().rev().take_while(|&&it| it > value).count();
            if low <= high {
                values.swap(low, high);
                (low, high) = (low + 1, high.saturating_sub(1));
            }
        }
        // The shorter part adds little.
        values =
            if high + 1 > values.len() - low { &mut values[..=high] } else { &mut values[low..] };
    }
    steps
}

#[test]
fn orders_defeat_pivots() {
    assert!(sorting_steps(&mut numbers(LIST, "middle pivot"), |it| (it.len() - 1) / 2) > 2_000_000);
    let median = |values: &[usize]| {
        let mut places = [0, values.len() / 2, values.len() - 1];
        places.sort_by_key(|&it| values[it]);
        places[1]
    };
    assert!(sorting_steps(&mut numbers(LIST, "median of three"), median) > 1_000_000);
}

#[test]
fn lists_count() {
    assert_eq!(numbers(LIST, "count up"), Vec::from_iter(1..=4000));
    assert_eq!(numbers(LIST, "count down"), Vec::from_iter((1..=4000).rev()));
    assert_eq!(numbers(LIST, "up and down")[1998..2002], [1999, 2000, 2000, 1999]);
    assert_eq!(numbers("n; a[n]; n = 3; -9 <= a <= 9", "every value 1"), [1; 3]);
    let tests = drawn(
        "t; repeat t { n; a[n] }; 1 <= t, n, a <= 1000; sum(n) <= 1000",
        "count up",
        Sizes::LongThenShort,
    );
    assert_eq!(Vec::from_iter(tests.lines().filter(|it| !it.contains(' '))), ["2", "599", "401"]);
}

#[test]
fn doubles_round_across_roots_and_logarithms() {
    let spec = "t; repeat t { x }; 1 <= t <= 50; 1 <= x <= 1e18";
    assert!(numbers(spec, "squares").iter().any(|&it| (it as f64).sqrt() as usize != it.isqrt()));
    assert!(
        numbers(spec, "triangular")
            .iter()
            .any(|&it| ((8 * it + 1) as f64).sqrt() as usize != (8 * it + 1).isqrt())
    );
    assert!(numbers(spec, "small bases").iter().any(|&it| (it as f64).log2() as u32 != it.ilog2()));
}

#[test]
fn values_have_the_fewest_and_the_most_divisors() {
    let divisors =
        |value: usize| 2 * (1..=value.isqrt()).filter(|&it| value.is_multiple_of(it)).count();
    assert_eq!(numbers(LIST, "primes")[0], 999_999_937);
    assert!(divisors(numbers(LIST, "divisors")[0]) > 1000);
}

#[test]
fn words_collide_and_repeat() {
    let word = drawn(WORD, "Thue", Sizes::Most);
    let (start, end) = (&word[..2048], &word[9000 - 2048..9000]);
    let hash =
        |it: &str| it.bytes().fold(0u64, |hash, it| hash.wrapping_mul(131).wrapping_add(it.into()));
    assert!(start != end && hash(start) == hash(end));
    assert!(drawn(WORD, "Fibonacci", Sizes::Most).starts_with("abaababaabaab"));
    assert_eq!(drawn("s; s in [0-9]; len(s) <= 4", "second letter", Sizes::Most), "1111\n");
    let pair = "s; p; s, p in [a-z]; len(s) <= 6; len(p) <= 6";
    assert_eq!(drawn(pair, "one repeated letter", Sizes::Uneven), "aaaaaa\naaa\n");
    assert_eq!(drawn(pair, "another at the end", Sizes::Uneven), "aaaaab\naab\n");
}

fn neighbours(rules: &str, about: &str, is_directed: bool) -> Vec<Vec<(usize, usize)>> {
    let mut all = vec![Vec::new(); 3001];
    for &[u, v, weight] in numbers(&format!("{GRAPH}; {rules}"), about).as_chunks().0 {
        all[u].push((v, weight));
        all[v].extend((!is_directed).then_some((u, weight)));
    }
    all
}

fn steps_by_a_queue(neighbours: &[Vec<(usize, usize)>]) -> usize {
    let (mut distances, mut queue, mut steps) = (vec![usize::MAX; 3001], VecDeque::from([1]), 0);
    distances[1] = 0;
    while let Some(vertex) = queue.pop_front() {
        for &(next, weight) in &neighbours[vertex] {
            steps += 1;
            if distances[vertex] + weight < distances[next] {
                distances[next] = distances[vertex] + weight;
                queue.extend(Some(next).filter(|it| !queue.contains(it)));
            }
        }
    }
    steps
}

#[test]
fn graphs_slow_the_searches_for_shortest_paths() {
    const SIMPLE: &str = "simple(n, u, v); connected(n, u, v)";
    // A sound search takes a step for each end of an edge, which makes 12,000.
    assert!(steps_by_a_queue(&neighbours(SIMPLE, "narrow grid", false)) > 200_000);
    assert!(steps_by_a_queue(&neighbours(SIMPLE, "square grid", false)) > 60_000);
    assert!(steps_by_a_queue(&neighbours("reachable(n, u, v, 1)", "both ways", true)) > 60_000);

    let neighbours = neighbours(SIMPLE, "hub", false);
    let (mut distances, mut heap, mut steps) =
        (vec![usize::MAX; 3001], BinaryHeap::from([Reverse((0, 1))]), 0);
    distances[1] = 0;
    // It forgets to pass over a vertex that it has done.
    while let Some(Reverse((_, vertex))) = heap.pop() {
        for &(next, weight) in &neighbours[vertex] {
            steps += 1;
            if distances[vertex] + weight < distances[next] {
                distances[next] = distances[vertex] + weight;
                heap.push(Reverse((distances[next], next)));
            }
        }
    }
    assert!(steps > 1_000_000, "{steps}");
}

#[test]
fn trees_are_deep_from_the_first_vertex() {
    let depth = |about| {
        let edges = numbers("n; repeat n-1 { u v }; 2 <= n <= 1000; tree(n, u, v)", about);
        let parents = HashMap::<_, _>::from_iter(edges.chunks(2).map(|it| (it[1], it[0])));
        std::iter::successors(Some(1000), |it| parents.get(it).copied()).count()
    };
    assert_eq!([depth("path from the first"), depth("ends in a star")], [1000, 501]);
}

#[test]
fn a_large_input_is_told_in_a_line() {
    let told = |spec: &str, about| {
        Spec::parse("", spec).unwrap().describe(drawn(spec, about, Sizes::Most).as_bytes()).unwrap()
    };
    assert_eq!(told(LIST, "C++"), "n = 4000, every a a multiple of 5087");
    assert_eq!(told(WORD, "one repeated"), "len(s) = 9000, s repeats \"a\"");
}
