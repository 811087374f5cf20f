//! Wrong: when nothing matches, the first moment is still the best.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut words = text.split_ascii_whitespace().map(|word| word.parse::<usize>().unwrap());
    let mut take = |count| Vec::from_iter(words.by_ref().take(count));
    let [n, _, k] = take(3)[..] else { panic!("no header") };
    for _ in 0..n {
        let length = take(1)[0];
        take(length);
    }
    let (users, t) = (take(k * n), take(1)[0]);
    let moments = take(t * n);
    for user in users.chunks(n) {
        let score = |index: &usize| (0..n).filter(|&a| user[a] == moments[index * n + a]).count();
        print!(
            "{} ",
            (0..t).rev().filter(|it| score(it) > 0).max_by_key(score).map_or(0, |it| it + 1)
        );
    }
}
