//! Nothing survives a run.

use crate::support::{Folder, JUDGE, Ran, signal, wait_until};
use judge_system::HAS_LINUX_GUARDS;
use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use std::fs;
use std::os::unix::{fs::PermissionsExt, process::CommandExt};
use std::process::{Command, Stdio};

/// Only on Linux does the judge reap what it did not start. Elsewhere the system may leave a zombie.
fn is_gone(id: i32) -> bool {
    let is_a_zombie = || {
        let state = Command::new("ps")
            .args(["-o", "stat=", "-p", &id.to_string()])
            .output()
            .unwrap()
            .stdout;
        state.trim_ascii().first().is_none_or(|&it| it == b'Z')
    };
    test_kill_process(Pid::from_raw(id).unwrap()).is_err() || (!HAS_LINUX_GUARDS && is_a_zombie())
}

/// Starts a program that breeds, lets `end` end the judge, and looks for what is left.
fn nothing_is_left(order: &str, flags: &str, end: Option<Signal>) -> Ran {
    let folder = Folder::new();
    folder.test("1", format!("{order} {}\n", folder.path("ids").display()), "ok\n");
    let judge = folder.command(&format!("test -s ROGUE --tests tests {flags}")).spawn().unwrap();
    wait_until(|| folder.path("ids").exists() && folder.read("ids").ends_with('\n'));
    end.inspect(|&end| signal(&judge, end));
    // The launchers share the judge's stderr, so this waits for them too.
    let ran = Ran::from(judge.wait_with_output().unwrap());
    for id in folder.read("ids").split_whitespace() {
        assert!(is_gone(id.parse().unwrap()), "process {id} is left");
    }
    assert_eq!(folder.temporary.path().read_dir().unwrap().count(), 0);
    assert!(!folder.path("litter").exists());
    ran
}

#[test]
fn children_and_files_go_however_a_run_ends() {
    nothing_is_left("breed-and-exit", "", None).expect(0, "AC");
    nothing_is_left("breed-and-sleep", "--time-limit 0.2", None).expect(1, "TLE");
    nothing_is_left("breed-and-sleep", "--time-limit 20", Some(Signal::INT)).expect(130, "");
    nothing_is_left("breed-and-sleep", "--time-limit 20", Some(Signal::KILL)).expect(-1, "");
}

#[test]
fn a_killed_launcher_leaves_no_orphan() {
    let folder = Folder::new();
    folder.script(
        "sleeper",
        &format!("sleep 60 & echo $PPID $$ $! > '{}'; wait", folder.path("ids").display()),
    );
    folder.test("1", "", "");
    let judge = folder.command("test sleeper --time-limit 30").spawn().unwrap();
    wait_until(|| folder.path("ids").exists() && folder.read("ids").ends_with('\n'));
    let ids =
        Vec::from_iter(folder.read("ids").split_whitespace().map(|id| id.parse::<i32>().unwrap()));
    kill_process(Pid::from_raw(ids[0]).unwrap(), Signal::KILL).unwrap();
    Ran::from(judge.wait_with_output().unwrap()).expect(2, "the launcher ended unexpectedly");
    assert!(ids.iter().all(|&id| is_gone(id)));
    assert_eq!(folder.temporary.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_locked_folder_is_not_seen_by_the_next_test() {
    let folder = Folder::with(&[(
        "locker",
        "#!ls -A; mkdir -p a/b; touch a/b/c; chmod 0 a/b a; chmod 500 .",
    )]);
    ["1", "2"].iter().for_each(|name| folder.test(name, "", ""));
    // Root is held by no mode, and another user may not reach the build's folder.
    folder.paste(&format!("cp '{JUDGE}' judge")).expect(0, "");
    let mut judge = Command::new(folder.path("judge"));
    judge
        .args(["test", "locker", "-j1"])
        .current_dir(folder.path(""))
        .env("TMPDIR", folder.temporary.path());
    if rustix::process::geteuid().is_root() {
        judge.uid(65534).gid(65534);
        for path in [&folder.path(""), folder.temporary.path()] {
            fs::set_permissions(path, fs::Permissions::from_mode(0o777)).unwrap();
        }
    }
    Ran::from(judge.output().unwrap()).expect(0, "passed 2 of 2");
    assert_eq!(folder.temporary.path().read_dir().unwrap().count(), 0);
}

#[test]
fn under_nohup_a_hangup_is_ignored() {
    let folder = Folder::new();
    let [started, sent] = ["started", "sent"].map(|name| folder.path(name).display().to_string());
    folder.script(
        "waiter",
        &format!("touch '{started}'; until [ -e '{sent}' ]; do sleep 0.05; done; sleep 0.1"),
    );
    folder.test("1", "", "");
    let mut nohup = Command::new("nohup");
    nohup.args([JUDGE, "test", "waiter", "--time-limit=20"]).current_dir(folder.path(""));
    let judge =
        nohup.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(|| folder.path("started").exists());
    signal(&judge, Signal::HUP);
    folder.write("sent", "");
    Ran::from(judge.wait_with_output().unwrap()).expect(0, "AC");
}

#[test]
fn a_kill_leaves_only_whole_tests_in_a_suite() {
    if !HAS_LINUX_GUARDS {
        return;
    }
    let folder = Folder::new();
    let mut judge = folder.command("gen salary-thuwc --suite suite").spawn().unwrap();
    let names = || {
        Vec::from_iter(
            fs::read_dir(folder.path("suite")).into_iter().flatten().map(|it| it.unwrap().path()),
        )
    };
    let are_tests = |paths: &[std::path::PathBuf]| {
        paths.iter().all(|it| it.extension().is_some_and(|it| it == "in" || it == "ans"))
    };
    wait_until(|| {
        assert!(are_tests(&names()));
        names().len() >= 44
    });
    judge.kill().and_then(|()| judge.wait()).unwrap();
    assert!(are_tests(&names()));
}
