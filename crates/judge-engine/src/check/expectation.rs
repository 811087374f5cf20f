//! Whether a grade is what was declared.

use crate::{Grade, TestResult};
use judge_base::text;
use judge_model::*;

/// A solution whose exact result is TLE has to miss this multiple of the time limit, so that noise
/// cannot flip it.
const SLOW_MARGIN: f64 = 2.0;

pub fn time_margin(expectation: &Expectation) -> f64 {
    if matches!(expectation, Expectation::Exactly(Verdict::Tle, _)) { SLOW_MARGIN } else { 1.0 }
}

/// How it falls short, as the rest of a sentence about the solution.
pub fn breach(
    expectation: &Expectation,
    grade: &Grade,
    suite: &Suite,
    limits: Limits,
    margins: Option<Margins>,
) -> Option<String> {
    let complaint =
        grade.compile_error.as_ref().map(|said| format!("; {said}")).unwrap_or_default();
    match expectation {
        &Expectation::Exactly(verdict, score) => match passed_by_margin(grade, suite, limits) {
            Some(test) => Some(format!(
                "is too slow on {}, but by under {SLOW_MARGIN}x",
                text::escape(test.name.as_bytes())
            )),
            None => {
                (grade.verdict != verdict || score.is_some_and(|it| it != grade.score)).then(|| {
                    let score = score.map(|score| format!(" {score}")).unwrap_or_default();
                    format!(
                        "is declared {verdict}{score}, but gets {} {}{complaint}",
                        grade.verdict, grade.score
                    )
                })
            }
        },
        Expectation::Rules(_) if grade.compile_error.is_some() => {
            Some(format!("does not compile{complaint}"))
        }
        Expectation::Rules(rules) => rules.iter().find_map(|rule| {
            let scope =
                rule.scope.iter().map(|scope| format!(" in {}", text::escape(scope.as_bytes())));
            let margin = || within_margin(rule, grade, suite, limits.seconds, margins?);
            Some(broken(rule, grade, suite).or_else(margin)? + &String::from_iter(scope))
        }),
    }
}

/// A test of a passed subtask that the true limit would have failed.
fn passed_by_margin<'a>(grade: &'a Grade, suite: &Suite, limits: Limits) -> Option<&'a TestResult> {
    let passed = |name: &String| {
        grade.groups.iter().any(|it| it.is_subtask && it.name == *name && it.verdict == Verdict::Ac)
    };
    let subtasks =
        Vec::from_iter(suite.subtasks().into_iter().filter(|subtask| passed(&subtask.name)));
    let mut slow = grade.tests.iter().filter(|test| test.outcome.seconds > limits.seconds);
    slow.find(|test| {
        subtasks.iter().flat_map(|subtask| subtask.tests()).any(|(index, _)| index == test.index)
    })
}

/// The results of the tests that have a name for which `is_about` holds.
fn tests_in<'a>(
    grade: &'a Grade,
    suite: &Suite,
    is_about: impl Fn(&str) -> bool,
) -> Vec<&'a TestResult> {
    let mut covered = vec![false; suite.tests.len()];
    suite.root.tests().for_each(|(index, name)| covered[index] |= is_about(name));
    grade.tests.iter().filter(|test| covered[test.index]).collect()
}

/// How near it comes to the time limit, where its format wants a margin.
fn within_margin(
    rule: &Rule,
    grade: &Grade,
    suite: &Suite,
    limit: f64,
    margins: Margins,
) -> Option<String> {
    let tests = tests_in(grade, suite, |name| rule.covers(name));
    let seconds = tests.iter().map(|it| it.outcome.seconds).reduce(f64::max)?;
    let (side, factor) = match () {
        _ if rule.bounds_the_time_limit && seconds * margins.accepted > limit => {
            ("under", margins.accepted)
        }
        _ if rule.is_clearly_slow
            && !tests.iter().any(|it| it.outcome.is_idle())
            && seconds < limit * margins.slow =>
        {
            ("over", margins.slow)
        }
        _ => return None,
    };
    Some(format!("takes {seconds:.2} s, which is not {factor} times {side} the limit of {limit} s"))
}

