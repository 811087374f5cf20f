//! A spec's rules as a statement gives them: formulas in TeX, and properties for a language to word.

use crate::model::{Model, ScopeKind};
use crate::syntax::{Claim, Decimal, Form, Formula, Op, Relation, Statement};
use crate::{Spec, write_number};

/// Every string but a property's name, a class of letters and a pattern is TeX.
#[derive(Debug, PartialEq)]
pub enum Sentence {
    Formula(String),
    /// The words, and their letters with ranges joined, as in `a-z`.
    Letters(String, String),
    /// The words, and their regular expression.
    Pattern(String, String),
    Property(String, Vec<String>),
}

/// How tightly a formula holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Sum,
    Product,
    Power,
    Atom,
}

impl Spec {
    /// Those of these `rules`, which have to suit it; or else its own.
    pub fn sentences(&self, rules: Option<&str>) -> Vec<Sentence> {
        let statements = crate::syntax::parse(&format!("{}\n", rules.unwrap_or(self.text())));
        let statements = statements.unwrap_or_default();
        Statement::claims(&statements).iter().map(|it| sentence(&self.model, it.0)).collect()
    }
}

fn sentence(model: &Model, claim: &Claim) -> Sentence {
    let list = |formulas: &[Formula]| listed(model, formulas);
    match claim {
        Claim::Chain(lists, relations) => {
            let links = relations.iter().zip(&lists[1..]).map(|(relation, formulas)| {
                let sign = match relation {
                    Relation::Below => "<",
                    Relation::AtMost => r"\le",
                    Relation::Equals => "=",
                    Relation::Differs => r"\ne",
                    Relation::AtLeast => r"\ge",
                    Relation::Above => ">",
                };
                format!(" {sign} {}", list(formulas))
            });
            Sentence::Formula(list(&lists[0]) + &String::from_iter(links))
        }
        Claim::OneOf(names, values) => {
            Sentence::Formula(format!(r"{} \in \{{{}\}}", list(names), list(values)))
        }
        Claim::Letters(names, letters) => {
            let runs = letters.chunk_by(|a, b| {
                a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric() && a + 1 == *b
            });
            let class = runs.flat_map(|run| {
                if run.len() > 3 { vec![run[0], b'-', run[run.len() - 1]] } else { run.to_vec() }
            });
            Sentence::Letters(
                list(names),
                String::from_utf8_lossy(&Vec::from_iter(class)).into_owned(),
            )
        }
        Claim::Matches(names, pattern) => Sentence::Pattern(list(names), pattern.clone()),
        Claim::Either(all) => {
            let formula = |claim| match sentence(model, claim) {
                Sentence::Formula(tex) => Some(format!("({tex})")),
                _ => None,
            };
            Sentence::Formula(Vec::from_iter(all.iter().filter_map(formula)).join(r" \lor "))
        }
        Claim::AtPlaces(claim, _) => sentence(model, claim),
        Claim::Property(name, arguments) => {
            Sentence::Property(name.clone(), arguments.iter().map(|it| tex(model, it).0).collect())
        }
    }
}

fn listed(model: &Model, formulas: &[Formula]) -> String {
    Vec::from_iter(formulas.iter().map(|it| tex(model, it).0)).join(", ")
}

/// A name or a word, with nothing in it that TeX would take for a command.
pub fn tex_of_name(name: &str) -> String {
    match name.chars().count() {
        1 => name.to_string(),
        _ => format!(r"\mathit{{{}}}", escaped(name)),
    }
}

fn escaped(text: &str) -> String {
    let letter = |letter: char| match letter {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!(r"\{letter}"),
        '\\' => r"\textbackslash{}".to_string(),
        '^' => r"\textasciicircum{}".to_string(),
        '~' => r"\textasciitilde{}".to_string(),
        _ => letter.to_string(),
    };
    text.chars().map(letter).collect()
}

/// A round one is a power of ten, or a small multiple of one.
pub fn tex_of_number(number: i128) -> String {
    let plain = number.to_string();
    let head = plain.trim_end_matches('0');
    match (head, plain.len() - head.len()) {
        ("1" | "-1", zeros @ 4..) => format!("{head}0^{{{zeros}}}"),
        (_, zeros @ 5..) if head.trim_start_matches('-').len() == 1 => {
            format!(r"{head} \times 10^{{{zeros}}}")
        }
        _ => plain,
    }
}

fn is_in_row(model: &Model, name: &str) -> bool {
    model.slots.iter().any(|it| it.name == name && model.scopes[it.scope].kind == ScopeKind::Row)
}

fn is_word(model: &Model, name: &str) -> bool {
    (0..model.slots.len()).any(|it| model.slots[it].name == name && model.word(it).is_some())
}

