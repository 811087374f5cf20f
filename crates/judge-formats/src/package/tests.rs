//! The rules of packages, read in process. No program is run.

use super::Package;
use crate::{Options, ProblemSource, Purpose};
use anyhow::Result;
use judge_base::files;
use judge_model::Verdict::{Ac, Mle, Ole, Re, Tle, Wa};
use judge_model::{Problem, ScoreRule, Suite};

const NEW: &str = "problem_format_version: 2025-09\n";

fn read(settings: &str, more: &[(&str, &str)]) -> Result<(Problem, Suite)> {
    let folder = tempfile::tempdir()?;
    let tests = ["sample/1", "secret/a/1", "secret/a/2"].into_iter();
    let tests =
        tests.flat_map(|test| ["in", "ans"].map(|kind| (format!("data/{test}.{kind}"), "1\n")));
    let others = more
        .iter()
        .chain(&[("problem.yaml", settings)])
        .map(|&(name, text)| (name.to_string(), text))
        .collect::<Vec<_>>();
    for (name, text) in tests.chain(others) {
        files::create(&folder.path().join(name), text.as_bytes())?;
    }
    let problem = Package::open(folder.path())?.problem(Purpose::Test, &Options::default())?;
    let suite = problem.suite()?;
    Ok((problem, suite))
}

#[test]
fn a_time_limit_is_stated_or_derived_by_the_formats_multiplier() {
    for (settings, more, seconds) in [
        ("limits: {time_limit: 2.5}", None, 2.5),
        ("", Some((".timelimit", "3\n")), 3.0),
        ("", Some(("domjudge-problem.ini", "timelimit = '4'")), 4.0),
        ("", None, 6.0),
        (NEW, None, 3.0),
        ("limits: {time_multiplier: 3, time_resolution: 0.5}", None, 3.5),
    ] {
        let (problem, _) = read(settings, more.as_slice()).unwrap();
        assert_eq!(
            problem.timing.map_or(problem.limits.seconds, |it| it.limit_for(1.1)),
            seconds,
            "{settings}"
        );
    }
}

#[test]
fn a_groups_file_sets_how_it_is_scored() {
    let scored = format!("{NEW}type: scoring");
    for (settings, file, text, expected) in [
        (
            "type: scoring",
            "testdata",
            "accept_score: 7\ngrader_flags: min\nrange: 0 7",
            (ScoreRule::Min, 7.0, Some(7.0)),
        ),
        ("type: scoring", "testdata", "", (ScoreRule::Sum, 1.0, None)),
        (&scored, "test_group", "max_score: 40", (ScoreRule::AllOrNothing, 40.0, Some(40.0))),
        (
            &scored,
            "test_group",
            "max_score: 40\nscore_aggregation: sum",
            (ScoreRule::Sum, 20.0, Some(40.0)),
        ),
    ] {
        let (_, suite) = read(settings, &[(&format!("data/secret/a/{file}.yaml"), text)]).unwrap();
        let group = suite.subtasks()[0];
        assert!(
            (group.policy.score, group.policy.accept_score, group.out_of) == expected,
            "{text}"
        );
    }
}

#[test]
fn a_submissions_folder_says_what_it_must_get() {
    for (settings, folder, overall, permitted) in [
        ("", "accepted", None, Some(vec![Ac])),
        ("", "wrong_answer", Some(vec![Wa]), None),
        ("", "run_time_error", Some(vec![Re, Mle, Ole]), None),
        (NEW, "wrong_answer", None, Some(vec![Ac, Wa])),
        (NEW, "brute_force", None, Some(vec![Ac, Tle, Re, Mle, Ole])),
    ] {
        let (problem, _) = read(settings, &[(&format!("submissions/{folder}/a.rs"), "")]).unwrap();
        let rule = &problem.submissions[0].expectation.rules()[0];
        assert_eq!((&rule.overall, &rule.permitted), (&overall, &permitted), "{folder}");
    }
}

#[test]
fn a_compiled_submission_is_the_reference() {
    let accepted = ["a.py", "b.rs"].map(|name| format!("submissions/accepted/{name}"));
    let (problem, _) = read("", &[(&accepted[0], ""), (&accepted[1], "")]).unwrap();
    assert_eq!(problem.solver.unwrap().name(), accepted[1]);
}

#[test]
fn a_mistake_names_its_key() {
    for (settings, more, said) in [
        ("limits: {memory: lots}", None, "limits.memory must be a number"),
        ("validator_flags: float_tolerance", None, "float_tolerance needs a number"),
        (
            "",
            Some(("data/testdata.yaml", "on_reject: stop")),
            "on_reject must be break or continue",
        ),
    ] {
        let error = format!("{:#}", read(settings, more.as_slice()).err().unwrap());
        assert!(error.contains(said), "{error}");
    }
}
