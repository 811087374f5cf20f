//! One statement in each form that it may come in, and what statements say of outputs.

use judge_base::dice::Dice;
use judge_read::{Comparison, Page};

const MARKDOWN: &str = r"# Boxes

Time limit: 3 s. Memory limit: 256 MB.

## Input

The first line has $n$ ($1 \le n \le 2 \cdot 10^5$). The second line has $a_1, \dots, a_n$ ($0 \le a_i < 2^{30}$).

## Output

Print the weight.

```input1
2
5 0
```

```output1
5
```
";

const HTML: &str = r#"<!doctype html><title>A site</title><nav>Input</nav><h2>Boxes</h2>
<p>Time Limit: 3 sec / Memory Limit: 256 MB</p><h3>Input</h3><p>The first line has <var>n</var>
(<span class="katex"><math><semantics><mrow><mn>1</mn></mrow><annotation>1 \le n \le 2 \cdot 10^5</annotation></semantics></math><span class="katex-html">1≤n≤2⋅105</span></span>).
The second line has $$$a_1, \dots, a_n$$$ (<span class="tex-span">0 ≤ <i>a</i><sub><i>i</i></sub> &lt; 2<sup>30</sup></span>).</p>
<h3>Output</h3><p>Print the weight.</p><h3>Sample Input 1 <span class="btn">Copy</span></h3><pre>2<br>5&nbsp;0</pre>
<h3>Sample Output 1</h3><pre>5</pre>"#;

const TEX: &str = r"\problemname{Boxes}
Time limit: 3 s. Memory limit: 256 MB. % of the second draft
\section*{Input}
The first line has $n$ ($1 \le n \le 200\,000$).
The second line has $a_1, \ldots, a_n$ ($0 \le a_i < 2^{30}$).
\section*{Output}
Print the weight.
\exmp{2
5 0}{5}
";

const END: &str =
    "\n\nOutput\nPrint the weight.\n\nExample\ninput\nCopy\n2\n5 0\noutput\nCopy\n5\n";
const START: &str =
    "Boxes\ntime limit per test3 seconds\nmemory limit per test256 megabytes\nInput\n";

/// As a selection gives them.
const FROM_MATHJAX: &str =
    "The first line has n\n (1≤n≤2⋅105\n). The second line has a1,…,an\n (0≤ai<230\n).";
const FROM_KATEX: &str = "The first line has \n𝑛\nn (\n1\n≤\n𝑛\n≤\n2\n⋅\n10\n5\n1≤n≤2⋅10 \n5\n ). The second line has \n\
    𝑎\n1\n,\n…\n,\n𝑎\n𝑛\na \n1\n\u{200b}\n ,…,a \nn\n\u{200b}\n  (\n0\n≤\n𝑎\n𝑖\n<\n2\n30\n0≤a \ni\n\u{200b}\n <2 \n30\n ).";

fn forms() -> [String; 5] {
    let copied = |text| format!("{START}{text}{END}");
    [MARKDOWN.into(), HTML.into(), TEX.into(), copied(FROM_MATHJAX), copied(FROM_KATEX)]
}

#[test]
fn every_form_gives_the_same() {
    for (text, extension) in forms().iter().zip(["md", "html", "tex", "txt", "txt"]) {
        let page = Page::parse(text).unwrap();
        assert_eq!((page.title.as_deref(), page.extension), (Some("Boxes"), extension));
        assert_eq!((page.seconds, page.memory_mib), (Some(3.0), Some(256)), "{text}");
        let samples = Vec::from_iter(page.samples.iter().map(|it| (&*it.input, &*it.output)));
        assert_eq!(samples, [("2\n5 0\n", "5\n")], "{text}");
        let reading = page.read(&["2\n5 0\n"], None).unwrap();
        let ends = reading.spec.limits().into_iter().map(|(name, it)| (name, it.low, it.high));
        let wanted = [("a".to_string(), 0, (1 << 30) - 1), ("n".to_string(), 1, 200_000)];
        assert_eq!(Vec::from_iter(ends), wanted, "{text}");
        assert!(reading.unread.is_empty(), "{}", reading.text());
    }
}

#[test]
fn a_damaged_page_never_panics() {
    let mut dice = Dice::new(1);
    for text in forms().iter().cycle().take(150) {
        let mut letters = Vec::from_iter(text.chars());
        for _ in 0..6 {
            let (place, other) = (dice.below(letters.len()), dice.below(letters.len()));
            let stray = ['‹', '⟧', '«', '$', '{', '…', '行', letters[other]][dice.below(8)];
            if dice.one_in(2) { letters.insert(place, stray) } else { _ = letters.remove(place) }
        }
        let page = Page::parse(&String::from_iter(letters)).unwrap();
        if let Ok(reading) = page.read(&["2\n5 0\n"], None) {
            assert!(reading.spec.admits(b"2\n5 0\n"), "{}", reading.text());
        }
    }
}

#[test]
fn a_deep_or_endless_page_is_refused() {
    let cause = |text: String| Page::parse(&text).err().unwrap().to_string();
    assert!(cause(format!("<html>{}", "<div>".repeat(100_000))).contains("nested"));
    assert!(cause(format!("## Input\n{}", "a word ".repeat(200_000))).contains("too long"));
}

#[test]
fn the_output_section_says_how_to_compare() {
    let of = |text| {
        Page::parse(&format!("## Input\n\nNone.\n\n## Output\n\n{text}")).unwrap().comparison()
    };
    assert_eq!(of("The absolute or relative error may be up to $10^{-6}$.").tolerance, Some(1e-6));
    assert_eq!(of("绝对误差不超过 $0.001$ 即可。").tolerance, Some(0.001));
    let any_case = Comparison { ignores_case: true, ..Comparison::default() };
    assert_eq!(of("Print YES or NO. You may print each letter in any case."), any_case);
    assert!(of("If there are several ways, print any of them.").any_answer.is_some());
    assert!(of("答えが複数ある場合、どれを出力しても正解となる。").any_answer.is_some());
    assert_eq!(of("Print the sum. Do not print any extra spaces."), Comparison::default());
}
