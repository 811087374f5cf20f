//! Draws an input, token by token, within what the rules leave of each slot's range.
//!
//! Whatever can be built is built: bounds flow through the rules, a sum is shared out, a graph is
//! grown. A round that still breaks a rule is drawn again, and then the round around it, for as long
//! as the *fuel* lasts. The result is read back before it is returned, so it is never invalid.

pub mod classics;
mod flat;
mod graphs;
mod lists;
mod plans;
mod reaching;
mod settle;
mod style;
mod values;
mod words;

pub use style::{Graph, Sizes, Style, Values};

use self::lists::Rows;
use self::style::{Habit, Order, PLAIN};
use crate::Spec;
use crate::error::{Mistake, Span, mistake};
use crate::model::*;
use crate::numbers::write_number;
use crate::range::Range;
use crate::read::Reader;
use foldhash::HashMap;
use judge_base::dice::Dice;

/// About half a second of work that is thrown away. A unit is about the work for one byte.
const FUEL: i64 = 30_000_000;
/// Recorded inputs depend on how fuel is counted, and it leaves out plans and narrowing. So once the
/// sizes are given up, those have this budget of their own, in the same units.
const MOST_EFFORT: u64 = 100_000_000;
const MOST_ATTEMPTS: usize = 400;
const MOST_BYTES: usize = 256 << 20;
const STUCK: &str = "no input was found that keeps this along with the other rules";

#[derive(Clone, Copy)]
enum Failure<'a> {
    /// On this rule.
    Stuck(&'a Span),
    /// In this list.
    TooLarge(&'a Span),
}

type Drawn<'a, T = ()> = Result<T, Failure<'a>>;

/// The scope that is in one of its rounds, and which way its values are settled.
#[derive(Clone, Copy)]
struct Round {
    scope: usize,
    is_careful: bool,
}

struct Drawer<'a> {
    model: &'a Model,
    style: &'a Style,
    sizes: Sizes,
    dice: Dice,
    fuel: i64,
    effort: std::cell::Cell<u64>,
    out: Vec<u8>,
    is_at_line_start: bool,
    /// A habit that led to a conflict would only do so again.
    is_retrying: bool,
    /// Whether the test that is being drawn is the last of its file.
    is_last_test: bool,
    /// A slot that is drawn has a single value.
    ranges: Vec<Range>,
    row_rules: Vec<Vec<(usize, bool)>>,
    habits: Vec<Habit>,
    /// For each kind of line, whether this input uses it.
    is_favoured: Vec<bool>,
    /// For each slot: values for its coming rounds, the last first; values to use again; and all its
    /// values, if a later list needs them.
    wishes: Vec<Vec<i128>>,
    memories: Vec<Vec<i128>>,
    kept: Vec<Vec<i128>>,
    recent: [i128; 4],
    /// Set in the [second way](reaching) to draw. That has values for each slot to lean to, and knows
    /// whether those are in order.
    tactic: Option<reaching::Tactic>,
    leanings: Vec<Vec<i128>>,
    is_ordered: Vec<bool>,
    /// For each total and each property, what the rounds so far come to.
    totals: Vec<i128>,
    rows: Vec<Rows>,
    /// The value of each word that is compared, and each value's word.
    words: HashMap<Vec<u8>, i128>,
    spellings: Vec<Vec<u8>>,
}

/// A search has other seeds to try, so it gives up on a small input sooner.
fn fuel_for(style: &Style) -> i64 {
    match style.sizes {
        Sizes::About(tokens) if style.habit.is_none() => {
            FUEL.min(500_000 + 1000 * tokens.min(1 << 20) as i64)
        }
        _ => FUEL,
    }
}

/// An input, and the rule for which it is smaller than its style asks, if it is.
pub fn draw(spec: &Spec, style: &Style, seed: u64) -> Result<(Vec<u8>, Option<Span>), Mistake> {
    let first = draw_plainly(spec, style, seed);
    let is_large = style.sizes.is_at_the_limits();
    let obstacle = match &first {
        Ok((_, Some(rule))) if is_large => rule,
        Err(mistake) if mistake.message == STUCK && (is_large || style.is_frozen()) => {
            &mistake.span
        }
        _ => return first,
    };
    match reaching::draw(spec, style, seed) {
        Some((input, is_full)) => Ok((input, (!is_full).then(|| obstacle.clone()))),
        None => first,
    }
}

