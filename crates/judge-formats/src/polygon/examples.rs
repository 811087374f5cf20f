//! The samples as a Polygon statement shows them. They are the only answers that a package without
//! its tests has from the jury.

use super::Polygon;
use crate::sources_only;
use anyhow::{Result, anyhow};
use judge_base::{files, text};
use judge_model::{Case, Problem};
use std::sync::OnceLock;

#[derive(Default)]
pub struct Examples {
    pub shown: Vec<Case>,
    /// How the main solution fails one, once that is known.
    failure: OnceLock<Option<String>>,
}

impl Examples {
    pub fn of(package: &Polygon) -> Result<Examples> {
        let mut shown = Vec::new();
        // An interactive problem's are both sides of a talk.
        while package.root.first("assets/interactor").is_none() {
            let name = format!("example.{:02}", shown.len() + 1);
            let places = ["statements", "statement-sections"]
                .map(|folder| package.folder.join(folder).join(package.language()).join(&name));
            let answer_of = |input: &std::path::Path| input.with_file_name(format!("{name}.a"));
            let Some(input) = places.iter().find(|it| it.is_file() && answer_of(it).is_file())
            else {
                break;
            };
            let answer = Some(files::read_text(Some(&answer_of(input)))?);
            shown.push(Case { input: files::read_text(Some(input))?, answer, ..Case::default() });
        }
        Ok(Examples { shown, ..Examples::default() })
    }

    /// A main solution that behaves otherwise here than on Polygon must make no answers.
    pub fn hold_main_solution(&self, problem: &Problem) -> Result<()> {
        if self.failure.get().is_none() {
            let failure = self.first_failure(problem)?;
            _ = self.failure.set(failure);
        }
        self.failure.get().cloned().flatten().map_or(Ok(()), |failure| Err(anyhow!(failure)))
    }

    fn first_failure(&self, problem: &Problem) -> Result<Option<String>> {
        for (number, case) in (1..).zip(&self.shown) {
            // A statement may show an input in a form for people, which no program has to read.
            let input = judge_model::with_final_newline(case.input.clone());
            let Ok(output) = sources_only::answer(problem, &input) else {
                judge_base::workers::check_interrupt()?;
                continue;
            };
            if let Some(cause) = problem.output_check.rule(case, &output)?.fault {
                return Ok(Some(format!(
                    "the main solution {} fails the statement's example {number} here: {cause}; it prints{}",
                    problem.solver()?.name(),
                    text::head(&output, 3)
                )));
            }
        }
        Ok(None)
    }
}
