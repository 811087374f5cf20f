//! A package's `data/` as a suite. A test that groups share through links is run once.

use super::Package;
use super::groups::{Config, is_group};
use super::programs::{self, Programs};
use super::settings::{Settings, Version};
use anyhow::{Context, Result, bail, ensure};
use judge_base::files;
use judge_model::*;
use judge_run::roles::JuryProgram;
use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Links between folders can multiply a small package without end.
const MOST_FILES: usize = 200_000;

struct Reader<'a> {
    settings: &'a Settings,
    is_custom: bool,
    is_legacy: bool,
    grader: Option<Arc<JuryProgram>>,
    suite: Suite,
    /// The tests that have each real input and answer file.
    known: HashMap<(PathBuf, PathBuf), Vec<usize>>,
    /// The real folders that are being read.
    open: Vec<PathBuf>,
    files: usize,
}

pub fn suite(package: &Package) -> Result<Suite> {
    let Package { folder, settings } = package;
    let data = folder.join("data");
    let config = Config::of_settings(settings).of_folder(&data, settings)?;
    let secret = config.of_folder(&data.join("secret"), settings)?;
    let mut is_legacy = settings.version == Version::Legacy || secret.is_legacy();
    for group in files::entries(&data.join("secret"))?.iter().filter(|it| it.is_dir()) {
        is_legacy |= secret.of_folder(group, settings)?.is_legacy();
    }
    let is_custom = programs::is_custom(folder, settings)?;
    let mut reader = Reader {
        settings,
        is_custom,
        is_legacy,
        grader: Programs { package, shortcuts: false }.grader()?,
        suite: Suite::default(),
        known: HashMap::new(),
        open: Vec::new(),
        files: 0,
    };
    let mut members = Vec::new();
    for name in ["sample", "secret"] {
        members.extend(reader.folder(&data.join(name), name, &config)?);
    }
    reader.suite.root =
        reader.group("", members, &config).with_context(|| data.display().to_string())?;
    reader.check_requirements().with_context(|| data.display().to_string())?;
    for (kind, valid) in [
        ("invalid_input", false),
        ("invalid_inputs", false),
        ("invalid_output", false),
        ("valid_output", true),
    ] {
        reader.probes(&data, kind, valid, &config)?;
    }
    Ok(reader.suite)
}

/// Those of the last test, whose group is usually the widest.
pub fn loosest_arguments(suite: &Suite) -> Arc<TestArguments> {
    let Some((index, name)) = suite.root.tests().last() else { return Arc::default() };
    let test = &suite.tests[index];
    test.aliases
        .iter()
        .find(|(alias, _)| alias == name)
        .map_or(&test.arguments, |(_, arguments)| arguments)
        .clone()
}

