//! Long lists of plain integers are read and drawn in tight loops, which must change nothing.

use judge_base::dice::Dice;
use judge_spec::{Sizes, Spec, Style};

/// Layouts and rules, with a name from each list.
const SPECS: [(&str, &[&str]); 12] = [
    ("n; a[n]; -9 <= a <= n", &["a"]),
    ("n a[n]; k; 0 <= a <= k <= 1e19", &["a"]),
    ("n; a[n] k; 0 <= a, k <= 9", &["a"]),
    ("n; a[n]; 1 <= 2 * a - 3 <= 50; sum(a) <= 20 * n; min(a) <= 9", &["a"]),
    ("n; a[n]; b[n]; 1 <= a <= b <= 99", &["a", "b"]),
    ("n; p[n]; permutation(p)", &["p"]),
    ("n; a[n]; -99 <= a <= 99; increasing(a)", &["a"]),
    ("n; repeat n { l r }; 1 <= l <= r <= 99", &["l"]),
    ("n; repeat n { x y z }; 1 <= x, y, z <= 9; distinct(z, x); sorted(y)", &["x"]),
    ("n; repeat n { u v w }; k; tree(n + 1, u, v); 0 <= w, k <= 9", &["w"]),
    ("n; repeat n { u v }; u < v; simple(9, u, v)", &["u"]),
    ("n; repeat 3 { a[n] }; a in {0, 5}", &["a"]),
];
const SLIPS: [&str; 14] = [
    "",
    "0",
    "1",
    "7",
    "00",
    "-",
    "+",
    "-0",
    " ",
    "\n",
    "\r\n",
    "\t",
    ".0",
    "99999999999999999999",
];

/// The spec, and one that means the same but names places, so that no list of it is flat.
fn both(text: &str, names: &[&str]) -> [Spec; 2] {
    let text = format!("{text}; 16 <= n <= 30");
    let places = String::from_iter(names.iter().map(|name| format!("; index({name}) >= 1")));
    let specs = [text.clone(), text + &places]
        .map(|text| Spec::parse("spec", &text).unwrap_or_else(|error| panic!("{error}")));
    let has_flat = |spec: &Spec| spec.model().scopes.iter().any(|it| !it.flat_columns.is_empty());
    assert_eq!(specs.each_ref().map(has_flat), [true, false], "{}", specs[0].text());
    specs
}

#[test]
fn reading_gives_the_same_spans_and_messages() {
    let (mut dice, mut valid) = (Dice::new(1), 0);
    for (text, names) in SPECS {
        let specs = both(text, names);
        for seed in 0..400 {
            let mut input = specs[1].draw(&Style::search(Sizes::About(30)), seed).unwrap();
            for _ in 0..dice.below(3) {
                let at = dice.below(input.len());
                input.splice(at..at + dice.below(2), dice.pick(&SLIPS).unwrap().bytes());
            }
            let [quick, plain] = specs.each_ref().map(|spec| {
                [spec.check(&input), spec.spans(&input)].map(|it| it.map_err(|it| it.to_string()))
            });
            assert_eq!(quick, plain, "{text}\n{}", input.escape_ascii());
            valid += usize::from(plain[0].is_ok());
        }
    }
    assert!((1600..3200).contains(&valid), "{valid} were valid");
}

#[test]
fn drawing_gives_the_same_bytes() {
    // A rule on places keeps a graph's edges in order, so those differ.
    for (text, names) in SPECS.into_iter().filter(|(text, _)| !text.contains("u v")) {
        let specs = both(text, names);
        let shapes = Style::SHAPES.map(|shape| Style::shape(shape.0).unwrap());
        let searches = (0..60).map(|_| Style::search(Sizes::About(30)));
        for (seed, style) in (0..).zip(shapes.into_iter().chain(searches)) {
            let [quick, plain] = specs.each_ref().map(|spec| spec.draw(&style, seed).unwrap());
            assert_eq!(str::from_utf8(&quick), str::from_utf8(&plain), "{text}, seed {seed}");
        }
    }
}
