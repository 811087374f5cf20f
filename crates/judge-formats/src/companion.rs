//! A problem as the Competitive Companion browser extension sends it.

use crate::Options;
use crate::new_folder::{NewProblem, Sample};
use judge_model::{check_memory, check_seconds};
use serde::Deserialize;
use std::path::Path;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Received {
    pub name: String,
    pub url: Option<String>,
    pub interactive: Option<bool>,
    /// In milliseconds.
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    pub tests: Vec<Sample>,
    input: Option<Stream>,
    output: Option<Stream>,
    pub batch: Option<Batch>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
}

/// A contest comes as `size` requests with one `id`.
#[derive(Deserialize)]
pub struct Batch {
    pub id: String,
    pub size: usize,
}

impl Received {
    fn settings(&self) -> Options {
        // There contestants download an input and upload an output, and any streams will do.
        let is_run_at_home = self.input.as_ref().is_some_and(|it| it.kind == "regex");
        let file = |stream: &Option<Stream>| {
            let name = stream
                .as_ref()
                .filter(|it| it.kind == "file" && !is_run_at_home)?
                .file_name
                .as_ref()?;
            Some(Path::new(name).file_name()?.to_string_lossy().into_owned())
        };
        Options {
            format: 1,
            name: Some(self.name.clone()),
            url: self.url.clone().filter(|url| !url.is_empty()),
            interactive: self.interactive.filter(|&interactive| interactive),
            time_limit: self
                .time_limit
                .map(|it| it / 1000.0)
                .filter(|&it| check_seconds(it).is_ok()),
            memory_limit: self
                .memory_limit
                .map(|it| it.ceil() as u64)
                .filter(|&it| check_memory(it).is_ok()),
            input_file: file(&self.input),
            output_file: file(&self.output),
            ..Options::default()
        }
    }

    pub fn problem(&self) -> NewProblem {
        NewProblem {
            settings: self.settings(),
            samples: self.tests.clone(),
            is_told_by_settings: true,
        }
    }
}