impl Reader<'_> {
    fn group(&self, name: &str, members: Vec<Member>, config: &Config) -> Result<Group> {
        if self.is_legacy {
            config.legacy_group(name, members, self.settings, self.grader.as_ref())
        } else {
            config.newer_group(name, members, self.settings)
        }
    }

    /// A group, or the tests of a folder that is none. One without tests gives nothing.
    fn folder(&mut self, folder: &Path, name: &str, above: &Config) -> Result<Vec<Member>> {
        let Some(real) = resolved(folder)? else { return Ok(Vec::new()) };
        ensure!(
            !self.open.contains(&real),
            "{} is a link to a folder that holds it",
            folder.display()
        );
        self.open.push(real);
        let config = above.of_folder(folder, self.settings)?;
        let usual = Arc::new(
            config
                .arguments(self.settings, self.is_custom)
                .with_context(|| folder.display().to_string())?,
        );
        let mut entries = super::entries(folder)?;
        self.files += entries.len() + 1;
        ensure!(
            self.files <= MOST_FILES,
            "{}: data/ has over {MOST_FILES} files, counting through links",
            folder.display()
        );
        entries.sort_by_cached_key(|path| {
            if path.is_dir() { path.clone() } else { path.with_extension("") }.into_os_string()
        });
        let mut members = Vec::new();
        for path in entries {
            let inside = |part: Option<&std::ffi::OsStr>| {
                format!("{name}/{}", part.unwrap_or_default().to_string_lossy())
            };
            match path.extension().and_then(|it| it.to_str()) {
                Some("files") => {}
                _ if resolved(&path)?.is_some_and(|real| real.is_dir()) => {
                    members.extend(self.folder(&path, &inside(path.file_name()), &config)?)
                }
                Some("in") => {
                    members.extend(self.test(&path, inside(path.file_stem()), &config, &usual)?)
                }
                Some("ans") if !files::exists(&path.with_extension("in")) => {
                    self.lacks(&inside(path.file_stem()), "input")
                }
                _ => {}
            }
        }
        self.open.pop();
        if members.is_empty()
            || !is_group(folder, name.split('/').count(), self.is_legacy, self.settings)
        {
            return Ok(members);
        }
        Ok(vec![Member::Group(
            self.group(name, members, &config).with_context(|| folder.display().to_string())?,
        )])
    }

    fn lacks(&mut self, name: &str, part: &str) {
        self.suite.left_out.push(format!(
            "the test {} has no {part} file",
            judge_base::text::escape(name.as_bytes())
        ));
    }

    fn arguments(
        &self,
        input: &Path,
        config: &Config,
        usual: &Arc<TestArguments>,
    ) -> Result<Arc<TestArguments>> {
        let (own, files) = (
            input.with_extension("yaml"),
            Some(input.with_extension("files")).filter(|it| it.is_dir()),
        );
        if self.settings.version == Version::Legacy || !(own.is_file() || files.is_some()) {
            return Ok(usual.clone());
        }
        let arguments = config.with(&own, self.settings)?.arguments(self.settings, self.is_custom);
        Ok(Arc::new(TestArguments {
            files,
            ..arguments.with_context(|| own.display().to_string())?
        }))
    }

    fn test(
        &mut self,
        input: &Path,
        name: String,
        config: &Config,
        usual: &Arc<TestArguments>,
    ) -> Result<Option<Member>> {
        let answer = input.with_extension("ans");
        let real = match (resolved(input)?, resolved(&answer)?) {
            (Some(input), Some(answer)) => (input, answer),
            (found, _) => {
                // An interactive sample may be only for show.
                if !input.with_extension("interaction").exists() {
                    self.lacks(&name, if found.is_some() { "answer" } else { "input" });
                }
                return Ok(None);
            }
        };
        let arguments = self.arguments(input, config, usual)?;
        let for_judging = |it: &TestArguments| TestArguments {
            validator: Vec::new(),
            named_validators: Default::default(),
            ..it.clone()
        };
        let (twins, tests) = (self.known.entry(real).or_default(), &mut self.suite.tests);
        let index = twins
            .iter()
            .copied()
            .find(|&twin| for_judging(&tests[twin].arguments) == for_judging(&arguments));
        let index = index.unwrap_or_else(|| {
            tests.push(Test {
                arguments: arguments.clone(),
                ..Test::of_files(name.clone(), input.to_path_buf(), Some(answer))
            });
            twins.push(tests.len() - 1);
            tests.len() - 1
        });
        let test = &mut tests[index];
        if test.arguments != arguments && test.aliases.iter().all(|(_, known)| *known != arguments)
        {
            test.aliases.push((name.clone(), arguments));
        }
        Ok(Some(Member::Test { index, name }))
    }

    fn check_requirements(&self) -> Result<()> {
        let groups = self.suite.root.groups();
        for (index, group) in groups.iter().enumerate() {
            let is_earlier = |name: &&String| {
                *name == "sample" || groups[..index].iter().any(|it| it.name == **name)
            };
            if let Some(name) = group.policy.requires.iter().find(|name| !is_earlier(name)) {
                bail!("{} requires {name}, which is no earlier group", group.name);
            }
        }
        Ok(())
    }

    fn probes(&mut self, data: &Path, kind: &str, valid: bool, above: &Config) -> Result<()> {
        let folder = data.join(kind);
        if !folder.is_dir() || self.settings.version == Version::Legacy {
            return Ok(());
        }
        let config = above.of_folder(&folder, self.settings)?;
        let usual = Arc::new(config.arguments(self.settings, self.is_custom)?);
        for input in files::tree(&folder)?
            .into_iter()
            .filter(|it| it.extension().is_some_and(|it| it == "in"))
        {
            let name = input.strip_prefix(data)?.with_extension("").to_string_lossy().into_owned();
            let beside =
                |extension| kind.ends_with("output").then(|| input.with_extension(extension));
            let test = Test {
                arguments: self.arguments(&input, &config, &usual)?,
                ..Test::of_files(name, input.clone(), beside("ans"))
            };
            self.suite.probes.push(Probe { test, output: beside("out"), valid });
        }
        Ok(())
    }
}

/// `None` if it is missing, or a link to nothing.
fn resolved(path: &Path) -> Result<Option<PathBuf>> {
    match path.canonicalize() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        real => Ok(Some(real.with_context(|| format!("cannot read {}", path.display()))?)),
    }
}
