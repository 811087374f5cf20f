//! Saves statements as a page, or as the PDF that a browser prints of it.

use super::{Statement, html};
use anyhow::{Context, Result, bail, ensure};
use judge_base::events::Task;
use judge_base::{files, text, workers};
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const BROWSERS: [&str; 6] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "brave-browser",
];
const BROWSER_VARIABLE: &str = "JUDGE_BROWSER";
const PRINTING_TIME: Duration = Duration::from_secs(120);

/// A file that is there is replaced only if the judge made it and nobody has changed it.
pub fn write(statements: &[Statement], out: &Path) -> Result<()> {
    let extension = out.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let (is_pdf, comment) = match extension.as_str() {
        "html" | "htm" => (false, ["<!--", " -->"]),
        "pdf" => (true, ["%", ""]),
        _ => bail!("{} has to end in .html or .pdf", out.display()),
    };
    let seal = |body: &[u8]| {
        format!("{} judge statement {}{}\n", comment[0], files::hash([body]), comment[1])
            .into_bytes()
    };
    if files::exists(out) {
        let old = files::read_raw(Some(out))?;
        let (body, end) = old.split_at(old.len().saturating_sub(seal(b"").len()));
        if end != seal(body) {
            files::refuse_existing(out)?;
        }
    }
    let page = html::page(statements)?;
    let mut bytes = if is_pdf { print(&page)? } else { page.into_bytes() };
    bytes.extend(seal(&bytes));
    files::replace(out, &bytes)
}

fn print(page: &str) -> Result<Vec<u8>> {
    let chosen = std::env::var_os(BROWSER_VARIABLE).filter(|name| !name.is_empty());
    let names = chosen.map_or(BROWSERS.map(OsString::from).into(), |name| vec![name]);
    let browser = names.iter().find_map(|name| which::which(name).ok()).with_context(|| {
        format!("a PDF needs Chromium or Chrome, and none was found\ninstall one, name it in {BROWSER_VARIABLE}, or write a .html page and print that")
    })?;
    let _task = Task::start("printing", Some(1));
    // A snap has a temporary folder of its own, and sees only the home.
    let at_home =
        |error: anyhow::Error| match std::env::home_dir().filter(|_| !workers::interrupted()) {
            Some(home) => print_in(&home, &browser, page).map_err(|_| error),
            None => Err(error),
        };
    print_in(&std::env::temp_dir(), &browser, page).or_else(at_home)
}

fn print_in(folder: &Path, browser: &Path, page: &str) -> Result<Vec<u8>> {
    let scratch = tempfile::TempDir::with_prefix_in("judge-", folder)?;
    let [source, pdf, profile, log] =
        ["page.html", "page.pdf", "profile", "log"].map(|name| scratch.path().join(name));
    files::create(&source, page.as_bytes())?;
    let flag = |name: &str, path: &Path| [name.as_ref(), path.as_os_str()].join("=".as_ref());
    let mut child = Command::new(browser)
        .args(["--headless", "--disable-gpu", "--no-pdf-header-footer", "--no-first-run"])
        .args(["--disable-background-networking", "--disable-component-update", "--disable-sync"])
        // As root it does not start otherwise.
        .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
        .args([flag("--user-data-dir", &profile), flag("--print-to-pdf", &pdf)])
        .arg(&source)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(std::fs::File::create(&log)?)
        .spawn()
        .with_context(|| format!("cannot start {}", browser.display()))?;
    let deadline = Instant::now() + PRINTING_TIME;
    while child.try_wait()?.is_none() {
        if workers::interrupted() || Instant::now() > deadline {
            child.kill()?;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    workers::check_interrupt()?;
    ensure!(
        pdf.is_file(),
        "{} printed nothing{}",
        browser.display(),
        text::stderr_tail(&files::read_raw(Some(&log))?)
    );
    files::read_raw(Some(&pdf))
}
