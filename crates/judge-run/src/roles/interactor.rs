//! A program that talks with the solution, and rules on it.

use super::conversation::{self, Close, Side, Talk};
use super::{JuryProgram, Protocol, role};
use crate::launch::{Job, Run};
use anyhow::{Result, bail};
use judge_model::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

pub struct InteractorProgram {
    pub program: JuryProgram,
    pub protocol: Protocol,
    /// In testlib's way, it reads what the interactor wrote to its output file.
    pub checker: Option<Arc<dyn Checker>>,
}

role!(InteractorProgram);

impl Interactor for InteractorProgram {
    fn checker(&self) -> Option<&dyn Checker> {
        self.checker.as_deref()
    }

    fn interact(&self, contestant: &dyn Contestant, case: &Case) -> Result<Outcome> {
        let (outcome, run, talk) = self.converse(contestant, case)?;
        self.decide(case, outcome, run, talk, contestant.limits())
    }

    fn record(&self, solver: &dyn Contestant, input: &[u8]) -> Result<Vec<u8>> {
        let case = Case { input: input.to_vec(), ..Case::default() };
        let (outcome, mut run, _) = self.converse(solver, &case)?;
        match outcome.cause.or(self.protocol.ruling(&self.program, &case, &run)?.fault) {
            Some(cause) => bail!("the main solution gets {}: {cause}", cause.verdict()),
            None => Ok(run.collected.pop().flatten().unwrap_or_default()),
        }
    }
}

impl InteractorProgram {
    fn converse(&self, contestant: &dyn Contestant, case: &Case) -> Result<(Outcome, Run, Talk)> {
        self.program.built()?;
        let ((ours, pipes), (its, streams)) = (Side::new()?, Side::new()?);
        let [stop, rejected, failed] = [false; 3].map(AtomicBool::new);
        let limits = contestant.limits();
        let (outcome, run, talk) = std::thread::scope(|scope| {
            let solution = scope.spawn(|| {
                let outcome = contestant.run(
                    case,
                    Conditions { pipes: Some(pipes), stop: Some(&stop), patience: None },
                );
                failed.store(outcome.as_ref().is_ok_and(|it| it.cause.is_some()), Relaxed);
                outcome
            });
            let interactor = scope.spawn(|| {
                let job = self.protocol.job(&self.program, case, None);
                let wall_seconds = job.wall_seconds + 20.0 * limits.wall_seconds();
                let run = self.program.run(Job {
                    streams: streams.into(),
                    stop: Some(&stop),
                    wall_seconds,
                    ..job
                })?;
                let ruling = self.protocol.ruling(&self.program, case, &run);
                rejected.store(
                    !ruling.is_ok_and(|it| it.fault.is_none() || it.points.is_some()),
                    Relaxed,
                );
                anyhow::Ok(run)
            });
            let talk = conversation::relay(ours, its, limits, &rejected, &failed);
            let has_ended = matches!(talk, Ok(Talk { close: Close::Ended, .. }));
            // It may have closed its output and gone on, and now has nobody to wait for.
            let deadline = Instant::now() + Duration::from_secs_f64(limits.wall_seconds());
            while has_ended && !solution.is_finished() && Instant::now() < deadline {
                std::thread::sleep(Duration::from_micros(200));
            }
            stop.store(!has_ended || !solution.is_finished(), Relaxed);
            (
                solution.join().expect("no thread panics"),
                interactor.join().expect("no thread panics"),
                talk,
            )
        });
        Ok((outcome?, run?, talk?))
    }

    fn decide(
        &self,
        case: &Case,
        outcome: Outcome,
        mut run: Run,
        talk: Talk,
        limits: Limits,
    ) -> Result<Outcome> {
        let Talk { close, interactor_ended_first, transcript, .. } = talk;
        let outcome = Outcome { transcript: Some(transcript), ..outcome };
        let was_stopped = outcome.cause == Some(Cause::Ended(Ending::Stopped));
        let failed = |cause| Ok(Outcome { cause: Some(cause), ..outcome.clone() });
        match close {
            Close::Flood => return failed(Cause::Ended(Ending::OutOfOutput(limits.output_bytes))),
            Close::Backlog => return failed(Cause::Ended(Ending::OutOfWallTime)),
            Close::Silence if run.usage.ending == Ending::Stopped => {
                if run.usage.seconds > limits.wall_seconds() / 2.0
                    && outcome.seconds < limits.seconds
                {
                    bail!(
                        "{} kept the solution waiting past the wall-clock limit",
                        self.program.name()
                    );
                }
                return if was_stopped { failed(Cause::Deadlock) } else { Ok(outcome) };
            }
            _ => {}
        }
        // An interactor that is cut off may well crash, and the solution's failure is the news.
        if outcome.cause.is_some() && !interactor_ended_first {
            return if was_stopped {
                failed(Cause::Ended(Ending::OutOfWallTime))
            } else {
                Ok(outcome)
            };
        }
        let ruling = match self.protocol.ruling(&self.program, case, &run) {
            Err(_) if !interactor_ended_first && ran_out_of_lines(&run) => {
                Some(Cause::Rejected(b"ended while the interactor was still reading".into())).into()
            }
            ruling => ruling?,
        };
        match &self.checker {
            _ if ruling.fault.is_some() && (ruling.points.is_none() || outcome.cause.is_none()) => {
                let cause = ruling.fault.map(|cause| match cause {
                    Cause::Rejected(remark) if remark.is_empty() => {
                        Cause::Rejected(b"the interactor rejects it".into())
                    }
                    cause => cause,
                });
                Ok(outcome.ruled(Ruling { fault: cause, ..ruling }))
            }
            _ if was_stopped => failed(Cause::Ended(Ending::OutOfWallTime)),
            _ if outcome.cause.is_some() => Ok(outcome),
            Some(checker) => Ok(outcome
                .ruled(checker.check(case, &run.collected.pop().flatten().unwrap_or_default())?)),
            None => Ok(outcome.ruled(ruling)),
        }
    }
}

/// How an interactor in Python usually meets a solution that ends early.
fn ran_out_of_lines(run: &Run) -> bool {
    super::last_line([&run.stderr]).starts_with(b"EOFError")
}
