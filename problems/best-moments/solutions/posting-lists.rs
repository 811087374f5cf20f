//! Too slow: when tags are few, the moments that share one are most of the moments.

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
    let mut having = std::collections::HashMap::<_, Vec<usize>>::new();
    for (cell, &tag) in moments.iter().enumerate() {
        having.entry((cell % n, tag)).or_default().push(cell / n);
    }
    for user in users.chunks(n) {
        let mut scores = vec![0; t];
        for (attribute, &tag) in user.iter().enumerate() {
            having
                .get(&(attribute, tag))
                .into_iter()
                .flatten()
                .for_each(|&moment| scores[moment] += 1);
        }
        print!("{} ", (0..t).rev().max_by_key(|&moment| scores[moment]).unwrap() + 1);
    }
}
