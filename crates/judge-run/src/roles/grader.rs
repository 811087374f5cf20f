//! A legacy package's program that sums up a group.

use super::JuryProgram;
use crate::launch::{self, Job};
use anyhow::{Context, Result, ensure};
use judge_base::text;
use judge_model::{GroupGrader, Verdict};
use std::sync::Arc;

const CODES: [(&str, Verdict); 6] = [
    ("AC", Verdict::Ac),
    ("WA", Verdict::Wa),
    ("TLE", Verdict::Tle),
    ("RTE", Verdict::Re),
    // The format has no codes for these.
    ("RTE", Verdict::Mle),
    ("RTE", Verdict::Ole),
];

pub struct GraderProgram {
    pub program: Arc<JuryProgram>,
    pub arguments: Vec<String>,
}

impl GroupGrader for GraderProgram {
    fn sum_up(&self, members: &[(Verdict, f64)]) -> Result<(Verdict, f64)> {
        let code = |verdict| CODES.iter().find(|it| it.1 == verdict).map_or("RTE", |it| it.0);
        let input = String::from_iter(
            members.iter().map(|&(verdict, score)| format!("{} {score}\n", code(verdict))),
        );
        let job = Job {
            input: input.as_bytes(),
            arguments: launch::words(&self.arguments),
            ..self.program.job()
        };
        let run = self.program.run(job)?;
        ensure!(run.succeeded(), self.program.failure(&run));
        let said = String::from_utf8_lossy(&run.stdout);
        let result = said.trim().split_once(char::is_whitespace).and_then(|(code, score)| {
            let score = score.trim().parse::<f64>().ok().filter(|it| it.is_finite())?;
            Some((CODES.iter().find(|it| it.0 == code)?.1, score))
        });
        result.with_context(|| {
            format!(
                "{} printed no verdict and score, but \"{}\"",
                self.program.name(),
                text::excerpt(&run.stdout, 60)
            )
        })
    }
}
