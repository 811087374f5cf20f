//! Called as `generator SEED SHAPE n=8 value=10`. The same arguments must give the same input.

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let setting = |prefix| -> i64 {
        let value = arguments.iter().find_map(|argument| argument.strip_prefix(prefix));
        value.expect("a setting is missing").parse().unwrap()
    };
    let (n, highest) = (setting("n="), setting("value=").abs());
    let mut state: u64 = arguments[1].parse().unwrap();
    let mut between = |low: i64, high: i64| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(0x9e37_79b9_7f4a_7c15);
        low + (state >> 24) as i64 % (high - low + 1)
    };
    let values = (0..n).map(|_| match arguments[2].as_str() {
        "random" => between(-highest, highest),
        "negative" => between(-highest.max(1), -1),
        "extreme" => highest * between(-1, 1),
        other => panic!("there is no shape {other}"),
    });
    println!("{n}\n{}", Vec::from_iter(values.map(|value| value.to_string())).join(" "));
}
