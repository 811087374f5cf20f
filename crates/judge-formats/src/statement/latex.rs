//! A statement in LaTeX, as ICPC packages hold it.

use super::{Images, PLAIN_TAG, Statement, parse};
use anyhow::Result;
use judge_base::events;
use pulldown_cmark::{Alignment, Event, HeadingLevel, LinkType, Tag, TagEnd, TextMergeStream};

/// pdfLaTeX has no glyphs for these.
const SYMBOLS: [(char, &str); 6] =
    [('≤', r"\le"), ('≥', r"\ge"), ('≠', r"\ne"), ('−', "-"), ('∑', r"\sum"), ('∞', r"\infty")];

fn escaped(text: &str) -> String {
    let letter = |letter: char| match letter {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{letter}"),
        '\\' => r"\textbackslash{}".to_string(),
        '^' => r"\textasciicircum{}".to_string(),
        '~' => r"\textasciitilde{}".to_string(),
        '<' | '>' | '|' => format!("${letter}$"),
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
        let mut open_tags = 0;
        let mut source = TextMergeStream::new(parse(&self.markdown));
        while let Some(event) = source.next() {
            text += &match event {
                Event::Start(Tag::Image { dest_url, .. }) => {
                    let inside = source.by_ref().take_while(|it| *it != Event::End(TagEnd::Image));
                    let caption = inside.filter_map(|it| {
                        if let Event::Text(words) = it { Some(escaped(&words)) } else { None }
                    });
                    self.figure(&dest_url, &String::from_iter(caption), &mut images)?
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
                Event::Html(raw) | Event::InlineHtml(raw) => self.of_html(&raw, &mut open_tags)?,
                Event::Rule => "\\par\\noindent\\hrulefill\n\n".to_string(),
                // The parser is not asked for these.
                Event::FootnoteReference(_) | Event::TaskListMarker(_) => String::new(),
            };
        }
        text += &"}".repeat(open_tags);
        Ok((text, images))
    }

    /// As on a page, plain tags have their effect, and any others are shown as text.
    fn of_html(&self, raw: &str, open_tags: &mut usize) -> Result<String> {
        let (mut text, mut done) = (String::new(), 0);
        let plain_tag = regex_lite::Regex::new(PLAIN_TAG)?;
        for tag in plain_tag.captures_iter(raw) {
            let whole = tag.get(0).map_or(0..0, |it| it.range());
            text += &escaped(&raw[done..whole.start]);
            done = whole.end;
            let command = match tag[2].to_lowercase().as_str() {
                "sub" => "textsubscript",
                "sup" => "textsuperscript",
                "u" => "underline",
                "b" => "textbf",
                "i" => "emph",
                _ => {
                    text += "\\leavevmode\\newline\n";
                    continue;
                }
            };
            if tag[1].is_empty() {
                text += &format!("\\{command}{{");
                *open_tags += 1;
            } else if *open_tags > 0 {
                text += "}";
                *open_tags -= 1;
            }
        }
        if plain_tag.replace_all(raw, "").contains('<') {
            self.warn_of_html(raw);
        }
        Ok(text + &escaped(&raw[done..]))
    }

    fn figure(&self, address: &str, caption: &str, images: &mut Images) -> Result<String> {
        let name = self.attach(address, images)?;
        if ![".png", ".jpg", ".jpeg"].iter().any(|it| name.ends_with(it)) {
            events::warn(format!(
                "LaTeX cannot show {address}, so the statement only names it; use PNG or JPEG"
            ));
            return Ok(format!(r"\emph{{[See {name}. {caption}]}}"));
        }
        Ok(format!(
            "\\begin{{center}}\\includegraphics[width=0.5\\textwidth]{{{name}}}\\end{{center}}"
        ))
    }
}

fn around(tag: &Tag) -> (String, String) {
    let pair = |opening: &str, closing: &str| (opening.to_string(), closing.to_string());
    let environment = |name: &str| (format!("\\begin{{{name}}}\n"), format!("\\end{{{name}}}\n\n"));
    match tag {
        Tag::Paragraph | Tag::HtmlBlock => pair("", "\n\n"),
        Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. } => {
            pair(r"\section*{", "}\n\n")
        }
        Tag::Heading { .. } => pair(r"\subsection*{", "}\n\n"),
        Tag::Emphasis => pair(r"\emph{", "}"),
        Tag::Strong => pair(r"\textbf{", "}"),
        Tag::Strikethrough => pair("[struck out: ", "]"),
        Tag::Link { dest_url, link_type, .. } if *link_type != LinkType::Autolink => {
            pair("", &format!(r" (\texttt{{{}}})", escaped(dest_url)))
        }
        Tag::CodeBlock(_) => environment("verbatim"),
        Tag::BlockQuote(_) => environment("quote"),
        Tag::List(None) => environment("itemize"),
        Tag::List(Some(1)) => environment("enumerate"),
        Tag::List(Some(first)) => {
            let (opening, closing) = environment("enumerate");
            (format!("{opening}\\setcounter{{enumi}}{{{}}}\n", *first as i64 - 1), closing)
        }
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
