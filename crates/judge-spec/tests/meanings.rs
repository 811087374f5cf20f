//! Each form of the language tells a valid input from an invalid one, and can be drawn from.

use judge_spec::{Sizes, Spec, Style};

/// In the inputs, a slash ends a line.
#[track_caller]
fn means(text: &str, valid: &[&str], invalid: &[&str]) {
    let spec = Spec::parse("spec", text).unwrap_or_else(|error| panic!("{error}"));
    let check = |input: &str| spec.check(format!("{}\n", input.replace('/', "\n")).as_bytes());
    for input in valid {
        check(input).unwrap_or_else(|error| panic!("{text} rejects {input}: {error}"));
    }
    for input in invalid {
        assert!(check(input).is_err(), "{text} admits {input}");
    }
    let shapes = Style::SHAPES.map(|shape| Style::shape(shape.0).unwrap());
    let searches = (0..12).map(|turn| Style::search(Sizes::About(1 + turn * turn)));
    for (seed, style) in (0..).zip(shapes.into_iter().chain(searches)) {
        let drawn = spec.draw_or_fall_short(&style, seed);
        let (_, obstacle) = drawn.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert_eq!(obstacle, None, "{text} falls short with seed {seed}");
    }
}

#[track_caller]
fn is_refused(text: &str, cause: &str) {
    let error = Spec::parse("spec", text).err().expect(text).to_string();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn rounds_have_numbers_and_lines_may_be_blank() {
    let triangle = "n; blank; repeat n as i { a[i] }; 1 <= n <= 60; 0 <= a <= i";
    means(triangle, &["2//1/2 0"], &["2/1/2 0", "2//2/2 0", "2//1/2"]);
    means("repeat as i { a }; a = i; len(a) <= 9", &["1/2"], &["1/1"]);
    means("blank; as; 1 <= blank, as <= 2", &["1/2"], &["/2"]);
    is_refused("i; repeat i as i { a }; 1 <= a <= 2", "twice");
}
