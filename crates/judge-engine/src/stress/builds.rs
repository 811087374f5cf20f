//! The solution's further builds. Each is made when it is first wanted, or beside the search before that.

use super::StressTest;
use anyhow::Result;
use judge_base::{events, workers};
use judge_model::{Case, Contestant, Trace, Tracer};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

const NAP: Duration = Duration::from_millis(5);

pub struct Builds<'a> {
    contestant: &'a dyn Contestant,
    /// Whether the search waits for its counters, so that no input depends on how long the build takes.
    is_repeatable: bool,
    tracer: OnceLock<Option<Box<dyn Tracer>>>,
    debug: OnceLock<Option<Box<dyn Contestant>>>,
}

fn or_without<T>(built: Result<Option<T>>, what: &str) -> Option<T> {
    let warn = |cause: &anyhow::Error| {
        if !workers::must_stop() {
            events::warn(format!("the search goes on without {what}: {cause:#}"));
        }
    };
    built.inspect_err(warn).ok().flatten()
}

impl<'a> Builds<'a> {
    pub fn of(contestant: &'a dyn Contestant, is_repeatable: bool) -> Builds<'a> {
        Builds { contestant, is_repeatable, tracer: OnceLock::new(), debug: OnceLock::new() }
    }

    fn tracer(&self) -> Option<&dyn Tracer> {
        self.tracer.get_or_init(|| or_without(self.contestant.tracer(), "counters")).as_deref()
    }

    /// The one that stops at undefined behaviour, if the language has any.
    pub fn debug(&self) -> Option<&dyn Contestant> {
        let build = || self.contestant.may_be_undefined().then(|| self.contestant.debug_build());
        let built = || or_without(build().transpose().map(Option::flatten), "sanitizers");
        self.debug.get_or_init(built).as_deref()
    }

    pub fn has_debug(&self) -> bool {
        self.debug.get().is_some_and(Option::is_some)
    }

    /// Makes them beside a search. Most bugs show early, so the search has the cores to itself at first.
    pub fn meanwhile<T>(
        &self,
        head_start: Duration,
        wants_counters: bool,
        search: impl FnOnce() -> T,
    ) -> T {
        let chore = || {
            let start = Instant::now();
            while start.elapsed() < head_start {
                if workers::must_stop() {
                    return;
                }
                std::thread::sleep(NAP);
            }
            self.debug();
            if wants_counters {
                self.tracer();
            }
        };
        workers::meanwhile(chore, search)
    }
}

impl StressTest<'_> {
    /// `None` if the solution has no counters.
    pub(super) fn trace(&self, case: &Case) -> Result<Option<Trace>> {
        let is_alone = !self.plain.problem.output_check.is_interactive();
        let tracer = self.builds.filter(|_| is_alone).and_then(|it| {
            if it.is_repeatable { it.tracer() } else { it.tracer.get()?.as_deref() }
        });
        tracer.map(|it| it.trace(case)).transpose()
    }
}
