//! From a formula in TeX or in Unicode to the plain signs that specs have.

use crate::phrases::regex;
use regex_lite::Captures;

/// Each sign, and the commands and the letters that stand for it.
const SIGNS: [(&str, &str); 24] = [
    ("<=", "le leq leqq leqslant ≤ ≦ ⩽"),
    (">=", "ge geq geqq geqslant ≥ ≧ ⩾"),
    ("!=", "ne neq ≠"),
    ("<", "lt ＜"),
    (">", "gt ＞"),
    ("*", "times cdot ast × · ⋅ ∙ ∗"),
    ("-", "− – —"),
    ("…", "dots ldots cdots vdots ddots dotsc dotsb ⋯ ⋮ ︙"),
    ("|", "vert lvert rvert mid ∣"),
    ("∈", "in"),
    ("∉", "notin"),
    (" or ", "lor vee ∨"),
    ("≡", "equiv"),
    ("∤", "nmid"),
    ("\\{", "lbrace"),
    ("\\}", "rbrace"),
    ("(", "lfloor ⌊ （"),
    (")", "rfloor ⌋ ）"),
    (",", "， 、"),
    (";", "； land wedge"),
    ("⇒", "Rightarrow implies Longrightarrow"),
    ("~", "sim ∼"),
    ("\\sum", "Sigma ∑ Σ"),
    (
        "",
        "left right big Big bigl bigr displaystyle limits rm it bf small forall ∀ \u{200b} \u{2061} \u{2062}",
    ),
];
/// The commands that a spec has too.
const KEPT: [&str; 5] = ["frac", "dfrac", "sum", "bmod", "mod"];

fn sign(found: &Captures) -> String {
    let spelling = found[0].trim_start_matches('\\');
    match SIGNS.iter().find(|(_, all)| all.split(' ').any(|it| it == spelling)) {
        Some((sign, _)) => sign.to_string(),
        None if KEPT.contains(&spelling) => found[0].to_string(),
        None if ["quad", "qquad", "space"].contains(&spelling) => " ".to_string(),
        None if found[0].starts_with('\\') => format!(" {spelling}"),
        None => found[0].to_string(),
    }
}

/// Each subscript in one pair of braces, with no space and no braces inside.
fn with_plain_subscripts(text: &str) -> String {
    let (mut plain, mut letters) = (String::new(), text.chars());
    while let Some(letter) = letters.next() {
        plain.push(letter);
        if letter == '_' {
            plain.push('{');
            let mut depth = 0;
            for letter in letters.by_ref() {
                depth += i32::from(letter == '{') - i32::from(letter == '}');
                plain.extend(Some(letter).filter(|it| !"{} ".contains(*it)));
                if depth <= 0 {
                    break;
                }
            }
            plain.push('}');
        }
    }
    plain
}

pub fn plain(formula: &str) -> String {
    let rewrite = |text: String, (old, new): (&regex_lite::Regex, &str)| {
        old.replace_all(&text, new).into_owned()
    };
    let before = [
        (regex!(r" ?\\thinspace ?"), r"\,"),
        (
            regex!(
                r"(\d)(?:\\[,;! ] ?|\{,\}|[\u{2009}\u{202f}\u{a0} ])(\d{3})(?:(?:\\[,;! ] ?|\{,\}|[\u{2009}\u{202f}\u{a0} ])(\d{3}))?(?:\\, ?(\d{3}))?\b"
            ),
            "$1$2$3$4",
        ),
        (regex!(r"(\d),(\d00)(?:,(000))?(?:,(000))?\b"), "$1$2$3$4"),
        (regex!(r"^ ?(-?\d+) ?~ ?(\w)"), "$1…$2"),
        (regex!(r"\\[,;:! ]|\\hspace\{[^}]*\}|[~\u{2009}\u{202f}\u{a0}\u{3000}\n]"), " "),
        (regex!(r#"\\(?:texttt|mathtt) ?\{["'`]?([^{}]+?)["'`]?\}|\{\\tt ([^{}]+)\}"#), "\"$1$2\""),
        (
            regex!(
                r"\\(?:text[a-z]*|math[a-z]+|operatorname|bm|rm) ?\{([^{}]*)\}|\{\\(?:rm|it|bf) ([^{}]*)\}"
            ),
            "$1$2",
        ),
        (regex!(r"\\([#%&.])"), "$1"),
        (regex!(r"\\not ?="), "!="),
        (regex!(r"\\not ?\\in\b"), "∉"),
        (regex!(r"^(.+?)\\not ?\\equiv(.+?)\\pmod ?\{?([^{}]+)\}?$"), r"($1-($2)) \bmod ($3) != 0"),
        (regex!(r"^(.+?)\\equiv(.+?)\\pmod ?\{?([^{}]+)\}?$"), r"($1-($2)) \bmod ($3) = 0"),
        (regex!(r"\\verb!([^!]+)!"), "\"$1\""),
        (regex!(r"\.{3,}|\. \. \."), "…"),
        (regex!(r"\\(d?frac) ?(\w) ?(\w)"), "\\$1{$2}{$3}"),
        (regex!(r"\\(d?frac\{[^{}]*\}) ?(\w)"), "\\$1{$2}"),
        (regex!(r"\\(?:text)?color\{\w+\}(?:\{((?:[^{}]|\{[^{}]*\})*)\})?"), "$1"),
        (regex!(r"\\(min|max)(?:\\limits)?_\{[^}]*\}(?:\^\{?\w\}?)? ?(\w_\w)"), "$1($2)"),
    ];
    let text = before.into_iter().fold(formula.to_string(), rewrite);
    let text = regex!(r"\\[A-Za-z]+|[^\x00-\x7f]").replace_all(&text, sign).into_owned();
    let after = [
        (regex!(r"\s+"), " "),
        (regex!(r" ?([_^]) ?"), "$1"),
        (regex!(r"([A-Za-z])\[([^\]]+)\]\[([^\]]+)\]"), "${1}_{$2,$3}"),
        (regex!(r"\b([A-Za-z])\[([^\]]+)\]"), "${1}_{$2}"),
        (regex!(r"\{([A-Za-z]+)\}_"), "${1}_"),
        (regex!(r"\\\{([^,]+),([^,]+)\\\}( ?!=)"), "(min($1,$2),max($1,$2))$3"),
        (regex!(r"(!= ?)\\\{([^,]+),([^,]+)\\\}"), "$1(min($2,$3),max($2,$3))"),
        (regex!(r"\b(min|max) ?\\\{(.*?)\\\}"), "$1($2)"),
        (regex!(r"\b(min|max|gcd) \("), "$1("),
        (regex!(r"([A-Za-z])(?:'|\^\{'\})"), "${1}ʹ"),
    ];
    with_plain_subscripts(after.into_iter().fold(text, rewrite).trim())
}
