//! Small changes to the tokens of an input. None knows the spec, which rejects those that break it.

use crate::stress::Hints;
use judge_base::dice::Dice;

/// What new values are taken from.
pub struct Material<'a> {
    pub hints: &'a Hints,
    /// Values that the solution compared on this input.
    pub operands: &'a [[Vec<u8>; 2]],
}

fn number(token: &[u8]) -> Option<i128> {
    str::from_utf8(token).ok()?.parse().ok().filter(|it: &i128| it.unsigned_abs() < 1 << 110)
}

impl Material<'_> {
    pub fn varied(&self, input: &[u8], dice: &mut Dice) -> Vec<u8> {
        let runs = input.chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace());
        let mut runs = Vec::from_iter(runs.map(Vec::from));
        let places =
            Vec::from_iter((0..runs.len()).filter(|&it| !runs[it][0].is_ascii_whitespace()));
        for _ in 0..[1, 1, 2, 4][dice.below(4)] {
            let Some((&place, &other)) = dice.pick(&places).zip(dice.pick(&places)) else { break };
            match (dice.below(8), dice.pick(self.operands)) {
                (0..3, Some(pair)) => meet(&mut runs, place, pair, dice),
                (3, _) => runs.swap(place, other),
                (4, _) => runs[place] = runs[other].clone(),
                // A word of digits has to keep its length, which a change of one letter does.
                _ => match number(&runs[place]).filter(|_| !dice.one_in(6)) {
                    Some(value) => runs[place] = self.near(value, dice).to_string().into(),
                    None => self.respell(&mut runs[place], input, dice),
                },
            }
        }
        runs.concat()
    }

    fn near(&self, value: i128, dice: &mut Dice) -> i128 {
        match (dice.below(6), dice.pick(&self.hints.constants)) {
            (0 | 1, Some(constant)) => constant + dice.between(-1, 1),
            (2, _) => [2 * value, value / 2, -value, 0, 1][dice.below(5)],
            (3, _) => value + dice.between(-12, 12),
            _ => value + [-1, 1][dice.below(2)],
        }
    }

    fn respell(&self, word: &mut Vec<u8>, input: &[u8], dice: &mut Dice) {
        let (place, letter) = (dice.below(word.len() + 1), input[dice.below(input.len())]);
        let rest = word.len() - place;
        let (gone, new) = match (dice.below(8), dice.pick(&self.hints.words)) {
            (6, _) if rest > 1 => return word.swap(place, place + 1),
            (7, _) if place > 0 && rest > 0 => {
                return *word = [&word[..place], &word[place..]][dice.below(2)].to_vec();
            }
            (0, Some(known)) => return word.clone_from(known),
            (1, Some(known)) => (known.len().min(rest), known.clone()),
            (2, _) => (0, vec![letter]),
            (3, _) => (rest.min(1), Vec::new()),
            _ => (rest.min(1), vec![letter]),
        };
        word.splice(place..place + gone, new);
    }
}

/// Tries to make two operands equal. Where neither is in the input, one may be a sum that has `place` in it.
fn meet(runs: &mut [Vec<u8>], place: usize, pair: &[Vec<u8>; 2], dice: &mut Dice) {
    let side = dice.below(2);
    let (own, wanted) = (&pair[side], &pair[1 - side]);
    let as_letter = |token: &[u8]| match token {
        [letter] if !letter.is_ascii_digit() => Some(*letter),
        _ => u8::try_from(number(token)?).ok().filter(u8::is_ascii_graphic),
    };
    let equal = Vec::from_iter((0..runs.len()).filter(|&it| runs[it] == *own));
    let letters = Vec::from_iter(
        (0..runs[place].len()).filter(|&it| Some(runs[place][it]) == as_letter(own)),
    );
    if let Some(&equal) = dice.pick(&equal) {
        let beside = number(wanted).filter(|_| dice.one_in(3)).map(|it| it + dice.between(-1, 1));
        runs[equal] = beside.map_or(wanted.clone(), |it| it.to_string().into());
    } else if let Some((&at, letter)) = dice.pick(&letters).zip(as_letter(wanted)) {
        runs[place][at] = letter;
    } else if let (Some(value), Some(own), Some(wanted)) =
        (number(&runs[place]), number(own), number(wanted))
    {
        runs[place] = (value + wanted - own).to_string().into();
    }
}
