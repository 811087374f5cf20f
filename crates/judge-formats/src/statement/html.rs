//! Statements as one page that needs no network and no script. Formulas become MathML.

use super::{PLAIN_TAG, Statement, math, parse};
use anyhow::{Context, Result};
use base64::Engine;
use judge_base::files;
use math_core::MathDisplay;
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd, TextMergeStream, html};
use std::fmt::Write;

const STYLE: &str = include_str!("page.css");

/// A sample's line up to this length fits its box.
const SHORT_LINE: usize = 30;

fn escaped(text: &str) -> String {
    let mut html = String::new();
    html::push_html(&mut html, [Event::Text(text.into())].into_iter());
    html
}

/// Where a long line wraps, its style marks the rest.
fn sample_lines(text: &str) -> String {
    let line = |it: &str| match it.len() > SHORT_LINE {
        true => format!("<span class=\"long\">{}</span>", escaped(it)),
        false => escaped(it),
    };
    text.split_inclusive('\n').map(line).collect()
}

/// Several make a booklet, with a letter for each.
pub fn page(statements: &[Statement]) -> Result<String> {
    let title = escaped(&Vec::from_iter(statements.iter().map(|it| it.title.as_str())).join(", "));
    let mut page = String::new();
    for (index, statement) in statements.iter().enumerate() {
        let label = match statements.len() {
            1 => String::new(),
            2..=26 => format!("{}. ", char::from(b'A' + index as u8)),
            _ => format!("{}. ", index + 1),
        };
        let body = statement.body().with_context(|| statement.path.display().to_string())?;
        let (code, title) = (statement.wording.code, escaped(&statement.title));
        writeln!(
            page,
            "<article lang=\"{code}\">\n<h1>{label}{title}</h1>\n{}\n{body}</article>",
            statement.facts()
        )?;
    }
    Ok(format!(
        "<!doctype html>\n<html lang=\"{}\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n<title>{title}</title>\n<style>\n{STYLE}{}</style>\n{page}</html>\n",
        statements.first().map_or("en", |it| it.wording.code),
        math::style(&page)?
    ))
}

impl Statement {
    fn facts(&self) -> String {
        let Statement { wording, limits, files, .. } = self;
        let facts = [
            (wording.time_limit, Some(format!("{} {}", limits.seconds, wording.seconds))),
            (wording.memory_limit, Some(format!("{} MiB", limits.memory_mib))),
            (wording.input_file, files.input.clone()),
            (wording.output_file, files.output.clone()),
        ];
        let facts = facts
            .into_iter()
            .filter_map(|(name, value)| Some(format!("<span>{name}{}</span>", escaped(&value?))));
        format!("<p class=\"facts\">{}</p>", String::from_iter(facts))
    }

    fn body(&self) -> Result<String> {
        let plain_tags = regex_lite::Regex::new(&format!(r"\A\s*(?:{PLAIN_TAG}\s*)+\z"))?;
        let mut converter = math::Converter::new()?;
        let mut math = |tex: &str, display| {
            converter.mathml(tex, display).map(|it| Event::InlineHtml(it.into()))
        };
        let (mut events, mut source) = (Vec::new(), TextMergeStream::new(parse(&self.markdown)));
        while let Some(mut event) = source.next() {
            match &mut event {
                Event::InlineMath(tex) => event = math(tex, MathDisplay::Inline)?,
                Event::DisplayMath(tex) => event = math(tex, MathDisplay::Block)?,
                Event::Html(raw) | Event::InlineHtml(raw) if !plain_tags.is_match(raw) => {
                    self.warn_of_html(raw);
                    event = Event::Text(raw.clone());
                }
                Event::Start(Tag::Image { dest_url, .. })
                    if !dest_url.starts_with("data:image/") =>
                {
                    *dest_url = self.embedded(dest_url)?.into();
                }
                Event::Start(Tag::Link { dest_url, .. })
                    if !["http://", "https://", "#"].iter().any(|it| dest_url.starts_with(it)) =>
                {
                    *dest_url = "#".into();
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    let (kind, number) =
                        info.split_at(info.find(|it: char| it.is_ascii_digit()).unwrap_or(0));
                    if ["input", "output", "interaction"].contains(&kind) {
                        let inside =
                            source.by_ref().take_while(|it| *it != Event::End(TagEnd::CodeBlock));
                        let lines = inside.filter_map(|it| {
                            if let Event::Text(text) = it { Some(text.into_string()) } else { None }
                        });
                        event = Event::Html(
                            self.sample(kind, &escaped(number), &String::from_iter(lines)).into(),
                        );
                    }
                }
                _ => {}
            }
            events.push(event);
        }
        let mut body = String::new();
        html::push_html(&mut body, events.into_iter());
        Ok(body)
    }

    fn embedded(&self, address: &str) -> Result<String> {
        let (path, kind) = self.image(address)?;
        Ok(format!(
            "data:image/{kind};base64,{}",
            base64::prelude::BASE64_STANDARD.encode(files::read_raw(Some(&path))?)
        ))
    }

    fn sample(&self, kind: &str, number: &str, text: &str) -> String {
        let wording = self.wording;
        if kind != "interaction" {
            let name = if kind == "input" { wording.input } else { wording.output };
            return format!(
                "<div class=\"{kind}\"><h3>{name} {number}</h3><pre>\n{}</pre></div>",
                sample_lines(text)
            );
        }
        let lines = Vec::from_iter(
            text.lines().map(|line| (line.starts_with('>'), line.get(2..).unwrap_or_default())),
        );
        let turns = lines.chunk_by(|a, b| a.0 == b.0).map(|turn| {
            let said = format!(
                "<pre>\n{}</pre>",
                sample_lines(&Vec::from_iter(turn.iter().map(|line| line.1)).join("\n"))
            );
            if turn[0].0 { format!("<tr><td><td>{said}") } else { format!("<tr><td>{said}<td>") }
        });
        let [read, written] = wording.sides;
        format!(
            "<table class=\"interaction\"><tr><th>{read}<th>{written}{}</table>\n",
            String::from_iter(turns)
        )
    }
}
