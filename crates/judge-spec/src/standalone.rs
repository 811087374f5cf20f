//! A spec as a validator in C++, for judges that have never heard of specs. It walks the model just
//! as `read.rs` does, and a test holds the two together.

use crate::Spec;
use crate::error::Span;
use crate::expr::Expr;
use crate::model::*;
use crate::pattern::Pattern;
use crate::properties::{self, Check};
use crate::syntax::Op;

const READER: &str = include_str!("../standalone/reader.hpp");

/// A program that exits with 42 on a valid input, and else with 43, as ICPC packages want. Given
/// `--group NAME`, it reads by the spec of that name among `groups`, if there is one.
pub fn validator(whole: &Spec, groups: &[(&str, &Spec)]) -> String {
    let mut code = READER.to_string();
    code.extend(properties::ALL.iter().map(|it| it.cpp));
    let mut choice = String::new();
    for (number, (name, spec)) in groups.iter().enumerate() {
        code += &Writer(spec).class(&format!("Group{number}"));
        choice += &format!(
            "if (group == {}) Group{number}().read();\n    else ",
            string(name.as_bytes())
        );
    }
    code + &Writer(whole).class("Whole")
        + &format!(
            r#"
int main(int count, char **arguments) {{
    const std::string group = count > 2 && arguments[1] == std::string("--group") ? arguments[2] : "";
    read_all();
    {choice}Whole().read();
    token_line = line;
    need(at == text.size(), "the end of the input");
    return 42;
}}
"#
        )
}

fn string(bytes: &[u8]) -> String {
    let letter = |&byte: &u8| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", String::from_iter(bytes.iter().map(letter)))
}

fn number(value: i128) -> String {
    const BASE: i128 = 10i128.pow(18);
    match value / BASE {
        0 => format!("Number({value}LL)"),
        high => format!("({} * {BASE}LL + {}LL)", number(high), value % BASE),
    }
}

fn value(expr: &Expr) -> String {
    match expr {
        Expr::Number(constant) => number(*constant),
        Expr::Slot(slot) => format!("v[{slot}]"),
        Expr::Abs(inner) => format!("absolute({})", value(inner)),
        Expr::Binary(op, both) => {
            let function = match op {
                Op::Add => "add",
                Op::Subtract => "subtract",
                Op::Multiply => "multiply",
                Op::Divide => "divide",
                Op::Remainder => "modulo",
                Op::Power => "power",
                Op::Min | Op::Either => "least",
                Op::Gcd => "common_divisor",
                Op::Max => "greatest",
                Op::Matches => "matches",
            };
            format!("{function}({}, {})", value(&both[0]), value(&both[1]))
        }
    }
}

/// A last argument, with its comma.
fn last(parameter: &Option<Expr>) -> String {
    parameter.iter().map(|it| format!(", {}", value(it))).collect()
}

fn has_marks(scope: &Scope) -> String {
    let marks = scope.marks.iter().map(|(place, mark)| format!("{{{place}, {}}}", string(mark)));
    format!("has_marks({{{}}})", Vec::from_iter(marks).join(", "))
}

/// Each method gives statements, one to a string.
struct Writer<'a>(&'a Spec);

