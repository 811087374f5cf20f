//! Whether a checker or an interactor may give a share of a test. Only its source can tell, as no
//! solution at hand need earn one.

use judge_model::{OutputCheck, Role};
use judge_mutate::lexer::{self, Kind, Syntax};
use judge_run::languages;
use regex_lite::Regex;
use std::path::Path;

/// By testlib's functions, or with its message for a percentage.
const SURE_SIGN: &str = r"\b(?:quitp|_pc)\s*\(|\b_points\b|partially correct ?\(";
/// A message that is `points` and a number. It counts only with the exit code.
const MESSAGE: &str = r#"(?:["'`]|echo +)points(?: *["'`]| +[%{$\d])"#;
const EXIT_CODE: &str = r"[^-\w.]7\b";

pub fn are_given(output_check: &OutputCheck) -> bool {
    let checker = match output_check {
        OutputCheck::Interactor(interactor) => interactor.checker().map(|it| it as &dyn Role),
        OutputCheck::Checker(_) | OutputCheck::Tokens(_) => None,
    };
    let mut programs = output_check.role().into_iter().chain(checker).flat_map(Role::sources);
    programs.any(|it| {
        let text = std::fs::read(&it.path).unwrap_or_default();
        gives_points(&it.path, &String::from_utf8_lossy(&text))
    })
}

fn gives_points(path: &Path, text: &str) -> bool {
    // A file in no known language is most likely a script, with comments as in Python.
    let syntax =
        languages::of(path).map_or(Syntax::Python, |it| Syntax::of(it.code).unwrap_or(Syntax::C));
    let tokens = lexer::tokens(text, syntax).into_iter().filter(|it| it.kind != Kind::Comment);
    let code = String::from_iter(tokens.map(|it| &text[it.span]));
    let has = |pattern| Regex::new(pattern).expect("the patterns are valid").is_match(&code);
    has(SURE_SIGN) || (has(MESSAGE) && has(EXIT_CODE))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_ruling_with_points_counts() {
        for (name, text, gives) in [
            ("a.cpp", "quitp(0.5, \"half\");", true),
            ("a.cpp", "fprintf(stderr, \"points %f\", share); return 7;", true),
            ("a.py", "print('points', share, file=sys.stderr)\nsys.exit(7)", true),
            ("a.sh", "echo points 0.5 >&2; exit 7", true),
            ("a.cpp", "// quitp(1) is not used\nint points = 7;", false),
            ("a.cpp", "quitf(_wa, \"points are partially hidden\", 7);", false),
            ("a.py", "# points 1 to 7\nprint('points', a, 1e-7)", false),
        ] {
            assert_eq!(super::gives_points(name.as_ref(), text), gives, "{text}");
        }
    }
}
