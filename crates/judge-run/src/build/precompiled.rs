//! `bits/stdc++.h`, compiled once for each compiler and set of flags. GCC takes it from a folder on
//! the include path, and falls back on the real header wherever the two could differ.

use super::Plan;
use super::inputs::Footprint;
use super::store::{self, Build, Made};
use crate::languages;
use crate::launch::Place;
use anyhow::Result;
use judge_base::events::Task;
use judge_base::files;
use std::ffi::OsString;
use std::sync::Mutex;

const HEADER: &str = "bits/stdc++.h";
/// A second `#include` cannot use the precompiled copy, and looks for the header in its folder.
const FORWARD: &str = "#pragma GCC system_header\n#include_next <bits/stdc++.h>\n";

pub fn header(plan: &Plan, setting: &str) -> Result<Option<Build>> {
    // Other flags may name files.
    let plain = |flag: &String| {
        ["-O", "-std=", "-f", "-m", "-g", "-W", "-pedantic", "-pthread"]
            .iter()
            .any(|it| flag.starts_with(it))
            || (["-D", "-U", "-I"].iter().any(|it| flag.starts_with(it)) && flag.len() > 2)
    };
    let idle = |flag: &str| ["-Wl,", "-static", "-pipe"].iter().any(|it| flag.starts_with(it));
    let compiling = Vec::from_iter(plan.flags.iter().filter(|flag| !idle(flag)));
    if *plan.language != languages::CPP
        || !plan.mentions(HEADER)
        || !compiling.iter().all(|it| plain(it))
    {
        return Ok(None);
    }
    let key = files::hash([setting, HEADER, FORWARD]);
    // While one thread makes it, the others get on without.
    static MAKING: Mutex<()> = Mutex::new(());
    let (known, making) = (store::fetch(&key), MAKING.try_lock());
    let is_gcc = || -> Result<bool> {
        let version = plan.tool.version()?.map(|run| run.stdout).unwrap_or_default();
        Ok(String::from_utf8_lossy(&version).contains("Free Software Foundation"))
    };
    if known.is_some() || !plan.source.rebuilt || making.is_err() || !is_gcc()? {
        return Ok(known);
    }
    let _task = Task::start(&format!("precompiling {HEADER}, once"), Some(1));
    let built = store::fetch_or_make(&key, |out| {
        let (source, target) = (out.join("all.h"), out.join(format!("{HEADER}.gch")));
        std::fs::create_dir(out.join("bits"))?;
        std::fs::write(&source, format!("#include <{HEADER}>\n"))?;
        let flags = plan.leading_flags().into_iter().chain(compiling.iter().map(|it| it.as_str()));
        let mut arguments =
            Vec::from_iter(flags.chain(["-MD", "-MF", "-", "-xc++-header"]).map(OsString::from));
        arguments.extend([source.clone().into(), "-o".into(), target.into()]);
        let run = plan.tool.run(&arguments, Place::Users)?;
        std::fs::remove_file(source)?;
        std::fs::write(out.join(HEADER), FORWARD)?;
        let footprint = Footprint::of_headers(plan, &run.stdout, None)?;
        let made = Made { footprint, warnings: Vec::new(), main: String::new() };
        Ok(if run.succeeded() { Ok(made) } else { Err(String::new()) })
    })?;
    // Without it, builds are only slower.
    Ok(built.ok())
}
