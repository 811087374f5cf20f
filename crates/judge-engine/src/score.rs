//! From the verdicts of tests to those of groups, and to a score.

use anyhow::Result;
use judge_model::{Group, Member, Points, ScoreRule, Verdict, VerdictRule};

const WORST_FIRST: [Verdict; 5] =
    [Verdict::Re, Verdict::Mle, Verdict::Tle, Verdict::Ole, Verdict::Wa];

/// Scores are printed with few decimals.
const SLACK: f64 = 1e-4;

/// A test's verdict, with any points of the checker's.
pub type Mark = (Verdict, Option<Points>);

#[derive(Clone)]
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: f64,
    pub out_of: Option<f64>,
    pub is_subtask: bool,
}

/// What the marks come to. A test without one is taken to pass.
pub struct Tally {
    /// Children before their parents, so the root is last.
    pub groups: Vec<GroupResult>,
    /// Whether each test bears on the result.
    pub needed: Vec<bool>,
    /// The first score that the problem's own rules forbid, as the rest of a sentence about the solution.
    pub excess: Option<String>,
}

#[derive(Clone, Copy)]
struct Part {
    verdict: Verdict,
    score: f64,
    /// The earliest in the suite.
    first_failure: Option<(usize, Verdict)>,
    has_points: bool,
}

impl Tally {
    pub fn of(root: &Group, marks: &[Option<Mark>]) -> Result<Tally> {
        let mut tally =
            Tally { groups: Vec::new(), needed: vec![false; marks.len()], excess: None };
        tally.group(root, marks)?;
        Ok(tally)
    }

    fn group(&mut self, group: &Group, marks: &[Option<Mark>]) -> Result<Part> {
        let failed = |name: &String| {
            self.groups.iter().find(|it| it.name == *name && it.verdict != Verdict::Ac)
        };
        let (verdict, score, parts) = match group.policy.requires.iter().find_map(failed) {
            Some(required) => (required.verdict, 0.0, Vec::new()),
            None => {
                let parts = self.members(group, marks)?;
                let counted = if group.policy.ignores_samples {
                    &parts[parts.len().saturating_sub(1)..]
                } else {
                    &parts
                };
                let usual = verdict(group, counted);
                let (verdict, score) = match &group.policy.grader {
                    Some(grader) => grader
                        .sum_up(&Vec::from_iter(parts.iter().map(|it| (it.verdict, it.score))))?,
                    None => (usual, score(group, counted, usual)),
                };
                (verdict, score, parts)
            }
        };
        let (name, out_of, is_subtask) = (group.name.clone(), group.out_of, group.is_subtask);
        if let Some(best) =
            out_of.filter(|&best| group.policy.caps_the_group && score > best + SLACK)
        {
            let place = if name.is_empty() { "in all".to_string() } else { format!("in {name}") };
            self.excess.get_or_insert(format!("scores {score} {place}, where the most is {best}"));
        }
        self.groups.push(GroupResult { name, verdict, score, out_of, is_subtask });
        Ok(Part {
            verdict,
            score,
            first_failure: first_failure(&parts),
            has_points: parts.iter().any(|it| it.has_points),
        })
    }

    fn members(&mut self, group: &Group, marks: &[Option<Mark>]) -> Result<Vec<Part>> {
        let (policy, mut parts) = (&group.policy, Vec::new());
        for member in &group.members {
            let part = match member {
                Member::Group(group) => self.group(group, marks)?,
                &Member::Test { index, ref name } => {
                    self.needed[index] = true;
                    let (verdict, points) = marks[index].unwrap_or_default();
                    let score = match points {
                        Some(Points::Share(share)) => share * policy.accept_score,
                        Some(Points::Absolute(points)) => points,
                        None if verdict == Verdict::Ac => policy.accept_score,
                        None => policy.reject_score,
                    };
                    let excess = match (group.out_of, points) {
                        _ if !policy.caps_tests
                            || verdict != Verdict::Ac
                            || marks[index].is_none() =>
                        {
                            None
                        }
                        (Some(_), _) if (0.0..=policy.accept_score + SLACK).contains(&score) => {
                            None
                        }
                        (Some(_), _) => Some(format!(
                            "is given {score} on {name}, which is worth {}",
                            policy.accept_score
                        )),
                        (None, Some(Points::Absolute(_))) => None,
                        (None, _) => Some(format!(
                            "is given no score.txt on {name}, whose group has no max_score"
                        )),
                    };
                    self.excess = self.excess.take().or(excess);
                    let first_failure = (verdict != Verdict::Ac).then_some((index, verdict));
                    Part {
                        verdict,
                        score,
                        first_failure,
                        has_points: points.is_some() && score > 0.0,
                    }
                }
            };
            parts.push(part);
            let earns_something = part.has_points && matches!(member, Member::Test { .. });
            if policy.stops_on_failure && part.verdict != Verdict::Ac && !earns_something {
                break;
            }
        }
        Ok(parts)
    }
}

fn first_failure(parts: &[Part]) -> Option<(usize, Verdict)> {
    parts.iter().filter_map(|part| part.first_failure).min_by_key(|&(index, _)| index)
}

