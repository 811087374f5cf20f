//! The result of `judge harden`, as text or JSON.

use super::{paint, wrapped};
use crate::commands::suspects::Suspects;
use anyhow::Result;
use judge_base::text::{self, count, escape};
use judge_engine::harden::{Fate, Hardened};
use serde_json::{Value, json};
use std::fmt::Write;
use std::path::PathBuf;

pub struct HardenReport<'a> {
    pub suspects: &'a Suspects<'a>,
    /// Where each of the new cases is.
    pub added: Vec<PathBuf>,
    pub hardened: Hardened,
}

fn word(fate: &Fate) -> &'static str {
    match fate {
        Fate::Untried => "untried",
        Fate::Unreached => "unreached",
        Fate::Unfit(_) => "unfit",
        Fate::Caught => "caught",
        Fate::Broken(_) => "broken",
        Fate::Survived(_) => "survived",
    }
}

impl HardenReport<'_> {
    fn fates(&self, are_declared: bool) -> impl Iterator<Item = (String, &Fate)> {
        let all = self.suspects.all.iter().zip(&self.hardened.fates);
        all.filter(move |(it, _)| it.declared().is_some() == are_declared)
            .map(|(it, fate)| (escape(it.name.as_bytes()), fate))
    }

    /// Those that are about no one wrong solution.
    fn faults(&self) -> Vec<String> {
        let is_tried =
            |fate: &Fate| !matches!(fate, Fate::Untried | Fate::Unreached | Fate::Unfit(_));
        let idle = match self.hardened.fates.contains(&Fate::Untried) {
            _ if self.hardened.fates.iter().any(is_tried) => None,
            true => Some("nothing was tried in time; give more --seconds"),
            false => Some("nothing was tried; add a wrong solution, or an accepted one to mutate"),
        };
        self.suspects.faults.iter().cloned().chain(idle.map(String::from)).collect()
    }

    pub fn passed(&self) -> bool {
        self.hardened.disputes.is_empty()
            && self.faults().is_empty()
            && self.fates(true).all(|(_, fate)| !matches!(fate, Fate::Untried | Fate::Survived(_)))
    }

    pub fn json(&self) -> Value {
        let fates = |are_declared| {
            Vec::from_iter(
                self.fates(are_declared)
                    .map(|(name, fate)| json!({ "name": name, "fate": word(fate) })),
            )
        };
        let disputes = self.hardened.disputes.iter().map(
            |(input, detail)| json!({ "input": String::from_utf8_lossy(input), "detail": detail }),
        );
        json!({
            "passed": self.passed(),
            "added": Vec::from_iter(self.added.iter().map(|path| path.to_string_lossy())),
            "solutions": fates(true),
            "mutants": fates(false),
            "faults": self.faults(),
            "disputes": Vec::from_iter(disputes),
        })
    }

    fn tally(&self, are_declared: bool) -> String {
        let kinds = [
            ("caught", "caught already"),
            ("broken", "caught now"),
            ("survived", "not caught"),
            ("unreached", "on lines that nothing reaches"),
            ("unfit", "did not build"),
            ("untried", "not tried in time"),
        ];
        let parts = kinds.into_iter().filter_map(|(kind, said)| {
            let number = self.fates(are_declared).filter(|(_, fate)| word(fate) == kind).count();
            (number > 0).then(|| format!("{number} {said}"))
        });
        Some(Vec::from_iter(parts).join(", "))
            .filter(|it| !it.is_empty())
            .unwrap_or("none".to_string())
    }

    fn findings(&self) -> Result<String> {
        let mut text = String::new();
        for (place, (path, case)) in self.added.iter().zip(&self.hardened.cases).enumerate() {
            let fails = |(_, fate): &(String, &Fate)| matches!(fate, Fate::Broken(places) if places.contains(&place));
            let failed = Vec::from_iter(self.fates(true).chain(self.fates(false)).filter(fails));
            let gain =
                if failed.is_empty() { "takes an accepted solution a new way" } else { "fails" };
            let tokens = count(text::token_count(&case.input) as u64, "token");
            writeln!(text, "Added {}, of {tokens}, which {gain}", text::path(path))?;
            failed.iter().try_for_each(|(name, _)| writeln!(text, "    {name}"))?;
        }
        let survivors =
            Vec::from_iter(self.fates(false).filter(|(_, fate)| matches!(fate, Fate::Survived(_))));
        if !survivors.is_empty() {
            writeln!(text, "Nothing fails these mutants, which may be right:")?;
            survivors.iter().try_for_each(|(name, _)| writeln!(text, "    {name}"))?;
        }
        Ok(text)
    }

    fn troubles(&self) -> Result<String> {
        let mut text = String::new();
        for fault in self.faults() {
            writeln!(text, "{}: {}", paint(false, "fault"), escape(fault.as_bytes()))?;
        }
        for (name, fate) in self.fates(true) {
            match fate {
                Fate::Survived(cases) => writeln!(
                    text,
                    "{}: {name} still gets more than declared, after {}",
                    paint(false, "fault"),
                    count(*cases, "case")
                )?,
                Fate::Untried => writeln!(
                    text,
                    "{}: {name} was not tried; give more --seconds",
                    paint(false, "fault")
                )?,
                Fate::Unfit(cause) => {
                    writeln!(text, "skipped: {name}: {}", escape(cause.as_bytes()))?
                }
                _ => {}
            }
        }
        if let Some((input, dissent)) =
            self.hardened.disputes.iter().min_by_key(|(input, _)| input.len())
        {
            let dissent = escape(dissent.as_bytes());
            writeln!(
                text,
                "{}: the accepted solutions disagree; {dissent}\nThe input:{}",
                paint(false, "fault"),
                text::head(input, 12)
            )?;
        }
        Ok(text)
    }

    pub fn text(&self) -> Result<String> {
        let text = self.findings()? + &self.troubles()?;
        let of = if self.suspects.originals.is_empty() {
            String::new()
        } else {
            format!(" of {}", escape(self.suspects.originals.join(", ").as_bytes()))
        };
        let summary =
            format!("Wrong solutions: {}\nMutants{of}: {}", self.tally(true), self.tally(false));
        Ok(format!(
            "{text}{}\n{} added\n",
            wrapped(&summary),
            count(self.added.len() as u64, "test")
        ))
    }
}
