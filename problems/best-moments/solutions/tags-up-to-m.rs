//! Wrong: M bounds the number of tags, not their values.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut words = text.split_ascii_whitespace().map(|word| word.parse::<usize>().unwrap());
    let mut take = |count| Vec::from_iter(words.by_ref().take(count));
    let [n, m, k] = take(3)[..] else { panic!("no header") };
    for _ in 0..n {
        let length = take(1)[0];
        take(length);
    }
    let (users, t) = (take(k * n), take(1)[0]);
    let moments = take(t * n);
    let mut having = vec![vec![Vec::new(); m + 1]; n];
    for (cell, &tag) in moments.iter().enumerate() {
        having[cell % n][tag].push(cell / n);
    }
    for user in users.chunks(n) {
        let mut scores = vec![0; t];
        for (attribute, &tag) in user.iter().enumerate() {
            having[attribute][tag].iter().for_each(|&moment| scores[moment] += 1);
        }
        print!("{} ", (0..t).rev().max_by_key(|&moment| scores[moment]).unwrap() + 1);
    }
}
