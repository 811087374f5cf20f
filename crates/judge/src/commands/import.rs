//! `judge import`

use crate::{download, report};
use anyhow::{Context, Result, anyhow, ensure};
use judge_base::{events, files, text};
use judge_formats::contest_folder::ContestFolder;
use judge_formats::new_folder::{self, Habits, NewProblem};
use judge_formats::statement_file;
use judge_read::Page;
use std::path::Path;

/// With the bytes that it was read from.
pub fn fetch(address: &str) -> Result<(Page, Vec<u8>)> {
    let fetched = download::page(address).and_then(|bytes| {
        let page = statement_file::parse(bytes.clone())?;
        ensure!(
            page.has_input_or_samples(),
            "it has no statement, so it may ask for a login or be a challenge"
        );
        Ok((page, bytes))
    });
    fetched.map_err(|cause| anyhow!("{address}: {cause:#}\n{}", download::BY_HAND))
}

fn load(source: &Path) -> Result<(Page, Vec<u8>)> {
    let file = super::named_file(source);
    let name = file.map_or("the pasted text".to_string(), text::path);
    if file.is_none() && std::io::IsTerminal::is_terminal(&std::io::stdin()) {
        events::note("paste the statement, and end it with Ctrl-D");
    }
    let bytes = files::read_within(file, judge_read::MOST_MIB)?;
    let page = statement_file::parse(bytes.clone()).context(name.clone())?;
    ensure!(page.has_input_or_samples(), "{name} has no section on the input, and no sample");
    Ok((page, bytes))
}

pub fn run(source: &Path, into: Option<&Path>) -> Result<()> {
    let address = source.to_str().filter(|it| download::is_address(it));
    let (page, bytes) = address.map_or_else(|| load(source), fetch)?;
    let problem = NewProblem::of_page(&page, address);
    let folder = match into {
        Some(folder) => folder.to_path_buf(),
        None => problem.folder(&Habits::default())?,
    };
    problem.save(&folder, &Habits::default())?;
    let statement = new_folder::save_statement(&folder, &page, &bytes)?;
    match ContestFolder::beside(&statement)?.open_statement(&statement)?.read(None) {
        Ok(reading) => reading.unread.iter().for_each(|it| events::note(format!("unread: {it}"))),
        Err(cause) => events::warn(format!("its input cannot be read: {cause:#}")),
    }
    let samples = text::count(page.samples.len() as u64, "sample");
    report::print(&format!(
        "{}/: {samples} and the statement\n",
        text::path(&folder).trim_end_matches('/')
    ))
}
