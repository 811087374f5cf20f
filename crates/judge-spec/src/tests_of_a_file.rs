//! Files that hold several tests: a line with their number, and then each in turn.

use crate::model::{FILE, ScopeKind, Step};
use crate::{Observer, Spec};

/// The lines at which the rounds of one list start, from 0.
struct Starts {
    list: usize,
    line: usize,
    lines: Vec<usize>,
}

impl Observer for Starts {
    fn line_end(&mut self) {
        self.line += 1;
    }

    fn round_start(&mut self, scope: usize) {
        self.lines.extend((scope == self.list).then_some(self.line));
    }
}

impl Spec {
    /// Each test of such a file as a valid file of its own. `None` for any other input.
    pub fn tests_alone(&self, input: &[u8]) -> Option<Vec<Vec<u8>>> {
        let [Step::Token(count), Step::EndLine, Step::List(list)] =
            self.model.scopes[FILE].steps[..]
        else {
            return None;
        };
        // Rounds of one line may as well be the rows of one test, and only their count's name tells.
        let lines = self.model.scopes[list]
            .steps
            .iter()
            .filter(|it| matches!(it, Step::EndLine | Step::List(_)))
            .count();
        (lines > 2 || self.model.slots[count].name.starts_with(['t', 'T'])).then_some(())?;
        let mut starts = Starts { list, line: 0, lines: Vec::new() };
        self.follow(input, &mut starts)
            .ok()
            .filter(|()| self.model.scopes[list].kind == ScopeKind::Repeat)?;
        starts.lines.push(starts.line);
        let lines = Vec::from_iter(input.split_inclusive(|&it| it == b'\n'));
        let alone = |ends: &[usize]| {
            Some([b"1\n", &lines.get(ends[0]..ends[1])?.concat()[..]].concat())
                .filter(|it| self.admits(it))
        };
        starts.lines.windows(2).map(alone).collect()
    }
}
