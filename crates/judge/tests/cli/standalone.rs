//! The validator that a spec becomes, held to the spec itself.

use crate::support::{Folder, REPOSITORY, lacks};
use judge_base::dice::Dice;
use judge_spec::{Sizes, Spec, Style, standalone};
use std::process::Command;

/// What the manual's examples leave out.
const MORE: [&str; 8] = [
    "n; repeat n-1 { u v }; 1 <= n <= 6; path(n, u, v)",
    "n; repeat n-1 { u v }; 1 <= n <= 6; star(n, u, v)",
    "n m; repeat m { u v }; 2 <= n <= 5; m <= 5; acyclic(n, u, v)",
    "p x; 2 <= p <= 2^64 - 1; prime(p); -1e25 <= x <= 1e25; x % 3 != 1; x / -2 <= p^1",
    "x y z; 1 <= x, y, z <= 4; distinct(x, y, z)",
    "x y s; -10^40 <= x <= y <= 10^40; s in [ab]; len(s) <= 4; kinds(s) >= 2",
    "a[]; 0 <= a <= 9; sorted(-a); 1 <= len(a) <= 5; max(a) - min(a) <= 5",
    "n; repeat n { s t }; 1 <= n <= 3; s in [a-c]; permutation(s); distinct(t); t in {\"x\", \"yy\", \"z\"}",
];

#[test]
fn it_admits_just_what_the_spec_does() {
    if lacks(&["g++"]) {
        return;
    }
    let manual = std::fs::read_to_string(format!("{REPOSITORY}/docs/specs.md")).unwrap();
    let taught = manual.split("```spec\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let specs = Vec::from_iter(taught.chain(MORE).map(|text| Spec::parse("", text).unwrap()));
    let names = Vec::from_iter((0..specs.len()).map(|it| it.to_string()));
    let groups = Vec::from_iter(names.iter().map(String::as_str).zip(&specs));
    let folder = Folder::new();
    folder.write("all.cpp", standalone::validator(&specs[0], &groups));
    folder.paste("g++ -std=c++14 -Wall -Wextra -Werror all.cpp -o all").expect(0, "");

    let mut dice = Dice::new(1);
    for (name, spec) in groups {
        let mut verdicts = [0; 2];
        for seed in 0..120 {
            let mut input = spec.draw(&Style::search(Sizes::About(6)), seed).unwrap();
            let place = dice.below(input.len());
            let other =
                [input[dice.below(input.len())], b"0123 \n-.\r"[dice.below(9)]][dice.below(2)];
            match seed % 4 {
                0 => {}
                1 => input.insert(place, other),
                _ => input[place] = other,
            }
            folder.write("input", &input);
            let file = std::fs::File::open(folder.path("input")).unwrap();
            let code = Command::new(folder.path("all"))
                .args(["--group", name])
                .stdin(file)
                .output()
                .unwrap()
                .status
                .code();
            let is_valid = spec.admits(&input);
            assert_eq!(
                code,
                Some(if is_valid { 42 } else { 43 }),
                "{}{}",
                spec.text(),
                input.escape_ascii()
            );
            verdicts[usize::from(is_valid)] += 1;
        }
        assert!(verdicts[0] > 0 && verdicts[1] > 0, "{}", spec.text());
    }
}
