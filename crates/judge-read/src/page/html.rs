//! From HTML to blocks of text. A typeset formula gives way to the TeX that it was set from.

use super::Block;
use anyhow::{Result, ensure};
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

const DEEPEST: usize = 500;

/// They have no end tag, or need none.
const UNCLOSED: &str =
    "area base br col dd dt embed hr img input li link meta option p source track wbr";
const BREAKING: &str = "article blockquote center dd div dl dt hr li ol p section table ul";
const HIDDEN: &str = "button footer nav noscript script select style svg template textarea title";
/// What typesetters draw, and the buttons beside samples.
const HIDDEN_CLASSES: [&str; 6] = [
    "katex-html",
    "MathJax_Preview",
    "MJX_Assistive_MathML",
    "btn",
    "input-output-copier",
    "mjx-chtml",
];

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Plain,
    Hidden,
    Breaking,
    Heading,
    Lines,
    Formula,
    /// MathML that has its TeX beside it.
    Drawn,
    Source,
    Code,
    /// A part of a formula. Each of these comes before one of its children, or ends it.
    Joined(&'static [&'static str]),
    Row,
    Cell,
}

struct Open {
    name: String,
    role: Role,
    children: usize,
}

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    text: String,
    language: String,
    cells: Vec<String>,
    open: Vec<Open>,
    /// A page in two languages is read in English.
    has_english: bool,
}

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|it| it == name)
}

fn attribute(tag: &StartTag<()>, name: &str) -> String {
    let value = tag.attributes.get(name.as_bytes());
    value.map(|it| String::from_utf8_lossy(it).into_owned()).unwrap_or_default()
}

impl Reader {
    fn role(&self, name: &str, tag: &StartTag<()>) -> Role {
        let classes = attribute(tag, "class");
        let has = |class: &str| is_among(&classes, class);
        let is_drawn_by_mathjax = name != "mjx-container" && classes.starts_with("MathJax");
        match name {
            "script" if attribute(tag, "type").starts_with("math/tex") => Role::Formula,
            _ if is_among(HIDDEN, name) || HIDDEN_CLASSES.into_iter().any(has) => Role::Hidden,
            _ if is_drawn_by_mathjax || (self.has_english && has("lang-ja")) => Role::Hidden,
            "var" | "math" => Role::Formula,
            _ if has("tex-span") => Role::Formula,
            "semantics" => Role::Drawn,
            "annotation" => Role::Source,
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Role::Heading,
            "div" if has("title") || has("section-title") => Role::Heading,
            "pre" => Role::Lines,
            "code" | "tt" | "kbd" | "samp" => Role::Code,
            _ if has("tex-font-style-tt") => Role::Code,
            "sub" => Role::Joined(&["_{", "}"]),
            "sup" => Role::Joined(&["^{", "}"]),
            "msub" => Role::Joined(&["", "_{", "}"]),
            "msup" => Role::Joined(&["", "^{", "}"]),
            "msubsup" | "munderover" => Role::Joined(&["", "_{", "}^{", "}"]),
            "mfrac" => Role::Joined(&["\\frac{", "}{", "}"]),
            "tr" => Role::Row,
            "td" | "th" => Role::Cell,
            _ if is_among(BREAKING, name) => Role::Breaking,
            _ => Role::Plain,
        }
    }

    fn is_in(&self, role: Role) -> bool {
        self.open.iter().any(|it| it.role == role)
    }

    fn write(&mut self, text: &str) {
        if !self.is_in(Role::Hidden) && (!self.is_in(Role::Drawn) || self.is_in(Role::Source)) {
            self.text += text;
        }
    }

    fn take_text(&mut self) -> String {
        // Codeforces puts three dollars around a formula.
        std::mem::take(&mut self.text).replace("$$$", "$").replace("$$", "$")
    }

    fn end_paragraph(&mut self) {
        if self.is_in(Role::Lines) {
            self.write(if self.text.ends_with('\n') { "" } else { "\n" });
        } else if self.is_in(Role::Cell) || self.is_in(Role::Hidden) {
            self.write(" ");
        } else {
            let text = self.take_text();
            self.blocks
                .extend((!text.trim().is_empty()).then(|| Block::Paragraph(text.trim().into())));
        }
    }

    /// What stands at either end of a formula or of code.
    fn mark(&mut self, role: Role) {
        match role {
            _ if self.is_in(Role::Formula) => {}
            // The space keeps two formulas from meeting as a double dollar.
            Role::Formula => self.write(if self.text.ends_with('$') { " $" } else { "$" }),
            Role::Code if !self.is_in(Role::Lines) && !self.is_in(Role::Code) => self.write("`"),
            _ => {}
        }
    }

    fn start(&mut self, tag: &StartTag<()>) {
        let name = String::from_utf8_lossy(&tag.name).into_owned();
        let role = self.role(&name, tag);
        if let Some(Open { role: Role::Joined(parts @ [_, _, _, ..]), children, .. }) =
            self.open.last_mut()
        {
            let before = parts[..parts.len() - 1].get(*children);
            *children += 1;
            self.write(before.unwrap_or(&""));
        }
        match (role, name.as_str()) {
            (Role::Breaking | Role::Heading | Role::Lines | Role::Row, _) => self.end_paragraph(),
            (Role::Joined([before, _]), _) => self.write(before),
            (Role::Code, _) if self.is_in(Role::Lines) => {
                self.language = attribute(tag, "class").trim_start_matches("language-").into();
            }
            (_, "br") => self.write("\n"),
            (_, "img") if attribute(tag, "class").contains("tex-formula") => {
                self.write("[a formula in a picture]")
            }
            _ => self.mark(role),
        }
        if !tag.self_closing && !is_among(UNCLOSED, &name) {
            self.open.push(Open { name, role, children: 0 });
        }
    }

    fn end(&mut self, name: &str) {
        let Some(place) = self.open.iter().rposition(|it| it.name == name) else {
            return if is_among(BREAKING, name) {
                self.end_paragraph()
            };
        };
        while let Some(Open { role, .. }) = self.open.pop() {
            self.close(role);
            if self.open.len() == place {
                break;
            }
        }
    }

    fn close(&mut self, role: Role) {
        match role {
            _ if self.is_in(Role::Hidden) => {}
            Role::Breaking => self.end_paragraph(),
            Role::Heading => {
                let text = self.take_text();
                self.blocks
                    .extend((!text.trim().is_empty()).then(|| Block::Heading(text.trim().into())));
            }
            Role::Lines => {
                let (text, language) =
                    (std::mem::take(&mut self.text), std::mem::take(&mut self.language));
                self.blocks.push(Block::Lines(text, language));
            }
            Role::Cell => {
                let text = self.take_text();
                self.cells.push(text.trim().to_string());
            }
            Role::Row if self.cells.iter().all(String::is_empty) => self.cells.clear(),
            Role::Row => self.blocks.push(Block::Row(std::mem::take(&mut self.cells))),
            Role::Joined([.., after]) => self.write(after),
            _ => self.mark(role),
        }
    }
}

pub(super) fn blocks(html: &str) -> Result<Vec<Block>> {
    let mut reader =
        Reader { has_english: html.contains("class=\"lang-en\""), ..Reader::default() };
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        match token {
            Token::StartTag(tag) => reader.start(&tag),
            Token::EndTag(tag) => reader.end(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) => reader.write(&String::from_utf8_lossy(&text)),
            _ => {}
        }
        ensure!(reader.open.len() <= DEEPEST, "its tags are nested over {DEEPEST} deep");
    }
    reader.end_paragraph();
    Ok(reader.blocks)
}