fn tex(model: &Model, formula: &Formula) -> (String, Binding) {
    let within = |formula: &Formula, least: Binding| match tex(model, formula) {
        (text, binding) if binding < least => format!("({text})"),
        (text, _) => text,
    };
    let atom = |text: String| (text, Binding::Atom);
    match &formula.form {
        Form::Number(Decimal { units, decimals: 0 }) => {
            let text = tex_of_number(*units);
            let binding = if text.contains(' ') {
                Binding::Product
            } else if text.contains('^') {
                Binding::Power
            } else {
                Binding::Atom
            };
            (text, binding)
        }
        Form::Number(Decimal { units, decimals }) => {
            let mut text = Vec::new();
            write_number(&mut text, *units, *decimals, *decimals);
            atom(String::from_utf8_lossy(&text).into_owned())
        }
        Form::Word(word) => atom(format!(r"\texttt{{{}}}", escaped(word))),
        Form::Name(name) => {
            atom(tex_of_name(name) + if is_in_row(model, name) { "_i" } else { "" })
        }
        Form::At(name, places) => {
            atom(format!("{}_{{{}}}", tex_of_name(name), listed(model, places)))
        }
        Form::Bars(inner) => atom(format!("|{}|", tex(model, inner).0)),
        Form::Call(name, arguments) => match (name.as_str(), &arguments[..]) {
            ("sum", [inner]) => (format!(r"\sum {}", within(inner, Binding::Power)), Binding::Sum),
            // Around the name of a number, bars would be its absolute value.
            ("len", [Formula { form: Form::Name(name), .. }])
                if is_in_row(model, name) || is_word(model, name) =>
            {
                atom(format!("|{}|", tex_of_name(name)))
            }
            ("prev", [Formula { form: Form::Name(name), .. }]) if is_in_row(model, name) => {
                atom(tex_of_name(name) + "_{i-1}")
            }
            ("abs", [inner]) => atom(format!("|{}|", tex(model, inner).0)),
            ("index", [Formula { form: Form::Name(name), .. }]) if is_in_row(model, name) => {
                atom("i".to_string())
            }
            _ => atom(format!(r"\operatorname{{{name}}}({})", listed(model, arguments))),
        },
        Form::Binary(op, left, right) => {
            let joined = |sign: &str, [own, of_right]: [Binding; 2]| {
                (format!("{} {sign} {}", within(left, own), within(right, of_right)), own)
            };
            match op {
                Op::Subtract if matches!(left.form, Form::Number(Decimal { units: 0, .. })) => {
                    (format!("-{}", within(right, Binding::Product)), Binding::Sum)
                }
                Op::Add => joined("+", [Binding::Sum, Binding::Product]),
                Op::Subtract => joined("-", [Binding::Sum, Binding::Product]),
                Op::Remainder => {
                    let [left, right] = [left, right].map(|it| within(it, Binding::Power));
                    (format!(r"{left} \bmod {right}"), Binding::Sum)
                }
                Op::Divide => atom(format!(
                    r"\lfloor {} \rfloor",
                    joined("/", [Binding::Product, Binding::Power]).0
                )),
                Op::Power => (
                    format!("{}^{{{}}}", within(left, Binding::Atom), tex(model, right).0),
                    Binding::Power,
                ),
                // All but the first are only ever written as calls.
                Op::Multiply | Op::Min | Op::Max | Op::Matches | Op::Gcd | Op::Either => {
                    joined(r"\cdot", [Binding::Product, Binding::Power])
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_that_differ_read_differently() {
        let rules = [
            "sum(a % 2) = 0",
            "sum(a) % 2 = 0",
            "sum(a * k) = 0",
            "sum(a) * k = 0",
            "a % 2 * k = 0",
            "a % (2 * k) = 0",
            "len(x) <= 3",
            "abs(x) <= 3",
            "a <= index(a)",
            "a <= index(x)",
        ];
        let spec = "k; repeat k { x a[k] }; 1 <= k <= 3; 0 <= a, x <= 9";
        let spec = Spec::parse("", spec).unwrap();
        let said = rules.map(|rule| format!("{:?}", spec.sentences(Some(rule))));
        assert_eq!(std::collections::BTreeSet::from_iter(&said).len(), rules.len(), "{said:#?}");
    }

    #[test]
    fn rules_read_as_in_a_statement() {
        let text = "n k; a[n]; s\n1 <= k < n <= 2e5; -1e9 <= a <= 2^30 - 1; sum(a) != (n - 1) * k / 2\nlen(s) = n; s in [a-z01]; distinct(a)";
        let formula = |tex: &str| Sentence::Formula(tex.to_string());
        assert_eq!(
            Spec::parse("", text).unwrap().sentences(None),
            [
                formula(r"1 \le k < n \le 2 \times 10^{5}"),
                formula(r"-10^{9} \le a_i \le 2^{30} - 1"),
                formula(r"\sum a_i \ne \lfloor (n - 1) \cdot k / 2 \rfloor"),
                formula("|s| = n"),
                Sentence::Letters("s".into(), "01a-z".into()),
                Sentence::Property("distinct".into(), vec!["a_i".into()]),
            ]
        );
    }
}
