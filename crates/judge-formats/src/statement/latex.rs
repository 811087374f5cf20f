//! A statement in LaTeX, as ICPC packages hold it.

use super::{Images, Statement, parse};
use anyhow::Result;
use judge_base::events;
use pulldown_cmark::{Alignment, Event, HeadingLevel, Tag, TagEnd, TextMergeStream};

/// pdfLaTeX has no glyphs for these.
const SYMBOLS: [(char, &str); 6] =
    [('≤', r"\le"), ('≥', r"\ge"), ('≠', r"\ne"), ('−', "-"), ('∑', r"\sum"), ('∞', r"\infty")];

fn escaped(text: &str) -> String {
    let letter = |letter: char| match letter {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{letter}"),
        '\\' => r"\textbackslash{}".to_string(),
        '^' => r"\textasciicircum{}".to_string(),
        '~' => r"\textasciitilde{}".to_string(),
        _ => SYMBOLS
            .iter()
            .find(|it| it.0 == letter)
            .map_or(letter.to_string(), |it| format!("${}$", it.1)),
    };
    text.chars().map(letter).collect()
}

/// The line that a package's statement opens with.
pub fn problem_name(title: &str) -> String {
    format!("\\problemname{{{}}}\n\n", escaped(title))
}

impl Statement {
    pub fn latex(&self) -> Result<(String, Images)> {
        let (mut text, mut images) = (problem_name(&self.title), Images::new());
        // What closes each tag that is open.
        let (mut closers, mut is_verbatim, mut is_first_cell) = (Vec::new(), false, true);
        let mut source = TextMergeStream::new(parse(&self.markdown));
        while let Some(event) = source.next() {
            text += &match event {
                Event::Start(Tag::Image { dest_url, .. }) => {
                    source.find(|it| *it == Event::End(TagEnd::Image));
                    self.figure(&dest_url, &mut images)?
                }
                Event::Start(tag) => {
                    is_verbatim = matches!(tag, Tag::CodeBlock(_));
                    let separator =
                        if tag == Tag::TableCell && !is_first_cell { " & " } else { "" };
                    is_first_cell = matches!(tag, Tag::TableHead | Tag::TableRow);
                    let (opening, closing) = around(&tag);
                    closers.push(closing);
                    separator.to_string() + &opening
                }
                Event::End(_) => {
                    is_verbatim = false;
                    closers.pop().unwrap_or_default()
                }
                Event::Text(words) if is_verbatim => {
                    words.replace(r"\end{verbatim}", r"\end {verbatim}")
                }
                Event::Text(words) => escaped(&words),
                Event::Code(code) => format!(r"\texttt{{{}}}", escaped(&code)),
                Event::InlineMath(tex) => format!("${tex}$"),
                Event::DisplayMath(tex) => format!(r"\[{tex}\]"),
                Event::SoftBreak => "\n".to_string(),
                Event::HardBreak => "\\\\\n".to_string(),
                Event::InlineHtml(raw) if !raw.starts_with("<!--") => escaped(&raw),
                _ => String::new(),
            };
        }
        Ok((text, images))
    }

    fn figure(&self, address: &str, images: &mut Images) -> Result<String> {
        if ![".png", ".jpg", ".jpeg"].iter().any(|it| address.to_lowercase().ends_with(it)) {
            events::warn(format!(
                "the image {address} is left out, as a package's statement takes only PNG and JPEG"
            ));
            return Ok(String::new());
        }
        let name = self.attach(address, images)?;
        Ok(format!(
            "\\begin{{center}}\\includegraphics[width=0.5\\textwidth]{{{name}}}\\end{{center}}"
        ))
    }
}

fn around(tag: &Tag) -> (String, String) {
    let pair = |opening: &str, closing: &str| (opening.to_string(), closing.to_string());
    let environment = |name: &str| (format!("\\begin{{{name}}}\n"), format!("\\end{{{name}}}\n\n"));
    match tag {
        Tag::Paragraph => pair("", "\n\n"),
        Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. } => {
            pair(r"\section*{", "}\n\n")
        }
        Tag::Heading { .. } => pair(r"\subsection*{", "}\n\n"),
        Tag::Emphasis => pair(r"\emph{", "}"),
        Tag::Strong => pair(r"\textbf{", "}"),
        Tag::CodeBlock(_) => environment("verbatim"),
        Tag::BlockQuote(_) => environment("quote"),
        Tag::List(None) => environment("itemize"),
        Tag::List(Some(_)) => environment("enumerate"),
        Tag::Item => pair(r"\item{} ", "\n"),
        Tag::Table(columns) => {
            let column = |alignment: &Alignment| match alignment {
                Alignment::Right => "r|",
                Alignment::Center => "c|",
                _ => "l|",
            };
            let columns = String::from_iter(columns.iter().map(column));
            pair(
                &format!("\\begin{{center}}\\begin{{tabular}}{{|{columns}}}\\hline\n"),
                "\\end{tabular}\\end{center}\n\n",
            )
        }
        Tag::TableHead | Tag::TableRow => pair("", " \\\\ \\hline\n"),
        _ => pair("", ""),
    }
}
