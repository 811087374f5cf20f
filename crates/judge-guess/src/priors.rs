//! Every probability that guessing goes by.
//!
//! A rule starts from how often contests have one like it, and gains by how unlikely the examples
//! would be to keep it by chance. People type tidy samples, so no one example counts for much. A plain
//! number here is odds that the examples do not change, unless its name says that it is a chance.

/// How often a rule is meant, and the chance that one piece of evidence keeps it anyway.
#[derive(Clone, Copy)]
pub struct Prior(pub f64, pub f64);

impl Prior {
    /// The odds that the rule is meant, once this many pieces have kept it.
    pub fn after(self, pieces: i32) -> f64 {
        posterior(self.0, self.1.powi(pieces))
    }
}

/// From how often a rule is meant, and the chance that all the examples keep it anyway.
pub fn posterior(usual: f64, chance: f64) -> f64 {
    (usual / (usual + (1.0 - usual) * chance)).min(NEARLY_CERTAIN)
}

// The thresholds that odds are held against.

/// For a rule that the layout needs, that only keeps a name bounded, or that the user gave.
pub const CERTAIN: f64 = 1.0;
pub const NEARLY_CERTAIN: f64 = 0.99;
/// A rule that is less likely is left out.
pub const LEAST: f64 = 0.08;
/// Two in five inputs of a search may break rules whose odds come to the first, and a few to the second.
pub const USUAL_RISK: f64 = 0.22;
pub const HIGHEST_RISK: f64 = 0.36;
/// Shrinking leaves out rules below the first at once where a generator vouches for the rest, and
/// rules below the second for a much smaller input.
pub const IDLE: f64 = 0.15;
pub const WEAK: f64 = 0.3;

/// Examples that tie this many pairs of values together are most likely built to some further condition.
pub const MANY_TIES: usize = 3;

// Sizes.

/// The sizes that a search may go to, where the examples are smaller, with the odds of a limit there.
pub const SIZE_CEILINGS: [(i128, f64); 3] = [(300, CERTAIN), (100, 0.2), (8, 0.1)];
/// Many problems start at 2, but so do most samples. The search is to try 1 at its highest risk.
pub const SIZE_FROM_TWO: f64 = HIGHEST_RISK - 0.01;
pub const LENGTH_FROM_TWO: f64 = IDLE;
pub const TESTS_FROM_TWO: f64 = LEAST;
pub const SIZE_FROM_THREE: Prior = Prior(0.04, 0.85);
pub const TESTS_FROM_THREE: Prior = Prior(0.01, 0.85);
pub const SIZE_FROM_LEAST_SEEN: Prior = Prior(0.01, 0.9);
pub const FIXED_SIZE: Prior = Prior(0.01, 0.15);
pub const FIXED_LENGTH: Prior = Prior(0.2, 0.15);
pub const SINGLE_LETTER: Prior = Prior(0.8, 0.15);
/// A size that is less likely to be fixed gets no ceiling at its one value.
pub const FIXED_ENOUGH: f64 = 0.2;
pub const LENGTH_FROM_A_COUNT: f64 = 0.97;
pub const LENGTH_FROM_A_LENGTH: Prior = Prior(0.02, 0.15);
pub const LENGTH_BELOW_A_NUMBER: f64 = 0.15;

// Values.

/// That values stay within the next power of ten, in an input with lists and in one without.
pub const ROUND_CEILING: f64 = 0.4;
pub const ROUND_CEILING_OF_A_LINE: f64 = 0.65;
/// That the highest value seen is the limit, with a sign of that and with none.
pub const EVIDENT_CEILING: f64 = 0.75;
pub const SEEN_CEILING: f64 = 0.12;
pub const ID_FROM_ONE: f64 = 0.97;
pub const VALUE_FROM_ONE: Prior = Prior(0.7, 0.85);
pub const SINGLE_FROM_TWO: f64 = 0.1;
pub const LIST_FROM_TWO: f64 = 0.03;
pub const VALUE_FROM_LEAST_SEEN: f64 = 0.015;
pub const LEAST_CHANCE_TO_MISS_A_FLOOR: f64 = 0.5;
pub const NOT_ZERO: Prior = Prior(0.15, 0.92);
pub const NOT_ZERO_BESIDE_MINUS_ONE: f64 = 0.9;
/// That a few values with gaps between them are all there are, for each time that they all come again.
pub const SET_OF_VALUES: Prior = Prior(0.02, 0.3);
pub const EVEN: Prior = Prior(0.012, 0.8);
pub const ODD: Prior = Prior(0.012, 0.6);
/// For values up to 100. A larger prime counts as this many of them.
pub const PRIME: Prior = Prior(0.008, 0.6);
pub const WORTH_OF_A_LARGE_PRIME: i32 = 4;
pub const BELOW_A_PRODUCT: Prior = Prior(0.15, 0.8);
/// That an id is below its own place, where the list looks like one of parents and where it does not.
pub const PARENT_BEFORE_CHILD: Prior = Prior(0.5, 0.8);
pub const ID_BEFORE_PLACE: Prior = Prior(0.02, 0.8);
pub const LEAST_CHANCE_OF_EARLY_IDS: f64 = 0.3;

