//! Fetches one page. `curl` does it, with the machine's own certificates and proxies.

use anyhow::{Context, Result, bail, ensure};
use judge_base::{MIB, text};
use judge_read::MOST_MIB;
use std::io::Read;
use std::process::{Command, Stdio};

const MOST_SECONDS: u32 = 20;
const MOST_REDIRECTS: u32 = 5;

pub const BY_HAND: &str = "open the page in your browser, and either save it and give that file, or copy it and paste it into `judge import -`";

pub fn is_address(source: &str) -> bool {
    ["http://", "https://"]
        .iter()
        .any(|it| source.get(..it.len()).is_some_and(|own| own.eq_ignore_ascii_case(it)))
}

pub fn page(address: &str) -> Result<Vec<u8>> {
    ensure!(is_address(address), "it is no address of a page");
    let mut curl = Command::new("curl")
        .args(["--disable", "--silent", "--show-error", "--fail", "--globoff", "--compressed"])
        .args(["--proto", "=http,https", "--location", "--max-redirs", &MOST_REDIRECTS.to_string()])
        .args(["--max-time", &MOST_SECONDS.to_string()])
        .args(["--user-agent", concat!("judge/", env!("CARGO_PKG_VERSION")), "--url", address])
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .context("cannot start curl")?;
    let mut page = Vec::new();
    curl.stdout.take().context("it is piped")?.take(MOST_MIB * MIB + 1).read_to_end(&mut page)?;
    if page.len() as u64 > MOST_MIB * MIB {
        _ = curl.kill();
        _ = curl.wait();
        bail!("it is over the limit of {MOST_MIB} MiB");
    }
    let ended = curl.wait_with_output()?;
    ensure!(ended.status.success(), "{}", text::excerpt(ended.stderr.trim_ascii(), 200));
    Ok(page)
}
