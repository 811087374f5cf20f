//! A failed case, cut to a screen.

use super::comparison::side_by_side;
use judge_base::text;
use judge_engine::Finding;
use judge_model::{Cause, Diagnosis, Numbers, Outcome, OutputCheck, Verdict};

const INPUT_LINES: usize = 6;
/// Of a transcript's start, and of its end.
const TRANSCRIPT_LINES: [usize; 2] = [3, 8];

pub fn terminal_width() -> Option<usize> {
    width_of(std::io::stdout())
}

pub fn width_of(stream: impl std::os::fd::AsFd) -> Option<usize> {
    terminal_size::terminal_size_of(stream).map(|(width, _)| usize::from(width.0))
}

pub fn screen_width() -> usize {
    terminal_width().unwrap_or(80).max(20)
}

/// What an indented line may hold before it is cut.
pub fn indented_width() -> usize {
    screen_width().saturating_sub(8).max(20)
}

/// Indented, with no line past the screen's edge.
fn narrow<'a>(lines: impl Iterator<Item = &'a [u8]>) -> String {
    let most = indented_width();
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
        comparison(finding, output_check) + &near_miss(finding, output_check)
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

/// How to accept an output that differs only in rounding or letter case. A package has its own rules.
pub fn near_miss(Finding { case, outcome }: &Finding, output_check: &OutputCheck) -> String {
    let (OutputCheck::Tokens(usual), None, Some(Cause::Differs { .. })) =
        (output_check, case.arguments.tokens, &outcome.cause)
    else {
        return String::new();
    };
    // A tolerance that is set is the statement's.
    let looser = usual.loosened_for(&outcome.output, case.answer());
    let Some(looser) = looser.filter(|it| usual.numbers.is_none() || it.numbers == usual.numbers)
    else {
        return String::new();
    };
    let mut changes = Vec::new();
    if let Some(Numbers::Tolerance(error)) =
        looser.numbers.filter(|_| looser.numbers != usual.numbers)
    {
        changes.push([
            "rounding".to_string(),
            format!("--tolerance {error:e}"),
            format!("tolerance = {error:e}"),
        ]);
    }
    if looser.ignore_case != usual.ignore_case {
        changes.push(["letter case", "--ignore-case", "ignore-case = true"].map(String::from));
    }
    let part =
        |part: usize, joint| Vec::from_iter(changes.iter().map(|it| it[part].as_str())).join(joint);
    format!(
        "The only difference is in {}. If the statement allows that,\ngive {}, or set {} in judge.toml\n",
        part(0, " and "), part(1, " "), part(2, " and ")
    ).lines().map(|line| super::wrapped(line) + "\n").collect()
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

pub const NEEDS_A_CHECKER: &str = "Outputs were not judged, as several may be right: only crashes and limits count.\n\
    To judge them, put a checker.py or checker.cpp beside the solution, or give --checker\n";
