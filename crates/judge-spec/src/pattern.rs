//! A regular expression as a table of states, by which a word is checked, drawn and exported.

use judge_base::dice::Dice;
use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::util::{start, syntax};
use regex_automata::{Anchored, MatchKind, nfa::thompson};

const MOST_STATES: usize = 1000;
const MOST_TABLE_BYTES: usize = 1 << 20;
/// The lengths that a pattern allows have to start repeating by this one.
const MOST_ENDINGS: usize = 3000;
const TOO_LARGE: &str =
    "it has too many states; bound a long word by `len`, and not by a count in braces";

pub struct Pattern {
    /// Where each state goes on each letter that it takes. The first state is the start.
    pub steps: Vec<Vec<(u8, usize)>>,
    /// For 0, 1, 2 letters and so on: the states from which just that many can end a word.
    endings: Vec<Vec<bool>>,
    /// Past the last of those, they go on from this one.
    cycle_start: usize,
}

/// The letters that a pattern may stand for. A dot is no space unless the pattern has one.
pub fn letters_for(text: &str) -> Vec<u8> {
    (if text.contains(' ') { b' ' } else { b'!' }..=b'~').collect()
}

impl Pattern {
    /// Of the words that have only these `letters`. An error is the cause.
    pub fn new(text: &str, letters: &[u8]) -> Result<Pattern, String> {
        let bytes = syntax::Config::new().unicode(false).utf8(false);
        syntax::parse_with(text, &bytes).map_err(|error| {
            error.to_string().rsplit("error: ").next().unwrap_or_default().to_string()
        })?;
        let limit = Some(MOST_TABLE_BYTES);
        let whole_words =
            dense::Config::new().start_kind(StartKind::Anchored).match_kind(MatchKind::All);
        let automaton = dense::Builder::new()
            .configure(whole_words.dfa_size_limit(limit).determinize_size_limit(limit))
            .syntax(bytes)
            .thompson(thompson::Config::new().utf8(false).nfa_size_limit(limit))
            .build(text)
            .map_err(|_| TOO_LARGE)?;
        let first = automaton.start_state(&start::Config::new().anchored(Anchored::Yes));
        let mut states = vec![first.map_err(|error| error.to_string())?];
        let mut steps = Vec::new();
        while let Some(&state) = states.get(steps.len()) {
            let mut own = Vec::new();
            for &letter in letters {
                let next = automaton.next_state(state, letter);
                let number = states.iter().position(|&it| it == next).unwrap_or(states.len());
                states.extend((number == states.len()).then_some(next));
                own.push((letter, number));
            }
            if states.len() > MOST_STATES {
                return Err(TOO_LARGE.to_string());
            }
            steps.push(own);
        }
        let accepts = |&state| automaton.is_match_state(automaton.next_eoi_state(state));
        Pattern::with_endings(steps, states.iter().map(accepts).collect())
    }

    fn with_endings(
        mut steps: Vec<Vec<(u8, usize)>>,
        accepts: Vec<bool>,
    ) -> Result<Pattern, String> {
        let mut endings = vec![accepts];
        let cycle_start = loop {
            let last = &endings[endings.len() - 1];
            let next = Vec::from_iter(steps.iter().map(|own| own.iter().any(|&(_, to)| last[to])));
            match endings.iter().position(|it| *it == next) {
                Some(known) => break known,
                None if endings.len() == MOST_ENDINGS => return Err(TOO_LARGE.to_string()),
                None => endings.push(next),
            }
        };
        let is_alive =
            Vec::from_iter((0..steps.len()).map(|state| endings.iter().any(|it| it[state])));
        steps.iter_mut().for_each(|own| own.retain(|&(_, to)| is_alive[to]));
        match is_alive[0] {
            true => Ok(Pattern { steps, endings, cycle_start }),
            false => Err("no word of these letters matches it".to_string()),
        }
    }

    /// By state: whether just this many more letters can end a word.
    pub fn ending(&self, letters: usize) -> &[bool] {
        let period = self.endings.len() - self.cycle_start;
        let past_start = letters.checked_sub(self.cycle_start);
        &self.endings[past_start.map_or(letters, |past| self.cycle_start + past % period)]
    }

    /// In order.
    pub fn letters(&self) -> Vec<u8> {
        let all = self.steps.iter().flatten().map(|&(letter, _)| letter);
        std::collections::BTreeSet::from_iter(all).into_iter().collect()
    }

    /// The least length, and the greatest if there is one.
    pub fn lengths(&self) -> (usize, Option<usize>) {
        let mut all = (0..self.endings.len()).filter(|&it| self.endings[it][0]);
        let (least, last) = (all.clone().next(), all.next_back());
        (least.unwrap_or(0), last.filter(|&it| it < self.cycle_start))
    }

    /// Of the lengths from `least` to `most` that it allows, the nearest to `wish`.
    pub fn length_near(&self, wish: usize, least: usize, most: usize) -> Option<usize> {
        let near =
            (0..=self.endings.len()).flat_map(|step| [wish.saturating_sub(step), wish + step]);
        near.filter(|it| (least..=most).contains(it)).find(|&it| self.ending(it)[0])
    }

    pub fn matches(&self, word: &[u8]) -> bool {
        let step = |state: usize, letter: &u8| {
            let place = self.steps[state].binary_search_by_key(letter, |it| it.0).ok()?;
            Some(self.steps[state][place].1)
        };
        word.iter().try_fold(0, step).is_some_and(|state| self.ending(0)[state])
    }

    /// Changes the letters of a word that keep it from matching. `None` if none of its length does.
    pub fn mend(&self, word: &mut [u8], dice: &mut Dice) -> Option<()> {
        let mut state = 0;
        for (left, letter) in (0..word.len()).rev().zip(word) {
            let ending = self.ending(left);
            let mut open = self.steps[state].iter().filter(|&&(_, to)| ending[to]);
            let kept = open.clone().find(|it| it.0 == *letter);
            (*letter, state) = *kept.or_else(|| open.nth(dice.below(open.clone().count())))?;
        }
        self.ending(0)[state].then_some(())
    }
}
