//! TeX as MathML that needs no font of its own.
//!
//! A browser stretches a bracket only with a math font, which many machines lack. So a bracket that has to
//! stretch is hidden, and its shape is drawn behind the row that holds it.

use anyhow::{Context, Result, anyhow};
use judge_base::{events, text};
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use regex_lite::{Captures, Regex};
use std::fmt::Write;

/// The converter lacks these commands, so it is given a like letter, and the sign is put back after.
const STAND_INS: [(&str, &str, &str); 2] =
    [(r"\textasciicircum{}", "ˆ", "^"), (r"\textasciitilde{}", "˜", "~")];
/// Commands that sites take and the converter lacks.
const MACROS: [(&str, &str); 13] = [
    ("thicksim", r"\sim"),
    ("textcolor", r"{\color{#1}#2}"),
    ("red", r"{\color{red}#1}"),
    ("mbox", r"\text{#1}"),
    ("hbox", r"\text{#1}"),
    ("bold", r"\mathbf{#1}"),
    ("Bbb", r"\mathbb{#1}"),
    ("boxed", r"\overline{\underline{\left|\,#1\,\right|}}"),
    ("dotsb", r"\cdots"),
    ("dotsc", r"\ldots"),
    ("mathllap", "#1"),
    ("mathrlap", "#1"),
    ("allowbreak", ""),
];
/// Patterns that the converter refuses, and what they come to.
const SPELLINGS: [(&str, &str); 10] = [
    (r"\\cr\b", r"\\"),
    ("&lt;", "<"),
    ("&gt;", ">"),
    (r"(^|[^\\])#", r"$1\#"),
    (r"\\(?:tiny|scriptsize|footnotesize|small|normalsize|[lL]arge|LARGE|[hH]uge)\b", ""),
    (r"(\\text\{[^{}$]*)\$([^$]+)\$", r"$1}$2\text{"),
    (r"(^|[^\\])\\[()]", "$1"),
    (r"(^|[^\\])\\([\[\]])", "$1$2"),
    (r"\\\\#", r"\#"),
    (r"^\s*&\s*$", r"\&"),
];
/// A formula that is refused is tried again without these, which only change its looks.
const DECORATION: &str = r"\\(?:color|textcolor|colorbox)\s*\{[^{}]*\}|\\(?:red|blue|green|underline|limits|qquad|quad)\b|\\kern\s*\{?-?[\d.]+[a-z]{2}\}?";
/// Up to the brace that opens the meaning.
const DEFINITION: &str = r"\\(?:g?def|(?:re)?newcommand)\s*\{?\\([a-zA-Z]+)\}?(?:#\d|\[\d\])*\s*\{";

/// Each opening bracket, its closing one, and the opening one's outline in a square of ten.
const BRACKETS: [(char, char, &str); 8] = [
    ('(', ')', "M8 0Q-2 5 8 10"),
    ('[', ']', "M9 .1H3V9.9H9"),
    ('{', '}', "M10 0Q5 0 5 1V4Q5 5 1 5Q5 5 5 6V9Q5 10 10 10"),
    ('⌊', '⌋', "M3 0V9.9H9"),
    ('⌈', '⌉', "M9 .1H3V10"),
    ('⟨', '⟩', "M8 0L2 5L8 10"),
    ('|', '|', "M5 0V10"),
    ('‖', '‖', "M3 0V10M7 0V10"),
];
const BRACE: usize = 2;
/// The style draws lines and square roots too.
const REDRAWN: [(&str, &str); 3] = [
    ("<mo stretchy=\"true\">\u{332}</mo>", "<mspace class=\"line\"></mspace>"),
    ("<msqrt>", "<mrow class=\"root\"><mrow>"),
    ("</msqrt>", "</mrow></mrow>"),
];

