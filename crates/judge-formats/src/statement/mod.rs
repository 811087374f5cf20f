//! A statement: the setter's Markdown, with its limits, subtasks and samples taken from the problem
//! so that they cannot go stale. It becomes a page, a PDF, or LaTeX for a package.

mod html;
mod latex;
mod math;
mod output;
mod parts;
mod source;
mod spellings;
mod wording;

pub(crate) use latex::problem_name;
pub use output::write;
pub(crate) use parts::interaction;

use self::wording::Wording;
use crate::source::SubtaskSummary;
use anyhow::{Context, Result, bail, ensure};
use judge_base::{events, files, text};
use judge_model::{Limits, NamedFiles, Problem, Suite};
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, TextMergeWithOffset};
use std::path::{Path, PathBuf};

const PARTS: [&str; 3] = ["limits", "subtasks", "samples"];
const IMAGE_TYPES: [(&str, &str); 6] = [
    ("png", "png"),
    ("jpg", "jpeg"),
    ("jpeg", "jpeg"),
    ("gif", "gif"),
    ("svg", "svg+xml"),
    ("webp", "webp"),
];
/// Markdown has no way to say these. With no attributes they can do no harm.
const PLAIN_TAG: &str = r"(?i)<(/?)(br|sub|sup|u|b|i|center)\s*/?>";

/// Files by the names that a text gives them.
pub type Images = Vec<(String, Vec<u8>)>;

pub struct Statement {
    title: String,
    /// The setter's file, beside which its images lie.
    path: PathBuf,
    /// With the parts in their places, and without its own title.
    pub markdown: String,
    wording: &'static Wording,
    limits: Limits,
    files: NamedFiles,
}

fn parse(markdown: &str) -> Parser<'_> {
    let extensions = Options::ENABLE_MATH | Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    Parser::new_ext(markdown, extensions)
}

pub fn is_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|it| {
        ["md", "markdown", "txt"].iter().any(|kind| it.eq_ignore_ascii_case(kind))
    })
}

impl Statement {
    /// Without a `suite` it has no samples, for a site that adds them itself.
    pub fn of(
        problem: &Problem,
        subtasks: &[SubtaskSummary],
        suite: Option<&Suite>,
    ) -> Result<Statement> {
        let id = problem.id.as_deref().unwrap_or_default();
        let path =
            problem.statement.clone().with_context(|| format!("{id} has no statement.md"))?;
        ensure!(is_markdown(&path), "{} is not in Markdown", path.display());
        let source = source::prepared(&files::read_string(&path)?)
            .with_context(|| path.display().to_string())?;
        let wording = Wording::of(&source);
        let samples =
            suite.map(|suite| parts::samples(problem, suite)).transpose()?.unwrap_or_default();
        let parts =
            [parts::limits(problem, wording), parts::subtasks(problem, subtasks, wording), samples];
        let (mut markdown, placed) =
            with_parts(&source, &parts).with_context(|| path.display().to_string())?;

        let tells_subtasks =
            source.to_lowercase().contains(&wording.subtask_columns[0].to_lowercase());
        let headings = [
            None,
            Some(wording.subtasks).filter(|_| subtasks.len() > 1 && !tells_subtasks),
            Some(wording.samples),
        ];
        for ((part, is_placed), heading) in parts.iter().zip(placed).zip(headings) {
            if let Some(heading) = heading.filter(|_| !is_placed && !part.is_empty()) {
                markdown = format!("{}\n\n## {heading}\n\n{part}", markdown.trim_end());
            }
        }
        let (title, limits, files) = (problem.title.clone(), problem.limits, problem.files.clone());
        Ok(Statement {
            title,
            path,
            markdown: markdown.trim().to_string() + "\n",
            wording,
            limits,
            files,
        })
    }

