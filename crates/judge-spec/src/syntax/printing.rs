//! From a tree to text that parses to the same tree. Each part is told its place in the text.

use super::{Claim, Decimal, Form, Formula, Item, Op, Relation, Span, Statement};
use crate::write_number;
use std::fmt;

/// How tightly a formula holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Sum,
    Product,
    Negation,
    Power,
    Atom,
}

#[derive(Default)]
struct Printer {
    text: String,
    /// A length in the layout has no spaces, so that it reads as one item.
    is_compact: bool,
}

/// An empty line parts the layout from the rules after it.
pub fn print(statements: &mut [(Statement, Span)]) -> String {
    let mut printer = Printer::default();
    let first_rule = statements.iter().position(|it| matches!(it.0, Statement::Rule(_)));
    for (place, statement) in statements.iter_mut().enumerate() {
        printer.text.extend((Some(place) == first_rule && place > 0).then_some('\n'));
        printer.statement(statement, "");
        printer.text += "\n";
    }
    printer.text
}

impl fmt::Display for Claim {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut printer = Printer::default();
        printer.claim(&mut self.clone());
        formatter.write_str(&printer.text)
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut printer = Printer::default();
        printer.formula(&mut self.clone(), Binding::Sum);
        formatter.write_str(&printer.text)
    }
}

fn fits_a_line(body: &[(Statement, Span)]) -> bool {
    match body {
        [(Statement::Repeat { body, .. }, _)] => fits_a_line(body),
        _ => body.len() == 1,
    }
}

fn quoted(word: &str) -> String {
    if word.contains('"') { format!("'{word}'") } else { format!("\"{word}\"") }
}

/// Sorted letters, as in `[a-z.#]`.
fn class(letters: &[u8]) -> String {
    let one = |letter: u8| {
        format!("{}{}", if b"]-\\".contains(&letter) { "\\" } else { "" }, char::from(letter))
    };
    let runs = letters
        .chunk_by(|a, b| a + 1 == *b && b.is_ascii_alphanumeric() && a.is_ascii_alphanumeric());
    let run = |run: &[u8]| match run {
        [first, _, _, .., last] => format!("{}-{}", one(*first), one(*last)),
        _ => run.iter().copied().map(one).collect(),
    };
    format!("[{}]", String::from_iter(runs.map(run)))
}

/// A long power of ten is shortened, as in `1e9`.
fn number(Decimal { units, decimals }: Decimal) -> String {
    let mut text = Vec::new();
    write_number(&mut text, units, decimals, 0);
    let text = String::from_utf8_lossy(&text).into_owned();
    match text.trim_end_matches('0') {
        head @ ("1" | "-1") if text.len() > head.len() + 4 => {
            format!("{head}e{}", text.len() - head.len())
        }
        _ => text,
    }
}