impl Writer<'_> {
    fn class(&self, name: &str) -> String {
        let model = &self.0.model;
        let words = model.words.iter().map(|word| format!("value_of({});", string(word)));
        let mut methods =
            vec![("read".to_string(), words.chain([format!("round{FILE}();")]).collect())];
        for (id, scope) in model.scopes.iter().enumerate() {
            methods.push((format!("round{id}"), self.round(scope)));
            if matches!(scope.kind, ScopeKind::Repeat | ScopeKind::Row) {
                methods.push((format!("list{id}"), self.list(id, scope)));
            }
        }
        let methods = methods.into_iter().map(|(name, body)| {
            format!("\n    void {name}() {{\n        {}\n    }}\n", body.join("\n        "))
        });
        let (slots, properties) = (model.slots.len() + 1, model.properties.len() + 1);
        format!(
            "\nstruct {name} {{\n    Number v[{slots}] = {{}};\n    Numbers kept[{slots}], rows[{properties}];\n{}}};\n",
            String::from_iter(methods)
        )
    }

    fn need(&self, condition: &str, rule: &Span) -> String {
        format!("need({condition}, {});", string(self.0.sources.quote(rule).as_bytes()))
    }

    /// What is due once a slot is known.
    fn checks(&self, slot: usize) -> Vec<String> {
        let model = &self.0.model;
        let rules = model.slots[slot]
            .checks
            .iter()
            .map(|&it| &model.rules[it])
            .filter(|rule| !rule.is_implied);
        let checks = rules.map(|rule| {
            let [left, right] = rule.sides.each_ref().map(value);
            let condition = match rule.test {
                Test::AtMost => format!("{left} <= {right}"),
                Test::Equals => format!("{left} == {right}"),
                Test::Differs => format!("{left} != {right}"),
                Test::Has(property) => format!("is_{}({left})", property.name),
                Test::IsChoice => {
                    String::from_iter(
                        rule.choices(model)
                            .iter()
                            .map(|&it| format!("{left} == {} || ", number(it))),
                    ) + "false"
                }
            };
            self.need(&condition, &rule.span)
        });
        model.slots[slot]
            .is_kept
            .then(|| format!("kept[{slot}].push_back(v[{slot}]);"))
            .into_iter()
            .chain(checks)
            .collect()
    }

    fn set(&self, slot: usize, value: &str) -> Vec<String> {
        [vec![format!("v[{slot}] = {value};")], self.checks(slot)].concat()
    }

    fn round(&self, scope: &Scope) -> Vec<String> {
        let (model, mut code) = (&self.0.model, Vec::new());
        for step in &scope.steps {
            match step {
                Step::Token(slot) => code.extend(self.token(*slot)),
                Step::Fixed(mark) => {
                    code.push(format!("need(next_token({0}, false) == {0}, {0});", string(mark)))
                }
                Step::List(list) => code.push(format!("list{list}();")),
                Step::Choice(branches) => {
                    code.extend(branches.iter().map(|&it| {
                        format!("if ({}) round{it}(); else", has_marks(&model.scopes[it]))
                    }));
                    code.push(
                        "token_line = line, need(false, \"a known kind of line\");".to_string(),
                    );
                }
                Step::EndLine => code.push("end_line();".to_string()),
            }
        }
        for &term in &scope.terms {
            let worked_out = match &model.slots[term].kind {
                SlotKind::Term(expr) => value(expr),
                SlotKind::Lookup(Lookup::Value { slot, place }) => {
                    format!("at_place(kept[{slot}], {})", value(place))
                }
                SlotKind::Lookup(Lookup::Letter { word, place }) => {
                    format!("at_place(spellings[{}], {})", value(word), value(place))
                }
                _ => continue,
            };
            code.extend(self.set(term, &worked_out));
        }
        for &(total, term) in &scope.adds {
            let Total { fold, slot, .. } = model.totals[total];
            let function = match fold {
                Fold::Sum => "add",
                Fold::Min => "least",
                Fold::Max => "greatest",
            };
            code.push(format!("v[{slot}] = {function}(v[{slot}], v[{term}]);"));
        }
        for (property, columns) in &scope.feeds {
            code.extend(
                columns.iter().map(|slot| format!("rows[{property}].push_back(v[{slot}]);")),
            );
        }
        code
    }

    fn list(&self, id: usize, scope: &Scope) -> Vec<String> {
        let (model, mut code) = (&self.0.model, Vec::new());
        let totals = || scope.totals.iter().map(|&it| &model.totals[it]);
        let goes_on = match &scope.count {
            Some(count) => {
                code.push(self.need(&format!("{} >= 0", value(count)), &scope.span));
                code.extend(self.set(scope.length, &value(count)));
                format!("rounds < v[{}]", scope.length)
            }
            None if scope.kind == ScopeKind::Row => "!is_at_row_end()".to_string(),
            None if scope.marks.is_empty() => "at < text.size()".to_string(),
            None => format!("at < text.size() && !{}", has_marks(scope)),
        };
        code.extend(
            totals().map(|total| format!("v[{}] = {};", total.slot, number(total.fold.start()))),
        );
        code.extend(
            scope
                .inner_slots
                .iter()
                .filter(|&&it| model.slots[it].is_kept)
                .map(|slot| format!("kept[{slot}].clear();")),
        );
        code.extend(scope.carries.iter().map(|carry| format!("v[{}] = 0;", carry.slot)));
        code.extend(["Number rounds = 0;".to_string(), format!("while ({goes_on}) {{")]);
        let twins = scope.twins.iter().map(|slot| format!("v[{slot}] = kept[{slot}][rounds];"));
        let carry_on = |Carry { slot, source, adds_up }: &Carry| match adds_up {
            true => format!("v[{slot}] = add(v[{slot}], v[{source}]);"),
            false => format!("v[{slot}] = v[{source}];"),
        };
        let body = twins
            .chain(self.set(scope.index, "++rounds"))
            .chain(scope.carries.iter().flat_map(|carry| self.checks(carry.slot)))
            .chain([format!("count_round(), round{id}();")])
            .chain(scope.carries.iter().map(carry_on));
        code.extend(body.map(|line| format!("    {line}")).chain(["}".to_string()]));
        for &id in &scope.properties {
            let Property { kind, columns, vertices, parameter, span, .. } = &model.properties[id];
            let size = vertices.as_ref().map_or("0".to_string(), value);
            code.push(self.need(
                &format!(
                    "is_{}(rows[{id}], {}, {size}{})",
                    kind.name,
                    columns[0].len(),
                    last(parameter)
                ),
                span,
            ));
            code.push(format!("rows[{id}].clear();"));
        }
        if scope.count.is_none() {
            code.extend(self.set(scope.length, "rounds"));
        }
        code.extend(totals().flat_map(|total| self.checks(total.slot)));
        code
    }

    /// `text` is the variable that holds the word.
    fn spelling(&self, word: &Word, text: &str) -> Vec<String> {
        let of_end = |LongEnd { limit, is_upper, is_strict, span }: &LongEnd| {
            let limit = match limit {
                Limit::Constant(digits) => string(digits),
                Limit::Slot(slot) => format!("spellings[v[{slot}]]"),
            };
            let sign =
                [if *is_upper { "<" } else { ">" }, if *is_strict { "" } else { "=" }].concat();
            self.need(&format!("compare_integers({text}, {limit}) {sign} 0"), span)
        };
        let of_pattern = |(pattern, span): &(Pattern, Span)| {
            let states = pattern.steps.iter().zip(pattern.ending(0)).map(|(steps, accepts)| {
                let steps = String::from_iter(
                    steps.iter().map(|(letter, to)| format!("{{{letter}, {to}}},")),
                );
                format!("{{{accepts}, {{{steps}}}}},")
            });
            let table = format!(
                "static const std::vector<State> states = {{{}}};",
                String::from_iter(states)
            );
            format!("{{ {table} {} }}", self.need(&format!("is_accepted({text}, states)"), span))
        };
        word.ends.iter().map(of_end).chain(word.patterns.iter().map(of_pattern)).collect()
    }

    fn token(&self, id: usize) -> Vec<String> {
        let (model, slot) = (&self.0.model, &self.0.model.slots[id]);
        let name = string(slot.name.as_bytes());
        let word = match &slot.kind {
            SlotKind::Word(word) => word,
            kind => {
                let fewest =
                    if let SlotKind::Number { decimals } = kind { *decimals.start() } else { 0 };
                return self.set(id, &format!("read_number({name}, {}, {fewest})", slot.scale));
            }
        };
        let (text, letters) = (format!("word{id}"), string(&word.letters));
        let mut code = vec![format!(
            "const std::string {text} = next_token({name}, {});",
            word.letters.contains(&b' ')
        )];
        if model.ranges[word.length].low > 0 {
            code.push(format!("need(!{text}.empty(), {name});"));
        }
        if slot.choices.is_none() {
            code.push(format!("need({text}.find_first_not_of({letters}) == std::string::npos, {name} \" of its own letters\");"));
        }
        code.extend(self.spelling(word, &text));
        code.push(format!("v[{}] = {text}.size();", word.length));
        code.extend(word.counts.iter().map(|(letter, count)| {
            format!("v[{count}] = std::count({text}.begin(), {text}.end(), char({letter}));")
        }));
        code.extend(
            [word.length]
                .into_iter()
                .chain(word.counts.iter().map(|it| it.1))
                .flat_map(|slot| self.checks(slot)),
        );
        for WordProperty { kind, parameter, span } in &word.properties {
            let of_ranks =
                format!("is_{}(ranks({text}, {letters}), 1, 0{})", kind.name, last(parameter));
            let condition = if let Check::Word { .. } = kind.check {
                format!("is_{}({text}, {letters})", kind.name)
            } else if kind.plan.has_every_value {
                format!("{text}.size() == {} && {of_ranks}", word.letters.len())
            } else {
                of_ranks
            };
            code.push(self.need(&condition, span));
        }
        code.extend(self.set(
            id,
            &if word.is_compared { format!("value_of({text})") } else { "0".to_string() },
        ));
        for (place, pick) in &word.picks {
            code.extend(self.set(*pick, &format!("at_place({text}, {})", value(place))));
        }
        code
    }
}