// Two names. Ids are *alike* if they name the same things.

pub const EQUAL: Prior = Prior(0.02, 0.3);
/// Two equal counts could be each other, so the layout is only sure while they stay equal.
pub const EQUAL_SIZES: f64 = 0.6;
pub const ALIKE_IDS_DIFFER: Prior = Prior(0.55, 0.8);
pub const ORDERED_PAIR_DIFFERS: Prior = Prior(0.3, 0.8);
/// Where a lone line may have two equal numbers, some sample tends to.
pub const LONE_VALUES_DIFFER: f64 = 0.45;
pub const VALUES_DIFFER: f64 = 0.1;
pub const ID_WITHIN_ITS_COUNT: f64 = 0.65;
pub const ALIKE_NEIGHBOURS_RISE: f64 = 0.5;
pub const ALIKE_IDS_RISE: f64 = 0.08;
pub const ALIKE_IDS_FALL: f64 = 0.03;
/// As the `k` of `n k`.
pub const VALUE_WITHIN_A_SIZE: f64 = 0.4;
pub const LIST_WITHIN_A_VALUE: f64 = 0.12;
pub const SIZES_FALL: f64 = 0.04;
pub const NEIGHBOURS_IN_ORDER: f64 = 0.2;
pub const VALUES_IN_ORDER: f64 = 0.12;
/// For any other order, and for any relation between names that have nothing in common.
pub const UNUSUAL: f64 = 0.02;
pub const FAR_FETCHED: f64 = 0.01;
pub const CHANCE_OF_ORDER_IN_A_ROUND: f64 = 0.6;
pub const CHANCE_OF_ORDER_ACROSS_ROUNDS: f64 = 0.75;
/// Values of another scale keep an order without meaning to.
pub const CHANCE_OF_ORDER_FAR_APART: f64 = 0.95;
pub const STRICT_FROM_ZERO: Prior = Prior(0.6, 0.8);
pub const STRICT_BETWEEN_IDS: Prior = Prior(0.5, 0.8);
pub const STRICT: Prior = Prior(0.25, 0.85);

// Lists. The chance of these is for one whole list, and is the least that its values may bring it to.

pub const PERMUTATION: Prior = Prior(0.4, 0.1);
pub const DISTINCT: Prior = Prior(0.2, 0.3);
pub const RISING: Prior = Prior(0.12, 0.2);
pub const FALLING: Prior = Prior(0.02, 0.2);
pub const DISTINCT_POINTS: Prior = Prior(0.2, 0.5);
pub const DISTINCT_PAIRS: Prior = Prior(0.06, 0.5);
/// Nobody types a long list, so its chance may be this low.
pub const LEAST_CHANCE_OF_A_LONG_LIST: f64 = 0.01;
pub const CHANCE_OF_SPARSE_VALUES_TO_DIFFER: f64 = 0.7;
pub const STRICTLY_IF_IN_ORDER: f64 = 0.7;
/// How much less usual a rule is than for a row: in a column, the first of several, and any other.
pub const SHARE_OF_A_COLUMN: f64 = 0.4;
pub const SHARE_OF_A_FIRST_COLUMN: f64 = 0.2;
pub const SHARE_OF_ANOTHER_COLUMN: f64 = 0.05;
pub const SUM_EQUALS: Prior = Prior(0.05, 0.1);
pub const SUM_AT_MOST: Prior = Prior(0.05, 0.6);
pub const SUM_AT_LEAST: Prior = Prior(0.05, 0.7);
pub const SIMPLE: Prior = Prior(0.5, 0.75);
pub const CONNECTED: Prior = Prior(0.25, 0.7);
pub const ACYCLIC: Prior = Prior(0.08, 0.5);

// Words.

/// That the letters seen are all there are, where they come again and again, and where they are few.
pub const CLOSED_ALPHABET: f64 = 0.92;
pub const SMALL_ALPHABET: f64 = 0.2;
pub const KEYWORDS: f64 = 0.7;
pub const BALANCED: Prior = Prior(0.4, 0.3);
pub const DISTINCT_WORDS: Prior = Prior(0.2, 0.75);
pub const DISTINCT_LETTERS: Prior = Prior(0.04, 0.6);
pub const LEAST_CHANCE_OF_DISTINCT_LETTERS: f64 = 0.1;
pub const LETTER_COMES_SO_OFTEN: Prior = Prior(0.3, 0.25);
pub const LETTER_COMES: Prior = Prior(0.06, 0.9);
