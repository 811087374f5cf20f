//! Exits with 0 if the format is right. It prints what it saw, and the judge checks the limits.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap_or_default();
    if let Err(cause) = validate(&text) {
        eprintln!("{cause}");
        std::process::exit(1);
    }
}

fn validate(text: &str) -> Result<(), &'static str> {
    let [first, second, ""] = text.split('\n').collect::<Vec<_>>()[..] else {
        return Err("expected two lines, each ending in a newline");
    };
    let n: usize = first.parse().map_err(|_| "line 1: expected n")?;
    let values: Result<Vec<i64>, _> = second.split(' ').map(str::parse).collect();
    let values = values.map_err(|_| "line 2: expected integers, parted by single spaces")?;
    if values.len() != n {
        return Err("line 2: expected n integers");
    }
    println!("n {n}");
    println!("value {} {}", values.iter().min().unwrap(), values.iter().max().unwrap());
    Ok(())
}
