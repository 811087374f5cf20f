//! How the layers report progress without printing. The command line listens and draws.

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub enum Event<'a> {
    Started {
        task: u64,
        label: &'a str,
        steps: Option<usize>,
    },
    Advanced {
        task: u64,
    },
    Relabelled {
        task: u64,
        label: &'a str,
    },
    Finished {
        task: u64,
    },
    /// A choice that was made for the user.
    Note(&'a str),
    Warning(&'a str),
    /// The result depends on this file of the user's.
    Read(&'a Path),
}

static LISTENER: OnceLock<fn(Event)> = OnceLock::new();

pub fn listen(listener: fn(Event)) {
    LISTENER.get_or_init(|| listener);
}

pub fn emit(event: Event) {
    if let Some(listener) = LISTENER.get() {
        listener(event);
    }
}

pub fn note(message: impl AsRef<str>) {
    emit(Event::Note(message.as_ref()));
}

pub fn warn(message: impl AsRef<str>) {
    emit(Event::Warning(message.as_ref()));
}

/// Work that is under way until this is dropped.
pub struct Task(u64);

impl Task {
    pub fn start(label: &str, steps: Option<usize>) -> Task {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let task = NEXT.fetch_add(1, Relaxed);
        emit(Event::Started { task, label, steps });
        Task(task)
    }

    pub fn advance(&self) {
        emit(Event::Advanced { task: self.0 });
    }

    pub fn relabel(&self, label: &str) {
        emit(Event::Relabelled { task: self.0, label });
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        emit(Event::Finished { task: self.0 });
    }
}
