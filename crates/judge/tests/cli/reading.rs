//! A statement beside a solution, and `judge import`.

use crate::support::{Folder, lacks, wait_until};
use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};

const SUM: &str = "#!read a b; echo $((a + b))";
const WRAPS: &str = "#!read a b; echo $(((a + b) % 1000000))";
const PAGE: &str = "<html><h1>Sum</h1><p>Time limit: 3 s</p><h2>Input</h2><p>One line with integers $a$ and $b$ ($1 \\le a, b \\le 10^9$).</p>\
    <h2>Output</h2><p>Print the sum.</p><h2>Sample Input</h2><pre>1 2</pre><h2>Sample Output</h2><pre>3</pre>";

fn sums(input: &str, output: &str) -> Folder {
    let statement = format!(
        "## Input\n\nOne line with integers $a$ and $b$ ($1 \\le a, b \\le 10^9$). {input}\n\n## Output\n\n{output}\n"
    );
    let folder = Folder::with(&[("statement.md", &statement), ("brute", SUM), ("a", WRAPS)]);
    folder.test("1", "1 2\n", "3\n");
    folder
}

#[test]
fn its_limits_are_searched_and_what_is_unread_is_the_doubt() {
    let found = sums("", "").judge("stress a --json").expect(1, "reading what an input is").json();
    assert_eq!((&found["input"], found.get("doubt")), (&"1 999999\n".into(), None));
    let folder = sums("It is guaranteed that the kettle boils.", "");
    folder
        .judge("spec statement.md")
        .expect(0, "# unread: It is guaranteed that the kettle boils.");
    folder.judge("stress a").expect(1, "Doubt: this part of the statement was not read");
    folder.judge("stress a --cases 30 --where 'a, b <= 9' --save none").expect(0, "a up to 9");
    folder.judge("stress a --where 'c < 9'").expect(2, "--where");
    folder.write("input.spec", "a b; 1 <= a, b <= 9");
    folder.judge("stress a --cases 30").expect(0, "a up to 9");
}

#[test]
fn one_of_another_problem_is_named_and_sets_nothing() {
    let folder = sums("", "If there are several, print any.");
    folder.write_all(&[("a", "#!echo no"), ("brute", "#!cat")]);
    folder.test("1", "yes\n", "yes\n");
    folder.judge("test a").expect(1, "statement.md is not used");
    folder.judge("spec statement.md").expect(0, "# unread: ");
}

#[test]
fn it_says_how_outputs_compare_unless_the_user_does() {
    let folder = sums("", "An absolute error of $10^{-3}$ is accepted.");
    folder.script("a", "echo 3.0001");
    folder.judge("test a").expect(0, "allows a tolerance of 1e-3");
    folder.judge("test a --tolerance 1e-9").expect(1, "WA");

    let folder = sums("", "If there are several, print any.");
    folder.script("a", "read a b; test $a != 7 && echo other");
    let report = folder.judge("test a --json").expect(0, "several answers").json();
    assert_eq!(report["compared"], false);
    folder.judge("test a").expect(0, "give --checker");
    folder.judge("stress a --where 'a < 9' --save none").expect(1, "RE");
    folder.write("judge.toml", "format = 1\nany-answer = false");
    folder.judge("test a").expect(1, "WA");
}

#[test]
fn a_saved_case_that_is_now_invalid_is_named_and_left_out() {
    let folder = sums("", "");
    folder.write_all(&[("failures/1.in", "0 0\n"), ("failures/1.ans", "9\n")]);
    folder.judge("test a").expect(0, "failures/1 is left out, as statement.md rejects it");
    folder.write("input.spec", "a b; 0 <= a, b <= 9");
    folder.judge("test a").expect(1, "WA");
}

#[test]
fn a_page_is_imported_and_nothing_is_overwritten() {
    let folder = Folder::with(&[("page.html", PAGE), ("notes.txt", "Hello\n")]);
    folder.judge("import page.html").expect(0, "sum/: 1 sample and the statement");
    folder.script("sum/a", &SUM[2..]);
    assert_eq!(folder.judge("test sum/a --json").expect(0, "").json()["time_limit"], 3.0);
    folder.write("page.html", PAGE.replace("10^9", "10^8"));
    folder.paste("judge import - --into sum < page.html").expect(0, "statement.html is kept");
    assert_eq!(folder.read("sum/statement.html"), PAGE);
    folder.judge("import notes.txt").expect(2, "no section on the input");
    folder.write("large.html", vec![b' '; 9 << 20]);
    folder.judge("import large.html").expect(2, "over the limit of 8 MiB");
}

/// Its port. It answers by the path for as long as the tests run.
fn site() -> u16 {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request = Vec::from_iter(lines.take_while(|it| !it.is_empty()));
            let (status, body) = match request[0].split(' ').nth(1).unwrap() {
                "/sum" => ("200 OK", PAGE.to_string()),
                "/moved" => ("302 Found\r\nLocation: /sum", String::new()),
                "/login" => ("200 OK", "<html><h1>Sign in</h1>".to_string()),
                "/large" => ("200 OK", " ".repeat(9 << 20)),
                _ => ("403 Forbidden", String::new()),
            };
            _ = write!(stream, "HTTP/1.1 {status}\r\nConnection: close\r\n\r\n{body}");
        }
    });
    port
}

#[test]
fn an_address_is_fetched_or_else_the_way_by_hand_is_told() {
    if lacks(&["curl"]) {
        return;
    }
    let (folder, site) = (Folder::new(), format!("http://127.0.0.1:{}", site()));
    for (path, cause) in [("refused", "403"), ("login", "login"), ("large", "8 MiB")] {
        folder
            .judge(&format!("import {site}/{path} --into a"))
            .expect(2, cause)
            .expect(2, "save it");
        assert!(!folder.path("a").exists());
    }
    folder.judge(&format!("import {site}/moved --into a")).expect(0, "1 sample");
    assert_eq!(folder.read("a/statement.html"), PAGE);

    let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap().local_addr().unwrap().port();
    let judge =
        folder.command(&format!("listen --once --statements --port {port}")).spawn().unwrap();
    wait_until(|| TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_ok());
    let problem = format!(r#"{{"name": "B", "url": "{site}/sum", "tests": []}}"#);
    assert_eq!(crate::listening::post(port, "", &problem), "200");
    assert!(judge.wait_with_output().unwrap().status.success());
    assert_eq!(folder.read("b/statement.html"), PAGE);
}
