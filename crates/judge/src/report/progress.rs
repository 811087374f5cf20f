//! Draws the events of the layers below, on stderr. Bars show only on a terminal.

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use judge_base::events::Event;
use judge_base::lock;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

static SCREEN: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);
static BARS: Mutex<BTreeMap<u64, ProgressBar>> = Mutex::new(BTreeMap::new());

static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// A problem may be opened twice in one run, and has the same to say each time.
fn say_once(kind: &str, message: &str) {
    if lock(&SAID).insert(message.to_string()) {
        super::complain(kind, message);
    }
}

pub fn start_new_run() {
    lock(&SAID).clear();
}

pub fn draw(event: Event) {
    let with =
        |task, change: &dyn Fn(&ProgressBar)| lock(&BARS).get(&task).into_iter().for_each(change);
    match event {
        Event::Started { task, label, steps } if !SCREEN.is_hidden() => {
            _ = lock(&BARS).insert(task, bar(label, steps))
        }
        Event::Advanced { task } => with(task, &|bar| bar.inc(1)),
        Event::Relabelled { task, label } => with(task, &|bar| bar.set_message(label.to_string())),
        Event::Finished { task } => lock(&BARS).remove(&task).into_iter().for_each(|bar| {
            bar.finish_and_clear();
            SCREEN.remove(&bar);
        }),
        Event::Note(message) => say_once("note", message),
        Event::Warning(message) => say_once("warning", message),
        Event::Started { .. } | Event::Read(_) => {}
    }
}

/// A line that stays, above any bars.
pub fn aside(line: &str) {
    let line = super::wrapped_for(std::io::stderr(), line);
    SCREEN.suspend(|| _ = writeln!(anstream::stderr(), "{line}"));
}

fn bar(label: &str, steps: Option<usize>) -> ProgressBar {
    let template = match steps {
        Some(1) => "{spinner} {wide_msg}",
        Some(_) => "{bar:24} {pos}/{len} {wide_msg}",
        None => "{spinner} {human_pos} tried, {elapsed}: {wide_msg}",
    };
    let bar = SCREEN.add(ProgressBar::new(steps.unwrap_or(0) as u64));
    bar.set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
    bar.set_message(judge_base::text::escape(label.as_bytes()));
    bar.enable_steady_tick(Duration::from_millis(100));
    bar
}
