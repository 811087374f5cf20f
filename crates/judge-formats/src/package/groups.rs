//! What a group's YAML file says: how it is scored, and what its tests pass to programs.

use super::settings::{Settings, Version};
use crate::yaml::Node;
use anyhow::{Context, Result, bail};
use judge_model::*;
use judge_run::roles::{GraderProgram, JuryProgram};
use std::path::Path;
use std::sync::Arc;

/// A group's own file, and before it those of the groups above.
#[derive(Clone, Default)]
pub struct Config {
    files: Vec<Node>,
}

impl Config {
    /// What `problem.yaml` gives every group.
    pub fn of_settings(settings: &Settings) -> Config {
        let mut keys = settings.grading.value.as_object().cloned().unwrap_or_default();
        if let Some(on_reject) = keys.get_mut("on_reject") {
            *on_reject =
                if ["first_error", "break"].contains(&on_reject.as_str().unwrap_or_default()) {
                    "break"
                } else {
                    "continue"
                }
                .into();
        }
        Config { files: vec![settings.grading.holding(keys.into())] }
    }

    pub fn with(&self, file: &Path, settings: &Settings) -> Result<Config> {
        Ok(Config {
            files: [self.files.clone(), vec![Node::read(file, &settings.constants)?]].concat(),
        })
    }

    pub fn of_folder(&self, folder: &Path, settings: &Settings) -> Result<Config> {
        let newer = folder.join("test_group.yaml");
        self.with(&if newer.exists() { newer } else { folder.join("testdata.yaml") }, settings)
    }

    fn inherited(&self, keys: &[&str]) -> Node {
        let values = self.files.iter().rev().flat_map(|file| keys.iter().map(|key| file.get(key)));
        values.into_iter().find(|node| !node.is_absent()).unwrap_or_default()
    }

    /// Drafts kept these under `scoring`, and before that under `grading`.
    fn own(&self, key: &str, in_drafts: &str) -> Node {
        self.files
            .last()
            .map(|file| {
                let older = file.get("scoring").or(file.get("grading"));
                file.get(key).or(older.get(in_drafts)).or(older.get(key))
            })
            .unwrap_or_default()
    }

    /// Whether it scores as the legacy format does.
    pub fn is_legacy(&self) -> bool {
        !self.inherited(&["on_reject", "grader_flags", "accept_score", "range"]).is_absent()
            || self.inherited(&["grading"]).text().is_some()
    }

    pub fn arguments(&self, settings: &Settings, is_custom: bool) -> Result<TestArguments> {
        let mut arguments = TestArguments {
            solution: self.inherited(&["args"]).words()?,
            most_passes: settings.most_passes,
            ..TestArguments::default()
        };
        let input = self.inherited(&["input_validator_args", "input_validator_flags"]);
        let stem = |name: &str| {
            Path::new(name).file_stem().unwrap_or_default().to_string_lossy().into_owned()
        };
        match input.get("name").text() {
            Some(name) => {
                _ = arguments.named_validators.insert(stem(&name), input.get("flags").words()?)
            }
            None if input.value.is_object() => {
                let named = input
                    .entries()
                    .into_iter()
                    .map(|(name, words)| Ok((stem(&name), words.words()?)));
                arguments.named_validators = named.collect::<Result<_>>()?;
            }
            None => arguments.validator = input.words()?,
        }
        let output = self.inherited(&["output_validator_args", "output_validator_flags"]);
        let own = if output.value.is_object() { output.get("flags") } else { output };
        arguments.checker = [settings.validator_flags.clone(), own.words()?].concat();
        arguments.tokens =
            (!is_custom).then(|| default_validator(&arguments.checker)).transpose()?;
        Ok(arguments)
    }

    pub fn legacy_group(
        &self,
        name: &str,
        members: Vec<Member>,
        settings: &Settings,
        grader: Option<&Arc<JuryProgram>>,
    ) -> Result<Group> {
        let on_reject = self.inherited(&["on_reject"]);
        let mut policy = Policy {
            stops_on_failure: match on_reject.text().as_deref() {
                None | Some("break") => true,
                Some("continue") => false,
                Some(_) => return Err(on_reject.fault("break or continue")),
            },
            verdict: VerdictRule::WorstMember,
            accept_score: self.inherited(&["accept_score"]).number()?.unwrap_or(1.0),
            reject_score: self.inherited(&["reject_score"]).number()?.unwrap_or(0.0),
            ..Policy::default()
        };
        let mut flags = self.inherited(&["grader_flags"]).words()?;
        if self.inherited(&["grading"]).text().as_deref() == Some("custom") {
            let program =
                grader.context("it asks for a custom grader, and graders/ has none")?.clone();
            policy.grader =
                Some(Arc::new(GraderProgram { program, arguments: std::mem::take(&mut flags) }));
        }
        for flag in flags {
            match flag.as_str() {
                "worst_error" | "no_errors" => policy.verdict = VerdictRule::WorstMember,
                "first_error" => policy.verdict = VerdictRule::FirstMember,
                "always_accept" => policy.verdict = VerdictRule::AlwaysAccept,
                "sum" => policy.score = ScoreRule::Sum,
                "avg" => policy.score = ScoreRule::Average,
                "min" => policy.score = ScoreRule::Min,
                "max" => policy.score = ScoreRule::Max,
                "ignore_sample" => policy.ignores_samples = name.is_empty(),
                "accept_if_any_accepted" => policy.passes_if_any_does = true,
                _ => judge_base::events::warn(format!(
                    "the grader has no flag {flag:?}, so it is ignored"
                )),
            }
        }
        let range = self.inherited(&["range"]);
        let best =
            range.words()?.get(usize::from(!settings.minimises)).map(|end| end.parse::<f64>());
        let out_of = best
            .transpose()
            .map_err(|_| range.fault("two numbers"))?
            .filter(|best| best.is_finite());
        Ok(group(name, members, policy, out_of, settings))
    }

