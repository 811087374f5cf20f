//! `problem.yaml`, and the files beside it that state a time limit.

use super::SETTINGS;
use crate::yaml::{Constants, Node};
use anyhow::{Context, Result, bail, ensure};
use judge_base::{MIB, events, files};
use judge_model::{Limits, Margins, Timing, check_memory, check_seconds};
use std::path::Path;

const KNOWN_KEYS: &str = "problem_format_version type name uuid version author credits source source_url \
    license rights_owner embargo_until limits validation validator_flags grading scoring keywords \
    languages libraries allow_file_writing constants";

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Version {
    Legacy,
    /// Packages of these years mix the two formats.
    Draft,
    Stable,
}

pub struct Settings {
    pub version: Version,
    pub title: String,
    pub is_scored: bool,
    pub minimises: bool,
    pub is_interactive: bool,
    /// Set in a multi-pass problem.
    pub most_passes: Option<u32>,
    /// Whether `validation` names a program. Newer packages say so by having one.
    pub is_custom: bool,
    pub validator_scores: bool,
    pub validator_flags: Vec<String>,
    pub limits: Limits,
    /// Set if no time limit is stated.
    pub timing: Option<Timing>,
    pub margins: Option<Margins>,
    pub validation_seconds: f64,
    pub constants: Constants,
    /// The oldest packages say here how their groups are scored.
    pub grading: Node,
}

impl Settings {
    pub fn read(folder: &Path) -> Result<Settings> {
        let root = Node::read(&folder.join(SETTINGS), &Constants::new())?;
        let version = match root.get("problem_format_version").text().as_deref() {
            None | Some("legacy" | "legacy-icpc") => Version::Legacy,
            Some("2023-07-draft" | "2023-07" | "draft") => Version::Draft,
            Some("2025-09" | "2025-09-draft") => Version::Stable,
            Some(_) => {
                return Err(root
                    .get("problem_format_version")
                    .fault("legacy, 2023-07-draft or 2025-09"));
            }
        };
        for (key, _) in root
            .entries()
            .iter()
            .filter(|(key, _)| !KNOWN_KEYS.split(' ').any(|known| known == key))
        {
            events::warn(format!(
                "{}: the key {key:?} is not in the format, and is ignored",
                folder.join(SETTINGS).display()
            ));
        }
        let kinds = [root.get("type").words()?, root.get("validation").words()?].concat();
        let is = |kind: &str| kinds.iter().any(|it| it == kind);
        let known =
            ["pass-fail", "scoring", "interactive", "multi-pass", "default", "custom", "score"];
        if let Some(kind) = kinds.iter().find(|kind| !known.contains(&kind.as_str())) {
            bail!("{}: {kind} problems are not supported", folder.display());
        }
        ensure!(
            !folder.join("static_validator").exists(),
            "{}: static validators are not supported",
            folder.display()
        );

        let (name, limits) = (root.get("name"), root.get("limits"));
        let stated = stated_seconds(folder, limits.get("time_limit").positive()?)?;
        let memory_mib = limits.get("memory").positive()?.map_or(2048, |mib| mib as u64);
        check_memory(memory_mib).map_err(|_| limits.get("memory").fault("from 8 to 1048576"))?;
        let multiplier = limits
            .get("time_multipliers")
            .get("ac_to_time_limit")
            .or(limits.get("time_multiplier"));
        let timing = Timing {
            fingerprint: String::new(),
            multiplier: multiplier.positive()?.unwrap_or(if version == Version::Legacy {
                5.0
            } else {
                2.0
            }),
            resolution: limits.get("time_resolution").positive()?.unwrap_or(1.0),
        };
        let slow = limits.get("time_multipliers").get("time_limit_to_tle").positive()?;
        let margins = Margins { accepted: timing.multiplier, slow: slow.unwrap_or(1.5) };
        let output_bytes =
            (limits.get("output").positive()?.unwrap_or(8.0).min(2048.0) * MIB as f64) as u64;
        Ok(Settings {
            version,
            title: name
                .text()
                .or(name.get("en").text())
                .or(name.entries().iter().find_map(|it| it.1.text()))
                .unwrap_or_default(),
            is_scored: is("scoring"),
            minimises: root
                .get("grading")
                .or(root.get("scoring"))
                .get("objective")
                .text()
                .as_deref()
                == Some("min"),
            is_interactive: is("interactive"),
            most_passes: Some(limits.get("validation_passes").positive()?.unwrap_or(2.0) as u32)
                .filter(|_| is("multi-pass")),
            is_custom: is("custom") || is("interactive") || is("multi-pass"),
            validator_scores: is("score"),
            validator_flags: root.get("validator_flags").words()?,
            limits: Limits {
                seconds: stated.unwrap_or(Limits::default().seconds),
                memory_mib,
                output_bytes,
                counts_stderr: version > Version::Legacy,
                ..Limits::default()
            },
            margins: (version == Version::Stable).then_some(margins),
            timing: stated.is_none().then_some(timing),
            validation_seconds: limits.get("validation_time").positive()?.unwrap_or(60.0),
            constants: constants(&root.get("constants")),
            grading: root.get("grading"),
        })
    }
}

fn constants(node: &Node) -> Constants {
    let mut constants = Constants::new();
    for (name, constant) in node.entries() {
        let value = constant.text().or(constant.get("value").text());
        constants.extend(
            [name.clone(), format!("{name}.value")]
                .into_iter()
                .filter_map(|it| Some((it, value.clone()?))),
        );
        constants.extend(
            constant
                .entries()
                .iter()
                .filter_map(|(variant, it)| Some((format!("{name}.{variant}"), it.text()?))),
        );
    }
    constants
}

/// DOMjudge keeps it in either of two files.
fn stated_seconds(folder: &Path, in_settings: Option<f64>) -> Result<Option<f64>> {
    let mut stated = Vec::from_iter(in_settings.map(|seconds| (SETTINGS, seconds)));
    for name in [".timelimit", "domjudge-problem.ini"]
        .into_iter()
        .filter(|name| folder.join(name).is_file())
    {
        let text =
            String::from_utf8_lossy(&files::read_text(Some(&folder.join(name)))?).into_owned();
        let assigned = text
            .lines()
            .find_map(|line| line.split_once('=').filter(|it| it.0.trim() == "timelimit"));
        let value = if name == ".timelimit" {
            Some(text.trim()).filter(|it| !it.is_empty())
        } else {
            assigned.map(|it| it.1)
        };
        if let Some(value) = value {
            let seconds = value.trim().trim_matches(['\'', '"']).parse();
            stated.push((
                name,
                seconds.with_context(|| {
                    format!("{}: the time limit must be a number", folder.join(name).display())
                })?,
            ));
        }
    }
    let Some(&(first, seconds)) = stated.first() else { return Ok(None) };
    check_seconds(seconds).with_context(|| folder.join(first).display().to_string())?;
    if let Some((other, _)) = stated.iter().find(|it| it.1 != seconds) {
        events::warn(format!(
            "{}: {first} and {other} state different time limits; the first is taken",
            folder.display()
        ));
    }
    Ok(Some(seconds))
}
