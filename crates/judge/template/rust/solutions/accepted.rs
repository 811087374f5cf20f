//! The best stretch that ends here extends the one before, unless that one is negative.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let values = text.split_whitespace().skip(1).map(|word| word.parse::<i64>().unwrap());
    let (mut best, mut ending_here) = (i64::MIN, 0);
    for value in values {
        ending_here = value + ending_here.max(0);
        best = best.max(ending_here);
    }
    println!("{best}");
}
