//! Tests that every solver binary has to pass. Each binary's crate includes this file, and gives
//! its path as `BINARY`.

use crate::BINARY;
use std::fs;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

const NAME: &str = env!("CARGO_PKG_NAME");

/// Each fixture's name, input and answer.
pub fn fixtures(problem: &str) -> Vec<(String, String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").join(problem);
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "in"));
    paths.sort();
    assert!(!paths.is_empty());
    let read = |path: &PathBuf| {
        let [input, answer] =
            ["in", "ans"].map(|it| fs::read_to_string(path.with_extension(it)).unwrap());
        (path.file_stem().unwrap().display().to_string(), input, answer)
    };
    paths.iter().map(read).collect()
}

fn file_with(bytes: &[u8]) -> tempfile::NamedTempFile {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    file
}

/// Runs the binary on a pipe, and again on a file, which has to make no difference.
pub fn run(input: impl AsRef<[u8]>) -> Output {
    let mut command = Command::new(BINARY);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    let piped = child.wait_with_output().unwrap();
    let mapped = Command::new(BINARY).arg(file_with(input.as_ref()).path()).output().unwrap();
    assert_eq!(piped, mapped);
    piped
}

pub fn answer(input: impl AsRef<[u8]>) -> String {
    let output = run(input);
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn refusal(output: Output) -> String {
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(
        (output.status.code(), output.stdout.len(), message.lines().count()),
        (Some(2), 0, 1)
    );
    message
}

/// Each input beside the message that it draws.
pub fn refusals(inputs: &[&str]) -> String {
    inputs.iter().map(|input| format!("{input:?}\n  {}", refusal(run(input)))).collect()
}

#[test]
fn running_out_of_memory_is_an_error_like_any_other() {
    let text = match NAME {
        "salary-thuwc" => format!("2000000 1 1\n{}1\n", "1 1\n".repeat(2_000_000)),
        "salary-reordered" => format!("1 2000000 1\n{}1\n", "1 1\n".repeat(2_000_000)),
        _ => format!("1 1 4000000\n1 1\n{}1\n1\n", "1\n".repeat(4_000_000)),
    };
    let (input, mut shell) = (file_with(text.as_bytes()), Command::new("sh"));
    // Room for the program and its input, and little else.
    shell.args(["-c", r#"ulimit -v 30000 && exec "$0" "$1""#, BINARY]).arg(input.path());
    assert_eq!(refusal(shell.output().unwrap()), format!("{NAME}: out of memory\n"));
}

#[test]
fn fixtures_give_their_answers() {
    let mut outputs = String::new();
    for (name, input, right) in fixtures(NAME) {
        let output = answer(input);
        assert_eq!(output, right, "{name}");
        outputs += &format!("# {name}\n{output}");
    }
    insta::assert_snapshot!(format!("{NAME}-fixtures"), outputs);
}

#[test]
fn everyday_files_give_the_clean_result() {
    for (name, clean, right) in fixtures(NAME) {
        let each_token = |prefix: &str| {
            clean.split_inclusive([' ', '\n']).map(|it| format!("{prefix}{it}")).collect()
        };
        let texts: [String; 10] = [
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace(' ', "\t"),
            clean.replace(' ', "   ").replace('\n', " \n\n"),
            clean.replace(' ', "\n"),
            clean.replace('\n', " "),
            clean.trim_end().to_string(),
            format!("\u{feff}{clean}"),
            each_token("+"),
            each_token("00"),
        ];
        let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for text in texts.map(String::into_bytes).into_iter().chain([utf16]) {
            assert_eq!(answer(&text), right, "{name}: {}", text.escape_ascii());
        }
    }
}

#[test]
fn a_file_may_end_on_a_page_boundary() {
    for (_, input, right) in fixtures(NAME) {
        assert_eq!(answer(format!("{:>16384}", input.trim_end())), right);
    }
}

#[test]
fn every_truncation_is_refused() {
    let (_, input, _) = &fixtures(NAME)[0];
    for (cut, _) in input.trim_end().match_indices([' ', '\n']) {
        assert!(refusal(run(&input[..cut])).contains("line "), "{:?}", &input[..cut]);
    }
}

#[test]
fn standard_input_is_read_from_where_it_stands() {
    let (_, input, right) = &fixtures(NAME)[0];
    let mut file = file_with(format!("title\n{input}").as_bytes()).into_file();
    file.rewind().unwrap();
    file.read_exact(&mut [0; 6]).unwrap();
    assert_eq!(Command::new(BINARY).stdin(file).output().unwrap().stdout, right.as_bytes());
}

#[test]
fn an_input_over_the_limit_is_refused() {
    let sparse = file_with(b"");
    sparse.as_file().set_len(fastio::INPUT_LIMIT + 1).unwrap();
    assert!(refusal(Command::new(BINARY).arg(sparse.path()).output().unwrap()).contains("2 GiB"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_not() {
    let input = file_with(fixtures(NAME)[0].1.as_bytes());
    let to =
        |stdout: Stdio| Command::new(BINARY).arg(input.path()).stdout(stdout).output().unwrap();
    let closed = to(std::io::pipe().unwrap().1.into());
    assert!(closed.status.success() && closed.stderr.is_empty());
    assert!(refusal(to(fs::File::create("/dev/full").unwrap().into())).contains("cannot write"));
}

#[test]
fn help_shows_the_format_and_bad_arguments_are_refused() {
    let with = |arguments: &[&str]| Command::new(BINARY).args(arguments).output().unwrap();
    insta::assert_snapshot!(
        format!("{NAME}-help"),
        String::from_utf8(with(&["--help"]).stdout).unwrap()
    );
    assert!(refusal(with(&["missing.in"])).contains("missing.in"));
    assert!(refusal(with(&["a", "b"])).contains("--help"));
}
