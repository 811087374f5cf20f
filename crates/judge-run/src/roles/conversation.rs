//! Carries an interaction. Neither side can block the judge or die of a closed pipe, and each sees
//! the other end only after the judge has, so the order of their ends is certain.

use super::solution::INTERACTION_STRETCH;
use anyhow::Result;
use judge_base::workers;
use judge_model::Limits;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio, read, write};
use std::collections::VecDeque;
use std::os::fd::OwnedFd;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

/// Of a long transcript, this much of the start and about as much of the end are kept.
const KEPT_BYTES: usize = 64 << 10;
const SOLUTION: usize = 0;
const INTERACTOR: usize = 1;

/// The judge's ends of one program's pipes.
pub struct Side {
    stdin: Option<OwnedFd>,
    stdout: Option<OwnedFd>,
    unsent: VecDeque<u8>,
    said_bytes: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Close {
    Ended,
    Rejection,
    /// Nothing was said for the length of the wall-clock limit.
    Silence,
    /// The solution passed the limit on output.
    Flood,
    /// The solution failed before the interactor had ended, so nothing that it says matters.
    Failure,
    /// The interactor was still behind with what the solution wrote, when all the time was up.
    Backlog,
}

pub struct Talk {
    pub close: Close,
    pub interactor_ended_first: bool,
    pub transcript: Vec<u8>,
    /// Who is in the middle of a line.
    speaker: Option<usize>,
    sides: [Side; 2],
    limits: Limits,
}

impl Side {
    /// With the program's own standard input and output.
    pub fn new() -> Result<(Side, [OwnedFd; 2])> {
        let pipe = || std::io::pipe().map(|(from, to)| (OwnedFd::from(from), OwnedFd::from(to)));
        let ((its_stdin, stdin), (stdout, its_stdout)) = (pipe()?, pipe()?);
        ioctl_fionbio(&stdin, true)?;
        let side = Side {
            stdin: Some(stdin),
            stdout: Some(stdout),
            unsent: VecDeque::new(),
            said_bytes: 0,
        };
        Ok((side, [its_stdin, its_stdout]))
    }

    fn deliver(&mut self, other_has_ended: bool) {
        while let (Some(stdin), false) = (&self.stdin, self.unsent.is_empty()) {
            match write(stdin, self.unsent.as_slices().0) {
                Ok(written) => _ = self.unsent.drain(..written),
                Err(Errno::AGAIN | Errno::INTR) => return,
                Err(_) => self.stdin = None,
            }
        }
        self.unsent.clear();
        self.stdin.take_if(|_| other_has_ended);
    }
}

/// Until both have ended, or the interactor has ended first and `rejected` is set: nothing that the
/// solution does can undo that. Likewise if the solution has ended first and `failed` is set.
pub fn relay(
    solution: Side,
    interactor: Side,
    limits: Limits,
    rejected: &AtomicBool,
    failed: &AtomicBool,
) -> Result<Talk> {
    let (sides, transcript) = ([solution, interactor], Vec::new());
    let mut talk = Talk {
        close: Close::Ended,
        interactor_ended_first: false,
        transcript,
        speaker: None,
        sides,
        limits,
    };
    let start = Instant::now();
    let (mut last_word, mut buffer) = (Instant::now(), vec![0; 64 << 10]);
    while talk.close == Close::Ended {
        workers::check_interrupt()?;
        let ended = [SOLUTION, INTERACTOR].map(|side| talk.sides[side].stdout.is_none());
        talk.interactor_ended_first |= ended == [false, true];
        talk.sides
            .iter_mut()
            .zip([ended[1], ended[0]])
            .for_each(|(side, other)| side.deliver(other));
        if talk.sides.iter().all(|side| side.stdout.is_none() && side.unsent.is_empty()) {
            break;
        }
        for speaker in talk.wait()? {
            let Some(stdout) = &talk.sides[speaker].stdout else { continue };
            match rustix::io::retry_on_intr(|| read(stdout, &mut buffer))? {
                0 => talk.sides[speaker].stdout = None,
                length => talk.hear(speaker, &buffer[..length]),
            }
            last_word = Instant::now();
        }
        if talk.interactor_ended_first && rejected.load(Relaxed) {
            talk.close = Close::Rejection;
        } else if !talk.interactor_ended_first && ended[SOLUTION] && failed.load(Relaxed) {
            talk.close = Close::Failure;
        } else if !talk.sides[INTERACTOR].unsent.is_empty()
            && start.elapsed().as_secs_f64() > INTERACTION_STRETCH * limits.wall_seconds()
        {
            talk.close = Close::Backlog;
        } else if last_word.elapsed().as_secs_f64() > limits.wall_seconds() {
            talk.close = Close::Silence;
        }
    }
    Ok(talk)
}

impl Talk {
    /// The sides that have something to be read.
    fn wait(&self) -> Result<Vec<usize>> {
        let (mut events, mut speakers) = (Vec::new(), Vec::new());
        for (index, side) in self.sides.iter().enumerate() {
            // An interactor that floods waits, as it would on a pipe.
            let held = index == INTERACTOR && self.sides[SOLUTION].unsent.len() > 64 << 20;
            if let Some(stdout) = side.stdout.as_ref().filter(|_| !held) {
                events.push(PollFd::new(stdout, PollFlags::IN));
                speakers.push(index);
            }
        }
        let waiting = self.sides.iter().filter(|side| !side.unsent.is_empty());
        events.extend(
            waiting.flat_map(|side| &side.stdin).map(|stdin| PollFd::new(stdin, PollFlags::OUT)),
        );
        rustix::io::retry_on_intr(|| {
            poll(&mut events, Some(&Timespec { tv_sec: 0, tv_nsec: 20_000_000 }))
        })?;
        Ok(speakers
            .into_iter()
            .zip(events)
            .filter(|(_, it)| !it.revents().is_empty())
            .map(|(it, _)| it)
            .collect())
    }

    fn hear(&mut self, speaker: usize, said: &[u8]) {
        self.sides[speaker].said_bytes += said.len() as u64;
        self.sides[1 - speaker].unsent.extend(said);
        if self.sides[SOLUTION].said_bytes > self.limits.output_bytes {
            self.close = Close::Flood;
        }
        // What the interactor never heard would push its last words out of view.
        if self.interactor_ended_first {
            return;
        }
        for line in said.split_inclusive(|&byte| byte == b'\n') {
            if self.speaker != Some(speaker) {
                self.transcript.extend(self.speaker.map(|_| b'\n'));
                self.transcript.extend([b"> ", b"< "][speaker]);
            }
            self.transcript.extend(line);
            self.speaker = (!line.ends_with(b"\n")).then_some(speaker);
        }
        if self.transcript.len() > 4 * KEPT_BYTES {
            let middle = KEPT_BYTES..self.transcript.len() - KEPT_BYTES;
            self.transcript.splice(middle, *b"...\n...");
        }
    }
}
