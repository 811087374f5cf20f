//! From a statement in any form to its sections, its samples and its limits.

mod copied;
mod html;
mod markup;
mod plain;
mod samples;

pub use samples::Sample;

use crate::phrases::{self, regex};
use anyhow::{Result, ensure};

/// For whoever reads or fetches one. A saved page with all its scripts is far smaller.
pub const MOST_MIB: u64 = 8;
/// Of one paragraph, and of all that is no sample. Real statements have a twentieth of these.
const MOST_PARAGRAPH_BYTES: usize = 32 << 10;
const MOST_TEXT_BYTES: usize = 256 << 10;

/// In its text, a formula stands between dollars and code between backticks.
#[derive(Clone, Debug, PartialEq)]
enum Block {
    Heading(String),
    Paragraph(String),
    /// Text whose lines count, and the language that Markdown gives it.
    Lines(String, String),
    Row(Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Section {
    Story,
    Input,
    Output,
    Constraints,
    Subtasks,
    Samples,
    Notes,
}

pub struct Paragraph {
    pub section: Section,
    pub text: String,
    /// Whether it is set line by line, as a drawing of the input is.
    pub has_lines: bool,
}

#[derive(Default)]
pub struct Page {
    /// That of a file in its form, such as `html`.
    pub extension: &'static str,
    pub title: Option<String>,
    pub seconds: Option<f64>,
    pub memory_mib: Option<u64>,
    pub samples: Vec<Sample>,
    pub(crate) paragraphs: Vec<Paragraph>,
    /// The numbers that copying has flattened, each with the power that it is taken for.
    pub(crate) raised: Vec<(String, String)>,
}

fn section_of(title: &str) -> Option<Section> {
    let bare = title.trim_matches(|it: char| !it.is_alphanumeric());
    Some(match phrases::meaning("heading", Some(bare).filter(|it| it.len() < 80)?)? {
        "story" => Section::Story,
        "input" => Section::Input,
        "output" => Section::Output,
        "constraints" => Section::Constraints,
        "subtasks" => Section::Subtasks,
        "samples" => Section::Samples,
        _ => Section::Notes,
    })
}

impl Page {
    /// The text may be HTML, Markdown or TeX, or be copied from a browser.
    pub fn parse(text: &str) -> Result<Page> {
        let mut page = Page { extension: "html", ..Page::default() };
        let start = String::from_iter(text.chars().take(2000));
        let blocks = if regex!(r"(?i)^\s*(<!--(?s:.*?)-->\s*)*<(!doctype|html|head|body|\?xml)")
            .is_match(&start)
        {
            html::blocks(text)?
        } else {
            ensure!(text.len() <= 4 * MOST_TEXT_BYTES, "it is too long for a statement");
            page.extension = markup::extension(text);
            match page.extension {
                "txt" => plain::blocks(text, &mut page.raised),
                form => html::blocks(&markup::as_html(text, form == "tex"))?,
            }
        };
        page.samples = samples::among(&blocks);
        page.take_in(blocks);
        let sizes = || page.paragraphs.iter().map(|it| it.text.len());
        let is_short = sizes().all(|it| it <= MOST_PARAGRAPH_BYTES)
            && sizes().sum::<usize>() <= MOST_TEXT_BYTES;
        ensure!(is_short, "it is too long for a statement");
        page.drop_repeats();
        page.find_untitled_sections();
        page.find_limits();
        Ok(page)
    }

    fn take_in(&mut self, blocks: Vec<Block>) {
        let (mut section, mut table_head) = (Section::Story, Vec::new());
        for block in blocks {
            if !matches!(block, Block::Row(_)) {
                table_head.clear();
            }
            let (text, has_lines) = match block {
                Block::Heading(text) | Block::Paragraph(text) if section_of(&text).is_some() => {
                    // Among the samples, "Input" and "Output" only label them.
                    let is_label = samples::label(&text).is_some() && self.has(Section::Output);
                    section = if is_label {
                        Section::Samples
                    } else {
                        section_of(&text).unwrap_or(section)
                    };
                    continue;
                }
                Block::Heading(text) => {
                    self.title.get_or_insert(text.replace(['$', '`'], ""));
                    (text, false)
                }
                Block::Lines(_, language) if samples::label(&language).is_some() => {
                    section = Section::Samples;
                    continue;
                }
                Block::Paragraph(text) => (text, false),
                Block::Lines(text, _) => (text, true),
                Block::Row(cells) if table_head.is_empty() => {
                    table_head = cells;
                    continue;
                }
                Block::Row(cells) => {
                    self.take_in_row(&table_head, &cells, section);
                    continue;
                }
            };
            if section != Section::Samples || !has_lines {
                self.paragraphs.push(Paragraph { section, text, has_lines });
            }
        }
    }

    /// In a table of subtasks, a column's head may have the start of each of its formulas.
    fn take_in_row(&mut self, head: &[String], cells: &[String], section: Section) {
        let is_of_subtasks =
            matches!(section, Section::Constraints | Section::Subtasks | Section::Notes);
        let section = if is_of_subtasks { Section::Subtasks } else { section };
        const SIGN: &str = r"(?:\\le[a-z]*|\\lt|[<=≤])";
        for (head, cell) in head.iter().zip(cells) {
            let joined = format!("{head} {cell}");
            let is_split =
                regex!(&format!(r"{SIGN}[\s$]*\$ [$\d]|\$ \$?\s*{SIGN}")).is_match(&joined);
            let text = if is_split { joined } else { cell.clone() };
            self.paragraphs.push(Paragraph { section, text, has_lines: false });
        }
    }

    /// A login page or a challenge has neither.
    pub fn has_input_or_samples(&self) -> bool {
        self.has(Section::Input) || !self.samples.is_empty()
    }

    pub(crate) fn has(&self, section: Section) -> bool {
        self.paragraphs.iter().any(|it| it.section == section)
    }

    /// Some exports have the whole statement in the story, and then its sections again.
    fn drop_repeats(&mut self) {
        let others = self.paragraphs.iter().filter(|it| it.section != Section::Story);
        let others = std::collections::HashSet::<_>::from_iter(others.map(|it| it.text.clone()));
        self.paragraphs.retain(|it| it.section != Section::Story || !others.contains(&it.text));
    }

    /// Without headings, the first words of a paragraph tell what it is about.
    fn find_untitled_sections(&mut self) {
        if self.has(Section::Input) {
            return;
        }
        let mut section = Section::Story;
        for paragraph in self.paragraphs.iter_mut().filter(|it| it.section == Section::Story) {
            let opening = phrases::meaning("opening", &paragraph.text).and_then(section_of);
            let is_in_turn = |&it: &Section| (it == Section::Input) == (section == Section::Story);
            section = opening.filter(is_in_turn).unwrap_or(section);
            paragraph.section = section;
        }
    }

    fn find_limits(&mut self) {
        let story = self.paragraphs.iter().filter(|it| it.section != Section::Input);
        let text = Vec::from_iter(story.take(200).map(|it| it.text.replace('$', ""))).join(" ");
        let text = String::from_iter(text.chars().take(4000));
        let stated = |group| {
            let found = phrases::find(group, &text).into_iter().next()?;
            let number: f64 = text[found.part("number")?].parse().ok()?;
            Some(number * found.meaning.parse::<f64>().ok()?)
        };
        self.seconds = stated("time limit");
        self.memory_mib = stated("memory limit").map(|it| it.round() as u64);
    }
}
