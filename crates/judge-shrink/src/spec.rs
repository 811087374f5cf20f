//! Shrinks an input that a spec describes. Besides cutting it, this draws smaller ones afresh, as
//! most bugs have many tiny failing inputs that no edit of this one leads to.

use crate::text;
use crate::{Reducer, size};
use judge_base::dice::Dice;
use judge_spec::{Sizes, Spec, Style};
use std::sync::Arc;

/// Larger inputs have too many rivals for chance to help.
const MOST_UNITS: usize = 200;
const BATCH: usize = 100;
/// In batches: for an input that may yet be cut, and for one that cannot.
const QUICK: usize = 1;
const THOROUGH: usize = 16;
/// A batch with fewer new inputs than this shows that the smaller ones are about used up.
const FEW_NEW: usize = 5;

/// `style` has what the search knew of values.
pub fn shrink(reducer: &mut Reducer, spec: &Arc<Spec>, style: &Style) -> Option<()> {
    let mut dice = Dice::new(0);
    while draw_smaller(reducer, spec, style, QUICK, &mut dice)? {}
    loop {
        text::shrink(reducer, Some(spec))?;
        reducer.renew_luck();
        if !draw_smaller(reducer, spec, style, THOROUGH, &mut dice)? {
            return Some(());
        }
    }
}

/// Returns whether it found one.
fn draw_smaller(
    reducer: &mut Reducer,
    spec: &Spec,
    style: &Style,
    batches: usize,
    dice: &mut Dice,
) -> Option<bool> {
    let units = size(reducer.best()).0;
    if units > MOST_UNITS && batches > QUICK {
        return Some(false);
    }
    for _ in 0..batches {
        let mut inputs = Vec::<Vec<u8>>::new();
        for _ in 0..8 * BATCH {
            reducer.proceed()?;
            let style = style.with_sizes(Sizes::About(1 + dice.below(units.min(24)) as u64));
            let is_new = |input: &Vec<u8>| {
                size(input).0 < units && !reducer.has_tried(input) && !inputs.contains(input)
            };
            // A style that cannot be met only costs its turn.
            inputs.extend(spec.draw(&style, dice.word()).ok().filter(is_new));
            if inputs.len() == BATCH {
                break;
            }
        }
        if reducer.first(inputs.len(), false, |index| Some((inputs[index].clone(), ())))?.is_some()
        {
            return Some(true);
        }
        if inputs.len() < FEW_NEW || !reducer.may_gamble() {
            break;
        }
    }
    Some(false)
}