pub struct Converter {
    converter: LatexToMathML,
    /// With those that the statement has defined so far.
    macros: Vec<(String, String)>,
    definition: Regex,
    spellings: Vec<(Regex, &'static str)>,
    decoration: Regex,
    verbatim: Regex,
    bracket: Regex,
}

fn picture(outline: &str, transform: &str) -> String {
    let path = format!(
        "d='{outline}' transform='{transform}' fill='none' stroke='black' vector-effect='non-scaling-stroke'"
    );
    format!(
        "url(\"data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 10 10' preserveAspectRatio='none'%3E%3Cpath {path}/%3E%3C/svg%3E\")"
    )
}

/// The rules that draw the brackets which `body` has.
pub fn style(body: &str) -> Result<String> {
    let mut shapes = vec![
        ("over".to_string(), "", "over", picture(BRACKETS[BRACE].2, "rotate(90 5 5)")),
        ("under".to_string(), "", "under", picture(BRACKETS[BRACE].2, "rotate(-90 5 5)")),
    ];
    for (number, (.., outline)) in BRACKETS.into_iter().enumerate() {
        shapes.push((format!("open{number}"), ":first-child", "open", picture(outline, "")));
        shapes.push((
            format!("close{number}"),
            ":last-child",
            "close",
            picture(outline, "matrix(-1 0 0 1 10 0)"),
        ));
    }
    let mut style = String::new();
    for (class, place, variable, picture) in shapes
        .into_iter()
        .filter(|it| body.contains(&format!(" {}", it.0)) && body.contains("drawn"))
    {
        writeln!(style, "math :has(> .{class}{place}) {{ --{variable}: {picture}; }}")?;
        writeln!(style, ".{class}{place} {{ color: transparent; }}")?;
    }
    Ok(style)
}

fn classes(sign: char) -> String {
    let numbered = BRACKETS.into_iter().enumerate().flat_map(|(number, (open, close, _))| {
        [
            (open == sign).then(|| format!(" open{number}")),
            (close == sign).then(|| format!(" close{number}")),
        ]
    });
    match sign {
        '⏞' => " over".to_string(),
        '⏟' => " under".to_string(),
        _ => numbered.flatten().collect(),
    }
}

/// As `\texttt` takes it.
fn verbatim(text: &str) -> String {
    let spelt = |letter: char| match letter {
        '\\' => r"\textbackslash{}".to_string(),
        '^' | '~' => STAND_INS[usize::from(letter == '~')].1.to_string(),
        '{' | '}' | '$' | '%' | '&' | '#' | '_' => format!(r"\{letter}"),
        _ => letter.to_string(),
    };
    format!(r"\texttt{{{}}}", String::from_iter(text.chars().map(spelt)))
}

fn library(macros: &[(String, String)]) -> Result<LatexToMathML> {
    let config = MathCoreConfig {
        macros: macros.to_vec(),
        allow_unreliable_rendering: true,
        ..MathCoreConfig::default()
    };
    LatexToMathML::new(config).map_err(|it| anyhow!("in a definition: {}", it.0.error_message()))
}

impl Converter {
    pub fn new() -> Result<Converter> {
        let macros =
            Vec::from(MACROS.map(|(name, meaning)| (name.to_string(), meaning.to_string())));
        let spellings = SPELLINGS.map(|(pattern, meaning)| Ok((Regex::new(pattern)?, meaning)));
        let fences =
            ["!", r"\|", r"\+", "/", "#", "\"", "@", "="].map(|it| format!("{it}[^{it}]*{it}"));
        Ok(Converter {
            converter: library(&macros)?,
            macros,
            definition: Regex::new(DEFINITION)?,
            decoration: Regex::new(DECORATION)?,
            spellings: spellings.into_iter().collect::<Result<_>>()?,
            verbatim: Regex::new(&format!(r"\\verb(?:{})", fences.join("|")))?,
            bracket: Regex::new(
                r#"<mo((?: [a-z]space="[^"]*"| stretchy="true")*)>([()\[\]{}⌊⌋⌈⌉⟨⟩|‖⏞⏟])</mo>"#,
            )?,
        })
    }

