//! The released names that forward to the judge's shrinker.

use generators::shrink::text::shrink;

fn rows(text: &str) -> Option<Vec<Vec<i64>>> {
    text.lines().map(|line| line.split_whitespace().map(|it| it.parse().ok()).collect()).collect()
}

#[test]
fn a_list_shrinks_with_its_count() {
    let mut fails = |text: &String| {
        Some(
            matches!(&rows(text)?[..], [n, list] if n[..] == [list.len() as i64] && !list.is_sorted()),
        )
    };
    assert_eq!(shrink("6\n10 20 35 31 50 60\n", &mut fails), "2\n1 0\n");
}

#[test]
fn lines_shrink_with_the_right_count() {
    let mut fails = |text: &String| {
        let rows = rows(text)?;
        let Some((&[nodes, count], edges)) = rows.split_first().map(|(a, b)| (&a[..], b)) else {
            return Some(false);
        };
        let edge =
            |it: &Vec<i64>| it.len() == 2 && it.iter().all(|node| (1..=nodes).contains(node));
        Some(
            count == edges.len() as i64
                && edges.iter().all(edge)
                && edges.iter().any(|it| it[0] == it[1]),
        )
    };
    assert_eq!(shrink("9 5\n1 2\n3 4\n7 7\n5 9\n2 8\n", &mut fails), "1 1\n1 1\n");
}

#[test]
fn a_word_shrinks_with_its_length() {
    let mut fails = |text: &String| {
        let words = Vec::from_iter(text.split_whitespace());
        Some(matches!(words[..], [n, word] if n.parse() == Ok(word.len()) && word.contains("zz")))
    };
    assert_eq!(shrink("9\nabczzdefg\n", &mut fails), "2\nzz\n");
}

#[test]
fn a_typed_instance_shrinks_by_the_same_search() {
    use reference::Instance;
    let settings = [("n", 50), ("q", 50), ("k", 5), ("salary", 1000)]
        .map(|(name, value)| (name.to_string(), value));
    let start = generators::salary::generate::<false>("random", 1, &settings.into()).unwrap();
    let least =
        generators::shrink::shrink(start, &mut |it| Some(it.queries.len() > 1 && it.employees > 1));
    assert_eq!(least.render(), b"1 2 2\n1 1 1\n1 1\n1 1\n");
}
