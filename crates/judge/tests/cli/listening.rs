//! `judge listen`

use crate::support::{Folder, Ran, wait_until};
use serde_json::json;
use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};

/// The status of the reply.
pub fn post(port: u16, headers: &str, body: &str) -> String {
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap();
    let length = if headers.contains("Length") {
        String::new()
    } else {
        format!("Content-Length: {}\r\n", body.len())
    };
    write!(
        stream,
        "POST / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n{headers}{length}\r\n{body}"
    )
    .unwrap();
    let mut start = [0; 12];
    stream.read_exact(&mut start).unwrap();
    String::from_utf8_lossy(&start[9..]).into_owned()
}

#[test]
fn a_contest_arrives_and_nothing_else_does() {
    let folder = Folder::with(&[("a-sum/mine.txt", "kept")]);
    let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap().local_addr().unwrap().port();
    let judge = folder.command(&format!("listen --once --port {port}")).spawn().unwrap();
    wait_until(|| TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_ok());
    let problem = |name: &str, input: &str| {
        let files = json!({ "type": "file", "fileName": "../in.txt" });
        let (tests, batch) =
            (json!([{ "input": input, "output": "3\n" }]), json!({ "id": "x", "size": 3 }));
        json!({ "name": name, "timeLimit": 1500, "memoryLimit": 64, "tests": tests, "input": files, "batch": batch }).to_string()
    };
    assert_eq!(post(port, "Origin: https://example.com\r\n", &problem("Page", "")), "403");
    assert_eq!(post(port, "Content-Length: 999999999999\r\n", ""), "413");
    assert_eq!(post(port, "", "{"), "400");
    assert_eq!(post(port, "Origin: moz-extension://id\r\n", &problem("A. Sum", "1 2\n")), "200");
    folder.write("a-sum-2/tests/1.ans", "edited");
    assert_eq!(post(port, "", &problem("A. Sum", "2 1\n")), "200");
    assert_eq!(post(port, "", &problem("Б. Сумма", "1 2\n")), "200");
    Ran::from(judge.wait_with_output().unwrap()).expect(0, "б-сумма/: 1 sample");

    assert_eq!(
        ["a-sum/mine.txt", "a-sum-2/tests/1.ans", "a-sum-2/tests/2.in"].map(|it| folder.read(it)),
        ["kept", "edited", "2 1\n"]
    );
    assert!(!folder.path("page").exists());
    folder.script("б-сумма/a.sh", "read a b < in.txt; echo $((a + b))");
    folder.judge("test б-сумма/a.sh").expect(0, "(1.5 s, 64 MiB)");
}

#[test]
fn what_the_browser_sends_is_mended_and_nothing_is_lost() {
    let folder = Folder::with(&[("start.sh", "mine")]);
    let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap().local_addr().unwrap().port();
    let line = format!("listen --once --short --template start.sh --port {port}");
    let judge = folder.command(&line).spawn().unwrap();
    wait_until(|| TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_ok());
    for answer in ["4\n", "3\n"] {
        let problem = json!({
            "name": "B1. Sum",
            "tests": [{ "input": "1\u{a0}2\n", "output": answer }],
            "input": { "type": "regex", "pattern": "sum_.*input[.]txt" },
            "output": { "type": "file", "fileName": "sum_output.txt" },
            "batch": { "id": "x", "size": 2 },
        });
        assert_eq!(post(port, "", &problem.to_string()), "200");
    }
    Ran::from(judge.wait_with_output().unwrap()).expect(0, "b1/tests/1.ans has changed");
    let read = ["main.sh", "tests/1.in", "tests/1.ans", "tests/1.ans.new"]
        .map(|it| folder.read(&format!("b1/{it}")));
    assert_eq!(read, ["mine", "1 2\n", "4\n", "3\n"]);
    assert!(!folder.read("b1/judge.toml").contains("output-file"));
}