/// The first way, which ends with a tiny input where it cannot make the one that is asked for.
pub fn draw_plainly(
    spec: &Spec,
    style: &Style,
    seed: u64,
) -> Result<(Vec<u8>, Option<Span>), Mistake> {
    let (mut drawer, mut culprit) = (Drawer::new(&spec.model, style, seed), 0..0);
    let mut obstacle = None;
    for attempt in 0..MOST_ATTEMPTS {
        let fuel = drawer.fuel;
        if drawer.gives_up_sizes(attempt) && obstacle.is_none() {
            obstacle = Some(culprit.clone());
            drawer.effort.set(0);
        }
        match drawer.attempt(attempt) {
            Ok(()) => match Reader::read(spec, &drawer.out, true, &mut ()) {
                Ok(_) => return Ok((drawer.out, obstacle)),
                Err(invalid) => culprit = invalid.rule.map_or(culprit, |(span, _)| span),
            },
            Err(Failure::Stuck(rule)) => culprit = rule.clone(),
            Err(Failure::TooLarge(list)) => {
                return Err(mistake(
                    list,
                    "the input would be over 256 MiB",
                    "bound its size with a rule, such as `sum(n) <= 2e5` or `n * m <= 1e6`",
                ));
            }
        }
        drawer.fuel = drawer.fuel.min(fuel) - 2 * drawer.out.len() as i64;
        if drawer.fuel < 0 || (obstacle.is_some() && drawer.effort.get() > MOST_EFFORT) {
            break;
        }
    }
    Err(mistake(
        &culprit,
        STUCK,
        "if they can all hold, add a rule that makes it likelier, or use a generator of your own",
    ))
}