    /// The root, `sample`, `secret`, or a group in that.
    pub fn newer_group(
        &self,
        name: &str,
        members: Vec<Member>,
        settings: &Settings,
    ) -> Result<Group> {
        let mut policy = Policy {
            stops_on_failure: true,
            verdict: VerdictRule::FirstMember,
            ..Policy::default()
        };
        if !settings.is_scored || name == "sample" {
            return Ok(group(name, members, policy, None, settings));
        }
        // A submission has a score and no verdict, so any points at all count as accepted.
        if name.is_empty() {
            let out_of = members
                .iter()
                .filter_map(|it| if let Member::Group(group) = it { group.out_of } else { None })
                .next_back();
            return Ok(group(
                name,
                members,
                Policy { stops_on_failure: false, ignores_samples: true, ..policy },
                out_of,
                settings,
            ));
        }
        let (most, aggregation) =
            (self.own("max_score", "score"), self.own("score_aggregation", "aggregation"));
        let out_of = match most.text().as_deref() {
            Some("unbounded") => None,
            _ => most.number()?.or((name == "secret").then_some(100.0)),
        };
        policy.score = match aggregation.text().as_deref() {
            Some("sum") => ScoreRule::Sum,
            Some("min") => ScoreRule::Min,
            None if name == "secret" => ScoreRule::Sum,
            Some("pass-fail") | None => ScoreRule::AllOrNothing,
            Some(_) => return Err(aggregation.fault("pass-fail, sum or min")),
        };
        if out_of.is_none() && policy.score == ScoreRule::AllOrNothing {
            return Err(most.fault("a number in a pass-fail group"));
        }
        let shares = if policy.score == ScoreRule::Sum { members.len() } else { 1 };
        policy.accept_score = out_of.unwrap_or(0.0) / shares as f64;
        (policy.stops_on_failure, policy.passes_if_any_does) =
            (policy.score != ScoreRule::Sum, name == "secret" && policy.score == ScoreRule::Sum);
        policy.caps_tests = policy.score != ScoreRule::AllOrNothing;
        policy.requires = self.own("require_pass", "require_pass").words()?;
        Ok(group(name, members, policy, out_of, settings))
    }
}

fn group(
    name: &str,
    members: Vec<Member>,
    policy: Policy,
    out_of: Option<f64>,
    settings: &Settings,
) -> Group {
    let is_subtask =
        settings.is_scored && name.starts_with("secret/") && name.matches('/').count() == 1;
    let group =
        Group { name: name.to_string(), members, policy, out_of, demands: None, is_subtask };
    match settings.is_scored {
        true => Group {
            policy: Policy { caps_the_group: !settings.minimises, ..group.policy },
            ..group
        },
        false => Group {
            policy: Policy { score: ScoreRule::AllOrNothing, ..group.policy },
            out_of: Some(100.0),
            ..group
        },
    }
}

/// Whether a folder under `secret` is a group, or only holds tests of the one above.
pub fn is_group(folder: &Path, depth: usize, is_legacy: bool, settings: &Settings) -> bool {
    let has_file =
        ["test_group.yaml", "testdata.yaml"].iter().any(|name| folder.join(name).exists());
    is_legacy || depth == 1 || (depth == 2 && has_file && settings.version > Version::Legacy)
}

fn default_validator(flags: &[String]) -> Result<Tokens> {
    let (mut tokens, mut flags) = (Tokens { ignore_case: true, ..Tokens::default() }, flags.iter());
    let (mut absolute, mut relative) = (None, None);
    while let Some(flag) = flags.next() {
        let mut error = || {
            flags
                .next()
                .and_then(|it| it.parse::<f64>().ok())
                .with_context(|| format!("{flag} needs a number"))
        };
        match flag.as_str() {
            "case_sensitive" => tokens.ignore_case = false,
            "space_change_sensitive" => tokens.exact_spacing = true,
            "float_absolute_tolerance" => absolute = Some(error()?),
            "float_relative_tolerance" => relative = Some(error()?),
            "float_tolerance" => [absolute, relative] = [Some(error()?); 2],
            _ => bail!("the default output validator has no flag {flag:?}"),
        }
    }
    Ok(Tokens {
        numbers: absolute.or(relative).map(|_| Numbers::Icpc { absolute, relative }),
        ..tokens
    })
}
