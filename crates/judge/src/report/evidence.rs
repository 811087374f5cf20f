//! A failed case, cut to a screen.

use super::comparison::side_by_side;
use judge_base::text;
use judge_engine::Finding;
use judge_model::{Diagnosis, Outcome, OutputCheck, Verdict};

const INPUT_LINES: usize = 6;
/// Of a transcript's start, and of its end.
const TRANSCRIPT_LINES: [usize; 2] = [3, 8];

pub fn terminal_width() -> Option<usize> {
    terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| usize::from(width.0))
}

pub fn screen_width() -> usize {
    terminal_width().unwrap_or(80).max(20)
}

/// Indented, with no line past the screen's edge.
fn narrow<'a>(lines: impl Iterator<Item = &'a [u8]>) -> String {
    let most = screen_width().saturating_sub(8).max(20);
    lines.map(|line| format!("    {}\n", text::excerpt(line, most))).collect()
}

pub fn ends(whole: &[u8], [first, last]: [usize; 2]) -> String {
    let count = text::lines(whole).count();
    match count.saturating_sub(first + last) {
        _ if whole.trim_ascii().is_empty() => "    (nothing)\n".to_string(),
        0 | 1 => narrow(text::lines(whole)),
        left_out => format!(
            "{}    ... {}\n{}",
            narrow(text::lines(whole).take(first)),
            text::count(left_out as u64, "more line"),
            narrow(text::lines(whole).skip(count - last))
        ),
    }
}

pub fn of_test(name: &str, finding: &Finding, output_check: &OutputCheck) -> String {
    let input = ends(&finding.case.input, [INPUT_LINES, 0]);
    let outputs = if finding.outcome.verdict() == Verdict::Wa {
        comparison(finding, output_check)
    } else {
        String::new()
    };
    format!(
        "Input of {}:\n{input}{outputs}{}",
        text::escape(name.as_bytes()),
        asides(&finding.outcome)
    )
}

pub fn comparison(Finding { case, outcome }: &Finding, output_check: &OutputCheck) -> String {
    let tokens = match output_check {
        OutputCheck::Tokens(usual) => Some(case.arguments.tokens.unwrap_or(*usual)),
        OutputCheck::Checker(_) => None,
        OutputCheck::Interactor(_) => return String::new(),
    };
    side_by_side(case.answer(), &outcome.output, tokens, screen_width())
}

/// The transcript, and any stderr that the cause does not already give.
pub fn asides(outcome: &Outcome) -> String {
    let transcript = outcome.transcript.iter().map(|it| {
        format!("Transcript (< to the solution, > from it):\n{}", ends(it, TRANSCRIPT_LINES))
    });
    let is_news = !super::crashed(outcome)
        && outcome.verdict() != Verdict::Re
        && !outcome.stderr.trim_ascii().is_empty();
    transcript
        .chain(
            is_news.then(|| format!("Stderr:\n{}", ends(&text::untabbed(&outcome.stderr), [0, 5]))),
        )
        .collect()
}

pub fn of_debug_build(diagnosis: Option<&Diagnosis>) -> String {
    diagnosis
        .map(|diagnosis| super::wrapped(&format!("A debug build says:\n    {diagnosis}\n")))
        .unwrap_or_default()
}