/// Its sign, and the least bindings of its two sides. The first of those is its own too.
fn spelling(op: Op) -> Result<(&'static str, [Binding; 2]), &'static str> {
    match op {
        Op::Add => Ok(("+", [Binding::Sum, Binding::Product])),
        Op::Subtract => Ok(("-", [Binding::Sum, Binding::Product])),
        Op::Multiply => Ok(("*", [Binding::Product, Binding::Power])),
        Op::Divide => Ok(("/", [Binding::Product, Binding::Power])),
        Op::Remainder => Ok(("%", [Binding::Product, Binding::Power])),
        Op::Power => Ok(("^", [Binding::Power, Binding::Atom])),
        Op::Min => Err("min"),
        Op::Max => Err("max"),
        Op::Matches => Err("count"),
        Op::Gcd => Err("gcd"),
        Op::Either => Err("min"),
    }
}

fn binding(form: &Form) -> Binding {
    match form {
        Form::Number(Decimal { units: ..0, .. }) => Binding::Negation,
        Form::Binary(Op::Subtract, left, _) if **left == Formula::whole(0) => Binding::Negation,
        Form::Binary(op, ..) => spelling(*op).map_or(Binding::Atom, |(_, [own, _])| own),
        Form::Number(_)
        | Form::Word(_)
        | Form::Name(_)
        | Form::Call(..)
        | Form::At(..)
        | Form::Bars(_) => Binding::Atom,
    }
}

impl Printer {
    fn parted<T>(&mut self, parts: &mut [T], between: &str, print: impl Fn(&mut Self, &mut T)) {
        for (place, part) in parts.iter_mut().enumerate() {
            self.text += if place > 0 { between } else { "" };
            print(self, part);
        }
    }

    fn statement(&mut self, (statement, span): &mut (Statement, Span), indent: &str) {
        let start = self.text.len();
        self.is_compact = !matches!(statement, Statement::Rule(_));
        match statement {
            Statement::Rule(claim) => self.claim(claim),
            Statement::Line(kinds) => {
                self.parted(kinds, " | ", |printer, items| printer.parted(items, " ", Self::item));
            }
            Statement::Repeat { count, round, body } => {
                self.text += "repeat ";
                if let Some(count) = count {
                    self.formula(count, Binding::Sum);
                    self.text += " ";
                }
                self.text.extend(round.iter().map(|round| format!("as {round} ")));
                let inner = format!("{indent}    ");
                let [before, after] = match fits_a_line(body) {
                    true => [" ", " "].map(String::from),
                    false => [format!("\n{inner}"), format!("\n{indent}")],
                };
                self.text.extend(["{", &before]);
                self.parted(body, &before, |printer, it| printer.statement(it, &inner));
                self.text.extend([&after, "}"]);
            }
        }
        *span = start..self.text.len();
    }

    fn item(&mut self, (item, span): &mut (Item, Span)) {
        let start = self.text.len();
        match item {
            Item::Fixed(token) if token.parse::<i64>().is_ok_and(|it| it.to_string() == *token) => {
                self.text += token;
            }
            Item::Fixed(token) => self.text += &quoted(token),
            Item::Name(name) => self.text += name,
            Item::List(name, length) => {
                self.text.extend([name, "["]);
                length.iter_mut().for_each(|length| self.formula(length, Binding::Sum));
                self.text += "]";
            }
        }
        *span = start..self.text.len();
    }

    fn claim(&mut self, claim: &mut Claim) {
        match claim {
            Claim::Chain(lists, relations) => {
                self.listed("", &mut lists[0], "");
                for (relation, list) in relations.iter().zip(&mut lists[1..]) {
                    let sign = match relation {
                        Relation::Below => " < ",
                        Relation::AtMost => " <= ",
                        Relation::Equals => " = ",
                        Relation::Differs => " != ",
                        Relation::AtLeast => " >= ",
                        Relation::Above => " > ",
                    };
                    self.listed(sign, list, "");
                }
            }
            Claim::OneOf(names, values) => {
                self.listed("", names, " in ");
                self.listed("{", values, "}");
            }
            Claim::Letters(names, letters) => {
                self.listed("", names, &format!(" in {}", class(letters)))
            }
            Claim::Matches(names, pattern) => {
                self.listed("", names, &format!(" matches {}", quoted(pattern)))
            }
            Claim::Property(name, arguments) => self.listed(&format!("{name}("), arguments, ")"),
            Claim::Either(all) => self.parted(all, " or ", Self::claim),
            Claim::AtPlaces(claim, places) => {
                self.claim(claim);
                self.text += " (";
                self.claim(places);
                self.text += ")";
            }
        }
    }

    fn listed(&mut self, before: &str, formulas: &mut [Formula], after: &str) {
        self.text += before;
        self.parted(formulas, ", ", |printer, it| printer.formula(it, Binding::Sum));
        self.text += after;
    }

    /// In brackets if it holds together less tightly than `least`.
    fn formula(&mut self, Formula { form, span }: &mut Formula, least: Binding) {
        let (start, own) = (self.text.len(), binding(form));
        self.text.extend((own < least).then_some('('));
        match form {
            Form::Number(value) => self.text += &number(*value),
            Form::Word(word) => self.text += &quoted(word),
            Form::Name(name) => self.text += name,
            Form::Call(name, arguments) => self.listed(&format!("{name}("), arguments, ")"),
            Form::At(name, places) => {
                self.text += name;
                places.chunks_mut(1).for_each(|place| self.listed("[", place, "]"));
            }
            Form::Bars(inner) => self.listed("|", std::slice::from_mut(inner), "|"),
            Form::Binary(_, zero, right) if own == Binding::Negation => {
                zero.span = self.text.len()..self.text.len() + 1;
                self.text += "-";
                self.formula(right, Binding::Power);
            }
            Form::Binary(op, left, right) => self.binary(*op, left, right),
        }
        self.text.extend((own < least).then_some(')'));
        *span = start..self.text.len();
    }

    fn binary(&mut self, op: Op, left: &mut Formula, right: &mut Formula) {
        let (sign, [of_left, of_right]) = match spelling(op) {
            Ok(spelling) => spelling,
            Err(function) => {
                self.listed(&format!("{function}("), std::slice::from_mut(left), ", ");
                return self.listed("", std::slice::from_mut(right), ")");
            }
        };
        let gap = if self.is_compact || op == Op::Power { "" } else { " " };
        self.formula(left, if op == Op::Power { Binding::Atom } else { of_left });
        self.text.extend([gap, sign, gap]);
        self.formula(right, of_right);
    }
}

#[cfg(test)]
mod tests {
    use super::super::parse;
    use super::*;

    #[test]
    fn a_printed_tree_is_the_one_that_was_parsed() {
        let text = r#"t
repeat t {
    n m "'" -1
    repeat n-1 as i { repeat 2*m { a[2^n] b[] } }
    repeat { 1 x | "ask" l r }
}

-1e9 <= a, b < (n + 1) * (m - (n - 2)) / 2 % 7
-(a + b) != (-2)^(n + 1) - 2^n * (-1.25)
|s| = min(n, 10000) (1 <= i <= n)
s in [\-.0-9abc]
s[x][y + 1] = "."
s matches "[A-Z] #+"
w in {"yes", '"'}
tree(n, u + 1, v + 1)
a = -1 or 1 <= a <= gcd(n, m) or b in {1, 2}
"#;
        let mut tree = parse(text).unwrap();
        let spans = format!("{tree:?}");
        assert_eq!(print(&mut tree), text);
        assert_eq!(format!("{tree:?}"), spans);
    }
}
