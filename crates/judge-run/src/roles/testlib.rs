//! What a validator that is written with testlib takes and tells.

use judge_model::Bound;
use std::path::Path;

pub struct Testlib {
    pub asks_for_group: bool,
}

impl Testlib {
    /// `None` for any other validator, which gets no arguments. One that cannot be read fails to build.
    pub fn of(source: &Path) -> Option<Testlib> {
        let text = String::from_utf8_lossy(&std::fs::read(source).ok()?).into_owned();
        text.contains("registerValidation")
            .then(|| Testlib { asks_for_group: text.contains("group") })
    }
}

/// From the overview log. It has `"n": min-value-hit max-value-hit`, less the ends that were missed;
/// and in newer versions `constant-bounds "n": 1 ?`, where `?` is an end that varies.
pub fn bounds_in(log: &str) -> Vec<Bound> {
    let entries = |start: &'static str| {
        log.lines().filter_map(move |line| line.strip_prefix(start)?.rsplit_once("\":"))
    };
    let mut bounds = Vec::new();
    for (name, hits) in entries("\"") {
        let constants =
            entries("constant-bounds \"").find(|entry| entry.0 == name).map_or("", |entry| entry.1);
        for (end, hit) in ["min-value-hit", "max-value-hit"].into_iter().enumerate() {
            bounds.push(Bound {
                name: name.to_string(),
                is_highest: end == 1,
                value: constants.split_whitespace().nth(end).and_then(|it| it.parse().ok()),
                is_reached: hits.contains(hit),
            });
        }
    }
    bounds
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_log_gives_each_end_and_whether_it_was_reached() {
        let log = "\"k\":\n\"n\": max-value-hit\nfeature \"x\": hit\nconstant-bounds \"k\": 0 ?\nconstant-bounds \"n\": 1 9\n";
        let bounds = super::bounds_in(log);
        assert_eq!(
            Vec::from_iter(bounds.iter().map(|it| (
                &it.name[..],
                it.is_highest,
                it.value,
                it.is_reached
            ))),
            [
                ("k", false, Some(0), false),
                ("k", true, None, false),
                ("n", false, Some(1), false),
                ("n", true, Some(9), true)
            ]
        );
    }
}