    /// Takes in a formula's definitions, which hold for the later formulas too.
    fn without_definitions(&mut self, mut tex: String) -> Result<String> {
        while let Some(found) = self.definition.captures(&tex) {
            let (head, mut depth) = (found.get(0).map_or(0..0, |it| it.range()), 1);
            let closes = |letter| {
                depth += i32::from(letter == '{') - i32::from(letter == '}');
                depth == 0
            };
            let end =
                head.end + tex[head.end..].find(closes).context("a definition is never closed")?;
            self.macros.retain(|(name, _)| *name != found[1]);
            self.macros.push((found[1].to_string(), tex[head.end..end].to_string()));
            self.converter = library(&self.macros)?;
            tex.replace_range(head.start..=end, "");
        }
        Ok(tex)
    }

    pub fn mathml(&mut self, tex: &str, display: MathDisplay) -> Result<String> {
        let plain = self
            .verbatim
            .replace_all(tex, |it: &Captures| verbatim(&it[0][r"\verb!".len()..it[0].len() - 1]));
        let plain = STAND_INS
            .iter()
            .fold(plain.into_owned(), |all, (command, stand_in, _)| all.replace(command, stand_in));
        let mut plain = self.without_definitions(plain)?;
        for (pattern, meaning) in &self.spellings {
            plain = pattern.replace_all(&plain, *meaning).into_owned();
        }
        let shown = text::excerpt(tex.trim().as_bytes(), 60);
        let converted =
            self.converter.convert_with_local_state(&plain, display).or_else(|error| {
                let bare = self
                    .converter
                    .convert_with_local_state(&self.decoration.replace_all(&plain, ""), display);
                let warn = |_: &_| {
                    events::warn(format!(
                        "the formula ${shown}$ loses its colours, underlines and spacing"
                    ))
                };
                bare.inspect(warn)
                    .map_err(|_| anyhow!("in the formula ${shown}$: {}", error.error_message()))
            })?;
        let mathml = STAND_INS
            .iter()
            .fold(converted.mathml, |all, (_, stand_in, sign)| all.replace(stand_in, sign));
        let drawn = |it: &Captures| {
            let classes = String::from_iter(it[2].chars().map(classes));
            format!(
                "<mo class=\"drawn{classes}\" stretchy=\"false\"{}>{}</mo>",
                it[1].replace(" stretchy=\"true\"", ""),
                &it[2]
            )
        };
        let mathml = self.bracket.replace_all(&mathml, drawn).into_owned();
        Ok(REDRAWN.iter().fold(mathml, |all, (own, drawn)| all.replace(own, drawn)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everyday_tex_keeps_its_content() {
        let mut converter = Converter::new().unwrap();
        for (tex, part) in [
            (r"{a \over b}", "<mfrac><mi>a</mi><mi>b</mi></mfrac>"),
            (r"\textrm{floor}", "floor"),
            (r"\verb!a_b{}\!", r"a_b{}\"),
            (r"\def\twice#1{#1+#1} \twice{7}", "<mn>7</mn><mo>+</mo><mn>7</mn>"),
            (r"\twice{8}", "<mn>8</mn><mo>+</mo><mn>8</mn>"),
            (r"\text{if $x_1$ is odd}", "<msub><mi>x</mi><mn>1</mn></msub>"),
            (r"\begin{cases} 1 \\[2pt] 2 \end{cases}", "class=\"drawn open2\""),
            (r"f(x)", "<mo stretchy=\"false\">(</mo>"),
        ] {
            let mathml = converter.mathml(tex, MathDisplay::Inline).unwrap();
            assert!(mathml.contains(part), "{tex} gives {mathml}");
        }
        assert!(converter.mathml(r"\nothing", MathDisplay::Inline).is_err());
    }
}