fn broken(rule: &Rule, grade: &Grade, suite: &Suite) -> Option<String> {
    let covered = tests_in(grade, suite, |name| rule.covers(name));
    let tests = || covered.iter().copied();
    let any_of =
        |verdicts: &[Verdict]| Vec::from_iter(verdicts.iter().map(Verdict::to_string)).join(" or ");
    let account = |test: &TestResult| {
        let cause = test.outcome.cause.iter().map(|cause| format!(" ({cause})"));
        format!(
            "{} on {}{}",
            test.outcome.verdict(),
            text::escape(test.name.as_bytes()),
            String::from_iter(cause)
        )
    };
    if let Some(overall) = rule.overall.as_ref().filter(|overall| !overall.contains(&grade.verdict))
    {
        let culprit = tests()
            .find(|test| test.outcome.verdict() == grade.verdict && grade.verdict != Verdict::Ac);
        return Some(format!(
            "should get {}, but gets {}",
            any_of(overall),
            culprit.map_or(grade.verdict.to_string(), account)
        ));
    }
    let is_excepted = |name: &str| rule.except.iter().any(|it| matches_or_lies_under(it, name));
    let held = tests_in(grade, suite, |name| rule.covers(name) && !is_excepted(name));
    if let Some(permitted) = &rule.permitted
        && let Some(test) =
            held.into_iter().find(|test| !permitted.contains(&test.outcome.verdict()))
    {
        return Some(format!("may get only {}, but gets {}", any_of(permitted), account(test)));
    }
    if let Some(required) = rule
        .required
        .as_ref()
        .filter(|it| !tests().any(|test| it.contains(&test.outcome.verdict())))
    {
        return Some(format!("should get {} on some test, but does not", any_of(required)));
    }
    let said = |message: &&String| {
        tests().any(|it| String::from_utf8_lossy(&it.outcome.remark).contains(*message))
    };
    if let Some(message) = rule.message.as_ref().filter(|message| !said(message)) {
        return Some(format!("should be told {message:?}, but is not"));
    }
    let whole = &grade.groups[grade.groups.len() - 1..];
    let scored = rule.scope.as_ref().map_or(Vec::from_iter(whole), |it| {
        grade.groups.iter().filter(|group| matches(it, &group.name)).collect()
    });
    scored.into_iter().find_map(|group| match &rule.score {
        _ if rule.short_of_the_best && group.out_of == Some(group.score) => {
            Some(format!("gets the best score, {}", group.score))
        }
        Some(range) if !range.contains(&group.score) => Some(format!(
            "should score {} to {}, but scores {}",
            range.start(),
            range.end(),
            group.score
        )),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::GroupResult;
    use judge_model::Verdict::{Ac, Tle, Wa};

    /// Of a solution that passes the sample, and is rejected on the secret test for 50 points.
    fn breach_of(expectation: Expectation) -> Option<String> {
        let names = ["sample/1", "secret/1"];
        let suite =
            Suite::plain(names.map(|it| Test::of_files(it.to_string(), it.into(), None)).into());
        let said = |remark: &str, outcome| Outcome { remark: remark.into(), ..outcome };
        let outcomes = [
            said("fine", Outcome::default()),
            said("too short", Cause::Rejected(b"too short".into()).into()),
        ];
        let tests = outcomes.into_iter().enumerate().map(|(index, outcome)| TestResult {
            streams: None,
            index,
            name: names[index].to_string(),
            outcome,
        });
        let whole = GroupResult {
            name: String::new(),
            verdict: Wa,
            score: 50.0,
            out_of: Some(100.0),
            is_subtask: false,
        };
        let grade = Grade {
            verdict: Wa,
            score: 50.0,
            tests: tests.collect(),
            groups: vec![whole],
            ..Grade::default()
        };
        breach(&expectation, &grade, &suite, Limits::default(), None)
    }

    #[test]
    fn each_demand_is_held_or_named() {
        let (any, sample) = (Rule::default, || Some("sample".to_string()));
        for (rule, said) in [
            (Rule { overall: Some(vec![Wa]), ..any() }, None),
            (
                Rule { overall: Some(vec![Tle]), ..any() },
                Some("should get TLE, but gets WA on secret/1 (too short)"),
            ),
            (Rule { permitted: Some(vec![Ac]), scope: sample(), ..any() }, None),
            (
                Rule { permitted: Some(vec![Ac]), ..any() },
                Some("may get only AC, but gets WA on secret/1 (too short)"),
            ),
            (
                Rule { required: Some(vec![Wa]), scope: sample(), ..any() },
                Some("should get WA on some test, but does not in sample"),
            ),
            (Rule { message: Some("short".to_string()), ..any() }, None),
            (Rule { message: Some("fine".to_string()), ..any() }, None),
            (
                Rule { message: Some("long".to_string()), ..any() },
                Some("should be told \"long\", but is not"),
            ),
            (
                Rule { score: Some(60.0..=70.0), ..any() },
                Some("should score 60 to 70, but scores 50"),
            ),
            (Rule { short_of_the_best: true, ..any() }, None),
        ] {
            assert_eq!(breach_of(Expectation::Rules(vec![rule])).as_deref(), said);
        }
        assert_eq!(breach_of(Expectation::Exactly(Wa, Some(50.0))), None);
        assert_eq!(breach_of(Expectation::Exactly(Wa, None)), None);
        assert_eq!(
            breach_of(Expectation::Exactly(Tle, None)).unwrap(),
            "is declared TLE, but gets WA 50"
        );
        assert_eq!(
            breach_of(Expectation::Exactly(Wa, Some(0.0))).unwrap(),
            "is declared WA 0, but gets WA 50"
        );
    }
}