    /// As packages name it.
    pub fn language(&self) -> &'static str {
        self.wording.code
    }

    fn warn_of_html(&self, raw: &str) {
        let start = text::excerpt(raw.trim().as_bytes(), 30);
        events::warn(format!("in {}, HTML is shown as text: {start}", self.path.display()));
    }

    /// Adds an image under a plain name, which it returns.
    fn attach(&self, address: &str, images: &mut Images) -> Result<String> {
        let (path, _) = self.image(address)?;
        let name = format!(
            "image{}.{}",
            images.len() + 1,
            path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
        );
        images.push((name.clone(), files::read_raw(Some(&path))?));
        Ok(name)
    }

    /// The Markdown, with each image at the address where Hydro serves a problem's files.
    pub fn for_hydro(&self) -> Result<(String, Images)> {
        let (mut text, mut done, mut images) = (String::new(), 0, Images::new());
        for (event, range) in parse(&self.markdown).into_offset_iter() {
            if let Event::Start(Tag::Image { dest_url, .. }) = event
                && range.start >= done
                && !dest_url.contains(':')
            {
                let own = &self.markdown[range.clone()];
                let caption = own.split_once("](").map_or("![", |(caption, _)| caption);
                text += &format!(
                    "{}{caption}](file://{})",
                    &self.markdown[done..range.start],
                    self.attach(&dest_url, &mut images)?
                );
                done = range.end;
            }
        }
        Ok((text + &self.markdown[done..], images))
    }

    /// The file that an image's address names, and its media subtype.
    fn image(&self, address: &str) -> Result<(PathBuf, &'static str)> {
        ensure!(
            !address.contains("://") && !address.starts_with("//"),
            "the image {address} is on the network; save it beside the statement"
        );
        let folder = files::folder_of(&self.path);
        let found = [address.to_string(), address.replace("%20", " ")]
            .map(|name| folder.join(name))
            .into_iter()
            .find(|it| it.is_file());
        let path = found
            .with_context(|| format!("there is no image {}", folder.join(address).display()))?;
        // Whatever an address names is handed out with the statement.
        ensure!(
            path.canonicalize()?.starts_with(folder.canonicalize()?),
            "the image {address} lies outside {}; copy it there",
            folder.display()
        );
        let extension = path.extension().unwrap_or_default();
        let kind = IMAGE_TYPES.iter().find(|it| extension.eq_ignore_ascii_case(it.0));
        let (_, kind) =
            kind.with_context(|| format!("{address} is no image; use PNG, JPEG or SVG"))?;
        Ok((path, kind))
    }
}

/// The text less its title, with each `{{name}}` outside code and formulas replaced; and which parts it had.
fn with_parts(source: &str, parts: &[String; 3]) -> Result<(String, [bool; 3])> {
    let blank = regex_lite::Regex::new(r"\{\{ *(\w+) *\}\}")?;
    let (mut text, mut done, mut placed, mut is_code) = (String::new(), 0, [false; 3], false);
    for (index, (event, range)) in
        TextMergeWithOffset::new(parse(source).into_offset_iter()).enumerate()
    {
        match event {
            Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }) if index == 0 => {
                done = range.end
            }
            Event::Start(Tag::CodeBlock(_)) => is_code = true,
            Event::End(TagEnd::CodeBlock) => is_code = false,
            Event::Text(_) if !is_code && range.start >= done => {
                for found in blank.captures_iter(&source[range.clone()]) {
                    let whole = found.get(0).context("a match has a whole")?;
                    let Some(part) = PARTS.iter().position(|name| **name == found[1]) else {
                        let line = source[..range.start].split('\n').count();
                        bail!("line {line}: {}", text::unknown("part", &found[1], PARTS));
                    };
                    text += &format!(
                        "{}\n\n{}\n",
                        &source[done..range.start + whole.start()].trim_end(),
                        parts[part].trim_end()
                    );
                    (done, placed[part]) = (range.start + whole.end(), true);
                }
            }
            _ => {}
        }
    }
    Ok((text + &source[done..], placed))
}

#[cfg(test)]
mod tests {
    #[test]
    fn parts_go_where_the_text_asks_but_not_into_code() {
        let parts = ["L", "T", "S"].map(String::from);
        let filled =
            super::with_parts("# Title\nA `{{limits}}` $x^{{y}}$\n\n{{ samples }}\nB\n", &parts)
                .unwrap();
        assert_eq!(
            filled,
            ("A `{{limits}}` $x^{{y}}$\n\nS\n\nB\n".to_string(), [false, false, true])
        );
        let slip = super::with_parts("A\n\n{{sample}}", &parts).unwrap_err();
        assert_eq!(
            slip.to_string(),
            "line 3: there is no part \"sample\"; did you mean \"samples\"?"
        );
    }
}