impl<'a> Drawer<'a> {
    fn new(model: &'a Model, style: &'a Style, seed: u64) -> Drawer<'a> {
        let slots = model.slots.len();
        Drawer {
            model,
            style,
            sizes: style.sizes,
            dice: Dice::new(seed),
            fuel: fuel_for(style),
            effort: 0.into(),
            out: Vec::new(),
            is_at_line_start: true,
            is_retrying: false,
            is_last_test: true,
            ranges: Vec::new(),
            row_rules: settle::row_rules(model),
            habits: vec![PLAIN; slots],
            is_favoured: vec![true; model.scopes.len()],
            wishes: vec![Vec::new(); slots],
            memories: vec![Vec::new(); slots],
            kept: vec![Vec::new(); slots],
            recent: [1; 4],
            tactic: None,
            leanings: vec![Vec::new(); slots],
            is_ordered: vec![false; slots],
            totals: vec![0; model.totals.len()],
            rows: Vec::from_iter(model.properties.iter().map(|_| Rows::default())),
            words: model.words.iter().cloned().zip(0..).collect(),
            spellings: model.words.clone(),
        }
    }

    fn spend(&self, effort: usize) {
        self.effort.set(self.effort.get() + effort as u64);
    }

    fn gives_up_sizes(&self, attempt: usize) -> bool {
        attempt >= 8 || (attempt > 0 && self.fuel < fuel_for(self.style) / 2)
    }

    /// Later attempts give up the style's values, and then its sizes.
    fn attempt(&mut self, attempt: usize) -> Drawn<'a> {
        self.out.clear();
        self.wishes.iter_mut().chain(&mut self.leanings).for_each(Vec::clear);
        (self.ranges, self.is_at_line_start) = (self.model.ranges.clone(), true);
        self.choose_habits(FILE);
        if attempt >= 2 {
            let habit = if attempt < 6 { PLAIN } else { Habit::random(&mut self.dice) };
            self.habits.fill(Habit { is_classic: false, ..habit });
            self.is_favoured.fill(true);
        }
        if self.gives_up_sizes(attempt) {
            let most = if let Sizes::About(tokens) = self.style.sizes {
                tokens.max(16).ilog2() as usize
            } else {
                10
            };
            self.sizes = Sizes::About(2 << self.dice.below(most));
        }
        self.round(Round { scope: FILE, is_careful: true })
    }

    fn choose_habits(&mut self, scope: usize) {
        let Scope { inner_slots, inner_scopes, .. } = &self.model.scopes[scope];
        if let Some(habit) = self.style.habit {
            return self.habits.fill(habit);
        }
        // Many bugs need all values tiny, or all at the top.
        let (shared, is_shared) = (Habit::random(&mut self.dice), self.dice.one_in(2));
        for &slot in inner_slots {
            let own = Habit::random(&mut self.dice);
            self.habits[slot] =
                if is_shared { Habit { values: shared.values, ..own } } else { own };
            self.memories[slot].clear();
        }
        inner_scopes.iter().for_each(|&it| self.is_favoured[it] = !self.dice.one_in(6));
    }

    fn round(&mut self, round: Round) -> Drawn<'a> {
        let scope = &self.model.scopes[round.scope];
        if round.is_careful && matches!(self.sizes, Sizes::Most | Sizes::MostParts) {
            self.balance_sizes(round)?;
        }
        for step in &scope.steps {
            match step {
                Step::Token(slot) => self.token(*slot, round)?,
                Step::Fixed(mark) => {
                    self.start_token();
                    self.out.extend(mark);
                }
                Step::List(list) => self.list(*list, round)?,
                Step::Choice(branches) => self.choice(branches, round)?,
                Step::EndLine => {
                    self.out.push(b'\n');
                    self.is_at_line_start = true;
                }
            }
        }
        for &term in &scope.terms {
            let own = &self.model.slots[term];
            let value = own.work_out(&|slot| self.ranges[slot].low, &self.kept, &self.spellings);
            let value = value.filter(|&it| self.ranges[term].contains(it));
            self.ranges[term] = Range::point(value.ok_or(Failure::Stuck(&own.span))?);
            self.check_in_row(term)?;
        }
        self.finish_round(scope)
    }

    /// Where a rule such as `n * m <= 1e6` ties sizes together, one goes first or all grow alike.
    fn balance_sizes(&mut self, round: Round) -> Drawn<'a> {
        let scope = &self.model.scopes[round.scope];
        let tokens = scope
            .steps
            .iter()
            .filter_map(|step| if let Step::Token(slot) = step { Some(*slot) } else { None });
        let is_size = |&slot: &usize| {
            self.model.slots[slot].sizing_depth.is_some()
                && !self.ranges[slot].is_point()
                && self.fewest_parts(slot).is_none()
        };
        let (mut sizes, order) = (Vec::from_iter(tokens.filter(is_size)), scope.orders[0]);
        let all_at_least = |drawer: &Self, least: i128| {
            let confined = sizes
                .iter()
                .map(|&slot| (slot, Range::at_least(least.min(drawer.ranges[slot].high))));
            drawer.probe(&Vec::from_iter(confined), order, round.scope)
        };
        if sizes.len() < 2 || all_at_least(self, i128::MAX).is_ok() {
            return Ok(());
        }
        if self.dice.one_in(2) {
            let (mut low, mut high) =
                (0, sizes.iter().map(|&slot| self.ranges[slot].high).max().unwrap_or(0));
            while high - low > 1 {
                let middle = (low + high) / 2;
                (low, high) =
                    if all_at_least(self, middle).is_ok() { (middle, high) } else { (low, middle) };
            }
            self.ranges = all_at_least(self, low)?;
        }
        self.dice.shuffle(&mut sizes);
        sizes
            .into_iter()
            .try_for_each(|slot| self.settle(slot, self.top(self.ranges[slot]), order, round))
    }

    fn choice(&mut self, branches: &[usize], around: Round) -> Drawn<'a> {
        let model = self.model;
        let is_possible =
            |drawer: &Self, branch: usize| drawer.ranges[model.scopes[branch].length].high > 0;
        let is_wanted = |drawer: &Self, branch: usize| {
            is_possible(drawer, branch) && drawer.is_favoured[branch]
        };
        let is_picky = !self.is_retrying && branches.iter().any(|&it| is_wanted(self, it));
        let suits =
            if is_picky { &is_wanted as &dyn Fn(&Self, usize) -> bool } else { &is_possible };
        let count = branches.iter().filter(|&&it| suits(self, it)).count();
        let place = self
            .place_in_turn(around.scope, count)
            .filter(|_| is_picky)
            .unwrap_or_else(|| self.dice.below(count));
        let branch = branches.iter().filter(|&&it| suits(self, it)).nth(place);
        let round = Round {
            scope: *branch.ok_or(Failure::Stuck(&model.scopes[branches[0]].span))?,
            ..around
        };
        if round.is_careful {
            self.narrow(model.scopes[round.scope].orders[0], round)?;
        }
        self.round(round)
    }

    /// A search may have all queries of one kind before those of the next.
    fn place_in_turn(&self, list: usize, kinds: usize) -> Option<usize> {
        let Scope { index, length, .. } = self.model.scopes[list];
        (self.style.habit.is_none() && list != FILE).then_some(())?;
        let done = (self.ranges[index].low - 1) * kinds as i128 / self.ranges[length].low.max(1);
        match self.habits[index].order {
            Order::Rising => Some(done as usize),
            Order::Falling => kinds.checked_sub(done as usize + 1),
            _ => None,
        }
    }

    fn start_token(&mut self) {
        if !std::mem::take(&mut self.is_at_line_start) {
            self.out.push(b' ');
        }
    }

    #[inline]
    fn token(&mut self, id: usize, round: Round) -> Drawn<'a> {
        let slot = &self.model.slots[id];
        self.start_token();
        match &slot.kind {
            SlotKind::Word(word) => self.word(id, word, round),
            kind => {
                let value = self.draw_slot(id, slot.order, round)?;
                let decimals =
                    if let SlotKind::Number { decimals } = kind { *decimals.start() } else { 0 };
                write_number(&mut self.out, value, slot.scale, decimals);
                Ok(())
            }
        }
    }
}
