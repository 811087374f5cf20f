//! Wrong: it allows an empty stretch.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let values = text.split_whitespace().skip(1).map(|word| word.parse::<i64>().unwrap());
    let sums = values.scan(0, |sum, value| {
        *sum = (*sum + value).max(0);
        Some(*sum)
    });
    println!("{}", sums.max().unwrap());
}
