//! The programs as evidence of a layout.
//!
//! On a right layout, a program that reads by token or by line takes all of an input and asks for no
//! more. Its input comes as one datagram for each token, so that every read takes just one, and what
//! is left afterwards shows how far it got. A program is a *witness* if it takes each sample exactly.

use super::StressTest;
use anyhow::Result;
use judge_base::workers;
use judge_model::{Conditions, Contestant, Test};
use std::cmp::Ordering;
use std::fs::File;
use std::os::unix::net::UnixDatagram;
use std::time::Duration;

/// An input within these fits in a socket's buffer, and each of its tokens in a program's.
const MOST_TOKENS: usize = 150;
const MOST_TOKEN_BYTES: usize = 500;
/// An empty datagram reads as the end of the input, which some programs ask for more than once.
const ENDS: usize = 20;
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Witness(Box<dyn Contestant>);

/// Each token with the white space after it.
fn packets(input: &[u8]) -> Vec<&[u8]> {
    input.chunk_by(|a, b| !a.is_ascii_whitespace() || b.is_ascii_whitespace()).collect()
}

impl StressTest<'_> {
    /// How what a program takes compares with the input. `None` if it cannot be told.
    fn intake(&self, program: &dyn Contestant, input: &[u8]) -> Result<Option<Ordering>> {
        let packets = packets(input);
        let (feeder, stdin) = UnixDatagram::pair()?;
        feeder.set_nonblocking(true)?;
        let is_small =
            packets.len() <= MOST_TOKENS && packets.iter().all(|it| it.len() <= MOST_TOKEN_BYTES);
        if !is_small || packets.iter().chain(&[&b""[..]; ENDS]).any(|it| feeder.send(it).is_err()) {
            return Ok(None);
        }
        let pipes = Some([stdin.try_clone()?.into(), File::create("/dev/null")?.into()]);
        let conditions = Conditions { pipes, patience: Some(PATIENCE), stop: None };
        let has_ended_well = program.run(&self.new_case(Vec::new()), conditions)?.cause.is_none();
        stdin.set_nonblocking(true)?;
        let left = std::iter::from_fn(|| stdin.recv(&mut [0]).ok()).count();
        // A program that fails may stop anywhere.
        Ok(Some(ENDS.cmp(&left)).filter(|it| has_ended_well || it.is_gt()))
    }

    /// The naive solver, if it is one.
    pub fn witness(&self, samples: &[Test]) -> Result<Option<Witness>> {
        let problem = self.plain.problem;
        let Some(naive) = problem.naive.as_ref().filter(|it| !it.is_trusted()) else {
            return Ok(None);
        };
        let program = naive.enter(problem.limits)?;
        let intakes = workers::map(self.jobs, samples, |_, test| {
            self.intake(&*program, &test.load(problem)?.input)
        })?;
        let intakes = Vec::from_iter(intakes.into_iter().flatten());
        Ok((!intakes.is_empty() && intakes.iter().all(|it| it.is_eq())).then_some(Witness(program)))
    }

    /// What a witness does with an input that is not laid out as it expects.
    pub fn misreading(&self, Witness(program): &Witness, input: &[u8]) -> Result<Option<Ordering>> {
        Ok(self.intake(&**program, input)?.filter(|it| it.is_ne()))
    }
}
