//! `judge gen`

use crate::cli::{Gen, Jobs};
use crate::jury::Jury;
use crate::problem::{Library, Problem};
use crate::suite::Suite;
use crate::{files, show, workers};
use anyhow::Result;
use std::path::Path;

pub fn run(library: &Library, Gen { id, shape, seed, set, suite }: Gen) -> Result<()> {
    let problem = library.problem(&id)?;
    let (manifest, jury) = (&problem.manifest, Jury::of(&problem)?);
    if let Some(folder) = suite {
        return write_suite(&problem, &jury, &folder);
    }
    let set = set.into_iter().collect();
    let recipe = manifest.recipe(
        (shape.as_deref(), seed),
        &set,
        &manifest.defaults(),
        &manifest.limits(),
    )?;
    show::print_raw(&jury.generate(&recipe)?)
}

fn write_suite(problem: &Problem, jury: &Jury, folder: &Path) -> Result<()> {
    workers::catch_interrupts()?;
    let tests = Suite::of_problem(problem, jury)?.tests;
    let bar = show::progress(Some(tests.len()), problem.id.clone());
    workers::map(Jobs::default().count(), &tests, |_, test| {
        let case = test.load(jury)?;
        files::create(&folder.join(format!("{}.in", test.name)), &case.input)?;
        files::create(&folder.join(format!("{}.ans", test.name)), &case.answer)?;
        bar.inc(1);
        Ok(())
    })?;
    drop(bar);
    show::print(&format!("{} in {}\n", show::count(tests.len() as u64, "test"), show::path(folder)))
}