fn verdict(group: &Group, parts: &[Part]) -> Verdict {
    let has = |verdict: &Verdict| parts.iter().any(|part| part.verdict == *verdict);
    let failure = match group.policy.verdict {
        _ if group.policy.passes_if_any_does && has(&Verdict::Ac) => None,
        VerdictRule::FirstTest => first_failure(parts).map(|(_, verdict)| verdict),
        VerdictRule::FirstMember => {
            parts.iter().map(|part| part.verdict).find(|&it| it != Verdict::Ac)
        }
        VerdictRule::WorstMember => WORST_FIRST.into_iter().find(has),
        VerdictRule::AlwaysAccept => None,
    };
    failure.unwrap_or(Verdict::Ac)
}

fn score(group: &Group, parts: &[Part], verdict: Verdict) -> f64 {
    let scores = || parts.iter().map(|part| part.score);
    let average = scores().sum::<f64>() / parts.len().max(1) as f64;
    let score = match group.policy.score {
        ScoreRule::Sum => scores().sum(),
        ScoreRule::Percentage
            if parts.iter().all(|it| !it.has_points || it.verdict == Verdict::Ac) =>
        {
            average.floor()
        }
        ScoreRule::Average | ScoreRule::Percentage => average,
        ScoreRule::Min => scores().reduce(f64::min).unwrap_or(0.0),
        ScoreRule::Max => scores().reduce(f64::max).unwrap_or(0.0),
        ScoreRule::AllOrNothing => group.out_of.filter(|_| verdict == Verdict::Ac).unwrap_or(0.0),
    };
    // Thirds are to add up to a whole, and no zero is to have a sign.
    (score * 1e6).round() / 1e6 + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use judge_model::Policy;
    use judge_model::Verdict::{Ac, Re, Tle, Wa};

    fn of_tests(name: &str, tests: std::ops::Range<usize>, policy: Policy) -> Group {
        let members = tests.map(|index| Member::Test { index, name: index.to_string() }).collect();
        Group { name: name.to_string(), members, policy, out_of: Some(30.0), ..Group::default() }
    }

    fn tally(root: &Group, verdicts: &[Verdict]) -> Tally {
        Tally::of(root, &Vec::from_iter(verdicts.iter().map(|&it| Some((it, None))))).unwrap()
    }

    #[test]
    fn each_rule_gives_its_verdict_and_score() {
        use {ScoreRule::*, VerdictRule::*};
        for (verdict, score, stops_on_failure, marks, expected) in [
            (FirstTest, Sum, false, [Ac, Wa, Ac], (Wa, 20.0)),
            (FirstTest, Sum, true, [Ac, Wa, Ac], (Wa, 10.0)),
            (FirstMember, Min, false, [Ac, Tle, Wa], (Tle, 0.0)),
            (WorstMember, Max, false, [Wa, Re, Ac], (Re, 10.0)),
            (WorstMember, Average, true, [Wa, Re, Ac], (Wa, 0.0)),
            (AlwaysAccept, Percentage, false, [Ac, Ac, Wa], (Ac, 6.0)),
            (FirstTest, AllOrNothing, false, [Ac, Ac, Ac], (Ac, 30.0)),
            (FirstTest, AllOrNothing, false, [Ac, Ac, Wa], (Wa, 0.0)),
        ] {
            let policy = Policy {
                verdict,
                score,
                stops_on_failure,
                accept_score: 10.0,
                ..Policy::default()
            };
            let whole = tally(&of_tests("", 0..3, policy), &marks).groups.remove(0);
            assert_eq!((whole.verdict, whole.score), expected, "{marks:?}");
        }
    }

    #[test]
    fn a_group_whose_requirement_failed_is_not_run() {
        let policy = Policy { accept_score: 10.0, ..Policy::default() };
        let later = Policy { requires: vec!["first".to_string()], ..policy.clone() };
        let members = [of_tests("first", 0..2, policy), of_tests("later", 2..3, later)];
        let root = Group { members: members.map(Member::Group).into(), ..Group::default() };
        let Tally { groups, needed, .. } = tally(&root, &[Ac, Wa, Ac]);
        assert_eq!(Vec::from_iter(groups.iter().map(|it| it.score)), [10.0, 0.0, 10.0]);
        assert_eq!(needed, [true, true, false]);
    }

    #[test]
    fn partial_points_do_not_end_a_group() {
        let policy = Policy {
            stops_on_failure: true,
            score: ScoreRule::Min,
            accept_score: 30.0,
            ..Policy::default()
        };
        let marks = [0.5, 0.2].map(|share| Some((Wa, Some(Points::Share(share)))));
        assert_eq!(Tally::of(&of_tests("", 0..2, policy), &marks).unwrap().groups[0].score, 6.0);
    }

    #[test]
    fn a_score_that_the_rules_forbid_is_named() {
        for (out_of, caps_tests, points, said) in [
            (Some(30.0), true, Some(15.0), None),
            (Some(30.0), true, Some(16.0), Some("is given 16 on 0, which is worth 15")),
            (Some(30.0), false, Some(16.0), Some("scores 32 in g, where the most is 30")),
            (None, true, Some(16.0), None),
            (None, true, None, Some("is given no score.txt on 0, whose group has no max_score")),
        ] {
            let policy = Policy {
                accept_score: 15.0,
                caps_the_group: true,
                caps_tests,
                ..Policy::default()
            };
            let group = Group { out_of, ..of_tests("g", 0..2, policy) };
            let marks = [Some((Ac, points.map(Points::Absolute))); 2];
            assert_eq!(Tally::of(&group, &marks).unwrap().excess.as_deref(), said);
        }
    }
}
