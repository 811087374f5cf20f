//! This program as a solver whose back end and strategy are set by its arguments.

use crate::rig::Words;
use best_moments::tuning::{Strategy, Tuning, solve};
use fastio::{Backend, Solver};

pub const ARGUMENT: &str = "--forced";
pub const STRATEGIES: [Strategy; 11] = [
    Strategy::Scan,
    Strategy::Postings,
    Strategy::Bitmaps,
    Strategy::Projections,
    Strategy::Slices,
    Strategy::Balls,
    Strategy::Prefixes,
    Strategy::Tables,
    Strategy::Split(3),
    Strategy::Split(6),
    Strategy::Split(9),
];

pub const SOLVER: Solver = Solver {
    name: "bench",
    help: "",
    solve: |text, best, out| {
        let given = |word: &str| std::env::args().any(|argument| argument == word);
        let backend = Backend::available().find(|backend| given(backend.name())).unwrap_or(best);
        if given(salary_core::THUWC.name) {
            return (salary_core::THUWC.solve)(text, backend, out);
        }
        let strategy = STRATEGIES.into_iter().find(|strategy| given(&format!("{strategy:?}")));
        let banned = STRATEGIES.into_iter().find(|strategy| given(&format!("no-{strategy:?}")));
        solve(text, Tuning { strategy, banned, ..Tuning::new(backend) }, out)
    },
};

/// `choice` is a back end's name, or a strategy's; or that after `no-`, to do without it.
pub fn command(problem: &str, choice: &str) -> Words {
    ["/proc/self/exe", ARGUMENT, problem, choice].map(String::from).into()
}
