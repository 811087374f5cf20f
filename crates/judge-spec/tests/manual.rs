//! The examples of the manual's page on specs.

use judge_spec::{Spec, Style};

#[test]
fn each_example_admits_its_input_and_draws_in_every_shape() {
    let blocks =
        Vec::from_iter(include_str!("../../../docs/specs.md").split("```").skip(1).step_by(2));
    assert_eq!(blocks.len(), 34);
    for pair in blocks.chunks(2) {
        let (text, input) = (pair[0].strip_prefix("spec\n").unwrap(), &pair[1]["text\n".len()..]);
        let spec = Spec::parse("spec", text).unwrap_or_else(|error| panic!("{error}"));
        spec.check(input.as_bytes()).unwrap_or_else(|error| panic!("{text}{error}"));
        assert!(!spec.admits(format!("{input}?\n").as_bytes()), "{text}");
        for (shape, ..) in Style::SHAPES {
            let drawn = spec.draw(&Style::shape(shape).unwrap(), 1);
            drawn.unwrap_or_else(|error| panic!("{shape}: {error}"));
        }
    }
}
