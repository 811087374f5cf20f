//! A problem's validator, checker and interactor follow testlib's ways. In a package, scripts
//! build them and translate.

use super::OneFile;
use anyhow::{Result, ensure};
use judge_base::files;
use judge_model::ProgramFile;
use judge_run::languages::{self, Runtime};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

const VALIDATOR: &str = include_str!("../../export/validator.sh");
pub const OUTPUT_VALIDATOR: &str = include_str!("../../export/output_validator.sh");

/// Only a validator that asks for its group is told it, as another may take any argument for a file.
pub fn validator(takes_group: bool) -> String {
    VALIDATOR.replace("is_told=false", &format!("is_told={takes_group}"))
}

fn script(path: &Path, text: &[u8]) -> Result<()> {
    files::create(path, text)?;
    Ok(std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o755))?)
}

/// After `build`, each program can be started under the name of its role.
pub fn write(folder: &Path, run: &str, programs: &[(&str, OneFile, ProgramFile)]) -> Result<()> {
    let mut build = "#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\n".to_string();
    for (role, OneFile { name, text }, program) in programs {
        let stated = languages::LANGUAGES.into_iter().find(|it| Some(it.code) == program.language);
        let Some(language) = stated.or(languages::of(name)) else {
            script(&folder.join(role), text)?;
            continue;
        };
        let source = format!("{role}.{}", language.extensions[0]);
        files::create(&folder.join(&source), text)?;
        ensure!(
            language.runtime != Runtime::Jvm,
            "a {role} in {} cannot be exported",
            language.name
        );
        if language.runtime == Runtime::Interpreter {
            let start = format!(
                "#!/bin/sh\nexec {} \"$(dirname \"$0\")/{source}\" \"$@\"\n",
                language.tools[0]
            );
            script(&folder.join(role), start.as_bytes())?;
        } else {
            let words =
                [&language.tools[..1], language.usual_flags, language.build].concat().join(" ");
            let line = |standard: &str| {
                let words = words.replace("{sources}", &source).replace("{flags}", standard);
                words.replace("{out}/main", role)
            };
            let own = program.flags.iter().rfind(|it| it.starts_with("-std="));
            build += &match (own, language.newer_standard) {
                (None, Some(newer)) => format!("{} || {}\n", line(""), line(newer)),
                _ => line(own.map_or("", String::as_str)) + "\n",
            };
        }
    }
    script(&folder.join("build"), build.as_bytes())?;
    script(&folder.join("run"), run.as_bytes())
}
