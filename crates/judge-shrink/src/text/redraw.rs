//! The way out of a dead end: the bug may need less, but other values in it. So this walks at
//! random among the valid inputs that are one step smaller.

use super::Search;
use super::document::{Document, Place, Token};
use crate::reducer::digest;
use crate::{Dice, size};
use std::collections::{BTreeSet, HashSet};

/// Larger inputs have too many neighbours for chance to help.
const MOST_UNITS: usize = 120;
const BATCHES: usize = 16;
const BATCH: usize = 100;

/// What the first input showed to be allowed.
pub struct Stock {
    /// The lowest and the highest.
    extremes: Vec<i64>,
    letters: Vec<u8>,
}

/// A valid input, and the tokens in it that count nothing.
struct Base {
    document: Document,
    free: Vec<(Place, bool)>,
}

impl Stock {
    pub fn of(document: &Document) -> Stock {
        let numbers = || document.numbers(document.all()).map(|(_, number)| number);
        let words =
            document.places(document.all()).filter(|&place| document[place].number().is_none());
        let letters: BTreeSet<u8> =
            words.flat_map(|place| document[place].text().into_owned()).collect();
        Stock {
            extremes: numbers().min().into_iter().chain(numbers().max()).collect(),
            letters: Vec::from_iter(letters),
        }
    }
}

impl Search<'_, '_> {
    /// Returns whether it found a smaller input.
    pub(super) fn drop_and_redraw(&mut self, stock: &Stock) -> Option<bool> {
        if size(self.reducer.best()).0 > MOST_UNITS {
            return Some(false);
        }
        let cuts = Vec::from_iter(self.sources().into_iter().flat_map(|source| self.cuts(source)));
        let best = &self.best;
        let smaller = cuts.iter().flat_map(|cut| {
            Vec::from_iter(
                (0..cut.len.min(MOST_UNITS)).filter_map(|it| (cut.without)(best, it..it + 1)),
            )
        });
        let (mut seen, mut bases) = (HashSet::new(), Vec::new());
        let mut tried = Vec::from_iter(
            smaller.filter(|it| self.reducer.knows_valid(&it.render())).map(|it| self.base(it)),
        );
        let seed = digest(self.reducer.best()) as u32 as usize;
        for batch in 0..BATCHES {
            if batch > 0 && !self.reducer.may_gamble() {
                break;
            }
            let is_new = |base: &Base| {
                let text = base.document.render();
                self.reducer.knows_valid(&text) && !base.free.is_empty() && seen.insert(text)
            };
            bases.extend(tried.into_iter().filter(is_new));
            let mut dice = Dice::new((seed + batch) as u64);
            tried = Vec::from_iter(
                (0..BATCH).filter_map(|_| Some(dice.pick(&bases)?.mutated(stock, &mut dice))),
            );
            if self.first(tried.len(), |_, index| Some(tried[index].document.clone()))?.is_some() {
                return Some(true);
            }
        }
        Some(false)
    }

    fn base(&self, document: Document) -> Base {
        let columns = self.columns(&document).into_iter().filter(|column| !column.is_size);
        let mut free = Vec::from_iter(columns.flat_map(|column| {
            Vec::from_iter(column.places.iter().map(|&it| (it, column.is_word)))
        }));
        free.sort_unstable();
        Base { document, free }
    }
}

impl Base {
    fn mutated(&self, stock: &Stock, dice: &mut Dice) -> Base {
        let mut document = self.document.clone();
        for _ in 0..[1, 1, 2, 3, 5][dice.below(5)] {
            self.mutate(&mut document, stock, dice);
        }
        Base { document, free: self.free.clone() }
    }

    fn mutate(&self, document: &mut Document, stock: &Stock, dice: &mut Dice) -> Option<()> {
        let &(place, is_text) = dice.pick(&self.free)?;
        let free = |wanted: &dyn Fn(Place) -> bool| {
            Vec::from_iter(self.free.iter().map(|it| it.0).filter(|&it| wanted(it)))
        };
        let width = |line: usize| document.lines[line].len();
        let (row, column) = (
            free(&|it| it.0 == place.0),
            free(&|it| it.1 == place.1 && width(it.0) == width(place.0)),
        );
        let group = if dice.below(2) == 0 { row } else { column };
        let other = *dice.pick(&group)?;
        if is_text && dice.below(5) > 0 {
            let mut text = document[place].text().into_owned();
            let known = if stock.letters.is_empty() { b"01" } else { &stock.letters[..] };
            let letters = [text.clone(), document[other].text().into_owned(), known.to_vec()];
            for _ in 0..[1, 1, text.len()][dice.below(3)] {
                let (at, source) = (dice.below(text.len()), &letters[dice.below(3)]);
                text[at] = *dice.pick(source)?;
            }
            document[place] = Token::parse(&text);
            return Some(());
        }
        let (own, others) = (document[place].clone(), document[other].clone());
        let small = document
            .numbers(0..1)
            .map(|(_, count)| count)
            .filter(|&it| it < 20)
            .max()
            .unwrap_or(0)
            .max(2) as usize;
        let signed = stock.extremes.first().is_some_and(|&lowest| lowest < 0);
        match dice.below(12) {
            0 | 1 => (document[place], document[other]) = (others, own),
            2 => document[place] = others,
            3 => {
                // Two ids trade names.
                for &(place, _) in &self.free {
                    let traded = [(&own, &others), (&others, &own)]
                        .into_iter()
                        .find(|(old, _)| **old == document[place]);
                    traded.into_iter().for_each(|(_, new)| document[place] = new.clone());
                }
            }
            4 if width(place.0) == width(other.0) => document.lines.swap(place.0, other.0),
            5 => {
                let extreme = Token::Number(*dice.pick(&stock.extremes)?);
                let all = dice.below(2) == 0;
                group
                    .iter()
                    .filter(|&&it| all || it == place)
                    .for_each(|&it| document[it] = extreme.clone());
            }
            6 => group
                .iter()
                .for_each(|&it| document[it] = Token::Number(1 + dice.below(small) as i64)),
            7 => {
                document[place] = Token::Number(own.number()?.checked_add([-1, 1][dice.below(2)])?)
            }
            8 => document[place] = Token::Number(own.number()?.checked_add(others.number()?)?),
            9 if signed => document[place] = Token::Number(own.number()?.checked_neg()?),
            _ => {
                document[place] = Token::Number(
                    dice.below(small + 1) as i64 + i64::from(dice.below(4) > 0) - i64::from(signed),
                )
            }
        }
        Some(())
    }
}
