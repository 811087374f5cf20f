//! Which part a file beside a solution plays, by the words of its name.

use std::path::Path;

pub struct RoleName {
    /// The flag that names such a program.
    pub flag: &'static str,
    words: &'static [&'static str],
    /// Whether it rules on outputs. A wrong guess then passes a wrong solution, so its name may
    /// hold no word but its role's and its problem's.
    rules: bool,
}

pub const GENERATOR: RoleName = RoleName {
    flag: "generator",
    words: &["gen", "generator", "generate", "gener", "gentest", "gentests", "testgen"],
    rules: false,
};
pub const NAIVE: RoleName = RoleName {
    flag: "naive",
    words: &["brute", "bruteforce", "brutef", "naive", "bf"],
    rules: false,
};
pub const VALIDATOR: RoleName = RoleName {
    flag: "validator",
    words: &["valid", "validator", "validate", "validation"],
    rules: false,
};
pub const CHECKER: RoleName =
    RoleName { flag: "checker", words: &["check", "checker"], rules: true };
pub const INTERACTOR: RoleName =
    RoleName { flag: "interactor", words: &["interactor"], rules: true };
/// The whole of its name.
pub const GRADER: &str = "grader";
const ALL: [&RoleName; 5] = [&GENERATOR, &NAIVE, &VALIDATOR, &CHECKER, &INTERACTOR];

/// How well a name suits a role, the best last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    No,
    /// It begins like the role's name, and may be something else.
    Unclear,
    Shared,
    /// It is named after this solution too.
    Own,
}

/// Runs of letters and of digits, in lower case. A capital after a small letter starts a word.
fn words(path: &Path) -> Vec<String> {
    let letters = Vec::from_iter(path.file_stem().unwrap_or_default().to_string_lossy().chars());
    let joined = |a: &char, b: &char| {
        (a.is_numeric() && b.is_numeric())
            || (a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase()))
    };
    let runs = letters.chunk_by(joined).filter(|run| run[0].is_alphanumeric());
    runs.map(|run| String::from_iter(run).to_lowercase()).collect()
}

/// Whether a file is named as a helper, and so is no solution.
pub fn is_helper(path: &Path) -> bool {
    let words = words(path);
    let ends = [words.first(), words.last()];
    words == [GRADER]
        || ALL
            .iter()
            .any(|role| ends.iter().flatten().any(|word| role.words.contains(&word.as_str())))
}

impl RoleName {
    /// `others` are the solutions of other problems in the same folder.
    pub fn fit(&self, path: &Path, solution: &Path, others: &[&Path]) -> Fit {
        let mut rest = words(path);
        let is_role = |word: &String| self.words.contains(&word.as_str());
        let Some(place) = rest.iter().position(is_role) else {
            let begins_alike = rest.first().is_some_and(|first| first.starts_with(self.words[0]));
            return if begins_alike { Fit::Unclear } else { Fit::No };
        };
        rest.remove(place);
        let is_variant = |word: &String| word == "v" || word.starts_with(char::is_numeric);
        match () {
            _ if rest == words(solution) => Fit::Own,
            _ if place > 0 || others.iter().any(|other| words(other) == rest) => Fit::No,
            _ if self.rules && !rest.iter().all(is_variant) => Fit::Unclear,
            _ => Fit::Shared,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_role_is_a_whole_word() {
        for (role, name, fit) in [
            (&CHECKER, "check.py", Fit::Shared),
            (&CHECKER, "Checker2.cpp", Fit::Shared),
            (&CHECKER, "check_a.py", Fit::Own),
            (&CHECKER, "checkposts.py", Fit::Unclear),
            (&CHECKER, "CheckPosts.java", Fit::Unclear),
            (&CHECKER, "checker-board.py", Fit::Unclear),
            (&CHECKER, "spell_check.py", Fit::No),
            (&GENERATOR, "gen_tree.py", Fit::Shared),
            (&GENERATOR, "a_gen.py", Fit::Own),
            (&GENERATOR, "genA.cpp", Fit::Own),
            (&GENERATOR, "gen_b.py", Fit::No),
            (&GENERATOR, "b_gen.py", Fit::No),
            (&GENERATOR, "genome.py", Fit::Unclear),
            (&NAIVE, "bruteforce.py", Fit::Shared),
            (&NAIVE, "brute_force.py", Fit::Shared),
            (&NAIVE, "bfs.py", Fit::No),
            (&VALIDATOR, "validator.cpp", Fit::Shared),
        ] {
            assert_eq!(role.fit(name.as_ref(), "a.py".as_ref(), &["b.py".as_ref()]), fit, "{name}");
        }
    }
}
