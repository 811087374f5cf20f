//! What is mutated, and what is left alone.

use judge_base::dice::Dice;
use judge_mutate::{Syntax, lexer, mutants};

fn changes(text: &str, syntax: Syntax) -> Vec<String> {
    let mut changes =
        Vec::from_iter(mutants(text, syntax).iter().map(|it| format!("{} {}", it.line, it.change)));
    changes.sort();
    changes
}

#[test]
fn each_kind_of_slip_is_made_in_cpp() {
    let text = "long long a[200005];\nfor (int i = 0; i < n - 1; i++) {\nif (x && y) s = min(s, t) % MOD;\ng[i].clear();\n}";
    let expected = [
        "1 `100002` for `200005`",
        "1 `int` for `long long`",
        "2 `1` for `0`",
        "2 `<=` for `<`",
        "2 without `- 1`",
        "3 `(s)` for `min(s, t)`",
        "3 `0` for `x && y`",
        "3 `max` for `min`",
        "3 without `% MOD`",
        "3 without `&& y`",
        "4 without `g[i].clear()`",
    ];
    assert_eq!(changes(text, Syntax::C), expected);
}

#[test]
fn comments_strings_types_and_unused_code_are_left_alone() {
    let cases = [
        (
            Syntax::C,
            "#include <map>\n#define up(i) i < n + 1\nmap<int, vector<int>> m; // a < b \\\n c < d\n/* e < f */",
        ),
        (
            Syntax::C,
            "int idle(int a) { return a + 1; }\nchar c = '<'; auto s = R\"x(\" a < b )\" )x\"; int k = 1'0;",
        ),
        (
            Syntax::Java,
            "List<List<Integer>> a = new ArrayList<>(); String s = \"\"\"\n a < b \"\n\"\"\";",
        ),
        (
            Syntax::Python,
            "def idle(a):\n    return a + 1\ns = '''\na < b'\n''' # c < d\nt = \"\\\" e < f\"",
        ),
        (
            Syntax::Rust,
            "fn f<'a>(s: &'a str) -> Vec<u8> { /* /* a */ b < c */ r#\"\" d < e\"#; '<' }",
        ),
    ];
    for (syntax, text) in cases {
        assert_eq!(changes(text, syntax), [""; 0], "{text}");
    }
}

#[test]
fn a_mutant_differs_in_one_place() {
    let applied =
        |text: &str, syntax| Vec::from_iter(mutants(text, syntax).iter().map(|it| it.apply(text)));
    assert_eq!(applied("while a:\n    a.sort()\n", Syntax::Python), ["while a:\n    pass\n"]);
    assert_eq!(applied("for i in 2..=n {}", Syntax::Rust), ["for i in 2..n {}"]);
    assert_eq!(applied("long s;", Syntax::Java), ["int s;"]);
}

#[test]
fn any_text_is_lexed_whole_and_mutated_without_a_panic() {
    let pieces = Vec::from_iter("if ( ) [ ] { } < > \" ' \\ /* */ // # define def R\" r#\" 1 0 1e9 + = ; . é and range long \n".split(' '));
    let mut dice = Dice::new(1);
    for _ in 0..2000 {
        let text = String::from_iter(
            (0..dice.below(12)).flat_map(|_| [*dice.pick(&pieces).unwrap(), " "]),
        );
        for syntax in [Syntax::C, Syntax::Java, Syntax::Python, Syntax::Rust] {
            assert_eq!(
                String::from_iter(
                    lexer::tokens(&text, syntax).into_iter().map(|it| &text[it.span])
                ),
                text
            );
            assert!(mutants(&text, syntax).iter().all(|it| it.apply(&text) != text), "{text}");
        }
    }
}

#[test]
fn mutants_of_expressions_share_one_copy_with_the_same_lines() {
    let text = "long long a[200005];\nint main() {\nif (x < y) s = min(s, t);\n}\n";
    let all = mutants(text, Syntax::C);
    let switchable = all.iter().enumerate().filter(|(_, it)| it.switched_lines(text).is_some());
    let switchable = Vec::from_iter(switchable);
    assert!(switchable.iter().all(|(_, it)| it.line == 3));
    let copy = judge_mutate::switches::switched(text, &switchable);
    let (_, program) = copy.split_once("#line 1\n").unwrap();
    assert_eq!(program.lines().count(), text.lines().count());
    assert!(
        ["? (x <= y) : (", "? (max ( s , t )) : ("].iter().all(|it| program.contains(it)),
        "{program}"
    );
}

#[test]
fn the_bodies_of_branches_and_loops_are_blocks() {
    let cases = [
        (Syntax::C, "int main() {\nwhile (a) {\nif (b) c();\nelse if (d)\ne();\n}\n}"),
        (Syntax::Python, "f()\nwhile a:\n  if b: c()\n  elif d:\n    e()\n"),
        (Syntax::Rust, "fn main() {\nwhile a {\nif b { c() }\nelse if d\n{ e() }\n}\n}"),
    ];
    for (syntax, text) in cases {
        let (_, blocks) = judge_mutate::blocks::counted(text, syntax);
        let inner = Vec::from_iter(blocks.iter().skip(1).map(|it| it.lines.clone()));
        assert_eq!(inner, [3..=3, 5..=5], "{text}");
    }
}
