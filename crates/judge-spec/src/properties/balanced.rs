//! `balanced(s)`: each bracket of a word has its partner.

use super::{Check, Plan, PropertyKind};
use crate::draw::Values;
use judge_base::dice::Dice;

pub static PROPERTY: PropertyKind = PropertyKind {
    name: "balanced",
    english: "The brackets in {all} are balanced",
    chinese: "{all} 是合法的括号序列",
    check: Check::Word { flaw, length_step },
    plan: Plan { word: Some(draw), ..Plan::NONE },
    cpp: r#"
inline bool is_balanced(const std::string &word, const std::string &letters) {
    std::string pairs, open;
    for (const char *pair : {"()", "[]", "{}", "<>"}) {
        if (letters.find(pair[0]) != std::string::npos && letters.find(pair[1]) != std::string::npos) pairs += pair;
    }
    for (char letter : word) {
        const size_t place = pairs.find(letter);
        if (place == std::string::npos) continue;
        if (place % 2 == 0) open.push_back(pairs[place + 1]);
        else if (open.empty() || open.back() != letter) return false;
        else open.pop_back();
    }
    return open.empty();
}
"#,
};

/// The pairs of brackets that are whole among these letters.
pub fn brackets(letters: &[u8]) -> Vec<[u8; 2]> {
    [*b"()", *b"[]", *b"{}", *b"<>"]
        .into_iter()
        .filter(|pair| pair.iter().all(|it| letters.contains(it)))
        .collect()
}

fn flaw(word: &[u8], letters: &[u8]) -> Option<String> {
    let (pairs, mut open) = (brackets(letters), Vec::new());
    for (place, letter) in word.iter().enumerate() {
        open.extend(pairs.iter().find(|pair| pair[0] == *letter).map(|pair| pair[1]));
        if pairs.iter().any(|pair| pair[1] == *letter) && open.pop() != Some(*letter) {
            return Some(format!("the bracket at letter {} has no partner", place + 1));
        }
    }
    (!open.is_empty()).then(|| "a bracket stays open".to_string())
}

fn length_step(letters: &[u8]) -> Result<i128, [&'static str; 2]> {
    match brackets(letters).len() {
        0 => Err([
            "the word has no pair of brackets among its letters",
            "they are (), [], {} and <>",
        ]),
        pairs => Ok(if 2 * pairs == letters.len() { 2 } else { 1 }),
    }
}

fn draw(dice: &mut Dice, values: Values, letters: &[u8], length: usize) -> Vec<u8> {
    let pairs = brackets(letters);
    let others =
        Vec::from_iter(letters.iter().copied().filter(|it| !pairs.as_flattened().contains(it)));
    let mut unopened = if others.is_empty() { length / 2 } else { dice.below(length / 2 + 1) };
    let (mut plain, mut open, mut text) = (length - 2 * unopened, Vec::new(), Vec::new());
    while open.len() + unopened + plain > 0 {
        let (left, depth) = (2 * unopened + open.len(), open.len());
        let opens = match values {
            Values::Highest => true,
            Values::Lowest => depth == 0,
            // By these odds, every balanced word is as likely as another.
            _ => dice.below(2 * left * (depth + 1)) >= depth * (left + depth + 2),
        };
        if dice.below(left + plain) < plain {
            text.extend(dice.pick(&others));
            plain -= 1;
        } else if unopened > 0 && (opens || depth == 0) {
            let [opening, closing] = pairs[dice.below(pairs.len())];
            text.push(opening);
            open.push(closing);
            unopened -= 1;
        } else {
            text.extend(open.pop());
        }
    }
    text
}
