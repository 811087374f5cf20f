//! From Markdown and TeX to HTML, with each formula left as it was written.

use crate::phrases::regex;
use pulldown_cmark::{Options, Parser};
use regex_lite::Captures;

/// While the text around it is converted, a formula is its number between two of these.
const MARK: char = '\u{e000}';

/// What a statement in TeX has outside its formulas, and the same in Markdown.
const FROM_TEX: [(&str, &str); 14] = [
    (r"(?m)(^|[^\\])%.*\n?", "$1"),
    (r"(?m)^[ \t]+", ""),
    (r"\\(?:(?:sub)*section\*?|problemname|begin\{problem\})\{([^}]*)\}.*", "\n\n## $1\n\n"),
    (
        r"\\(?:begin\{(Input|Output)\}|(Input|Output)File|(Note|Example|Scoring|Constraint)s?\b)",
        "\n\n## $1$2$3\n\n",
    ),
    (r"\\exmp\{\s*([^}]*)\}\{\s*([^}]*)\}", "\n\n```input\n$1\n```\n\n```output\n$2\n```\n\n"),
    (r"``|''", "\""),
    (r"`(.)'", "\"$1\""),
    (r"\\(?:texttt|tt|t)\{([^}]*)\}|\{\\tt ([^}]*)\}|\\verb[|+!]([^|+!]*)[|+!]", "`$1$2$3`"),
    (r"\\(?:emph|text[a-z]{2}|it|bf)\{([^}]*)\}|\{\\(?:em|it|bf) ([^}]*)\}", "$1$2"),
    (r"\\item\b", "\n\n"),
    (r"\\(?:begin|end)\{[a-z*]+\}(?:\{[^}]*\})*|\\\\", "\n\n"),
    (r"\\([#%&_])", "$1"),
    (r"\\[lc]?dots\b", "…"),
    (r"~|\\[ ,]|\\noindent", " "),
];

fn from_tex(text: &str) -> String {
    let mut text = text.to_string();
    for (tex, markdown) in FROM_TEX {
        // By now the fences of samples stand in the text, which are no quotes.
        let tex = regex_lite::Regex::new(&tex.replace("``|", "```|``|")).expect("it is valid");
        let convert = |found: &Captures| {
            let mut converted = String::new();
            found.expand(if &found[0] == "```" { "```" } else { markdown }, &mut converted);
            converted
        };
        text = tex.replace_all(&text, convert).into_owned();
    }
    text
}

/// Some exports escape a formula's signs as Markdown does, or as HTML does, even twice.
fn as_html_text(formula: &str) -> String {
    let formula = formula.replace(r"\_", "_").replace("&amp;", "&");
    formula.replace('<', "&lt;").replace('\n', " ")
}

/// That of a file with this text, which is no whole page of HTML.
pub fn extension(text: &str) -> &'static str {
    let is_tex = regex!(r"\\(section\*?\{|InputFile|begin\{(Input|problem)\})").is_match(text);
    let is_markdown =
        regex!(r"(?m)^(#{1,6} +[\w\x{3000}-\x{9fff}]|```|~~~)|<(p|div|h\d|section|pre)\b[^<]*>")
            .is_match(text);
    if is_tex {
        "tex"
    } else if is_markdown {
        "md"
    } else {
        "txt"
    }
}

pub fn as_html(text: &str, is_tex: bool) -> String {
    let mut formulas = Vec::new();
    let hide = |found: &Captures| match found.iter().skip(1).flatten().next() {
        Some(formula) => {
            formulas.push(as_html_text(formula.as_str()));
            format!("{MARK}{}{MARK}", formulas.len() - 1)
        }
        None => found[0].to_string(),
    };
    let formula =
        regex!(r"`\$`|\\\$|\${2,3}([^$]+)\${2,3}|\$((?:[^$\n]|\n[^$\n])+)\$|\\\((.+?)\\\)");
    let text = formula.replace_all(text, hide);
    let markdown = if is_tex { from_tex(&text) } else { text.into_owned() };
    let mut html = String::new();
    let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    pulldown_cmark::html::push_html(&mut html, Parser::new_ext(&markdown, options));
    let show = |found: &Captures| {
        let formula = found[1].parse().ok().and_then(|number: usize| formulas.get(number));
        format!("<var>{}</var>", formula.map_or("", String::as_str))
    };
    regex!(&format!(r"{MARK}(\d+){MARK}")).replace_all(&html, show).into_owned()
}
