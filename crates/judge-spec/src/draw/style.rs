//! What kind of input to draw. A *shape* settles every choice, and is frozen because recorded tests
//! name it. The search leaves the choices open, and each input then makes its own.

use super::classics::{self, Classic};
use judge_base::dice::Dice;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sizes {
    Least,
    /// Up to about this many tokens or letters.
    About(u64),
    /// As large as the rules allow, with few large parts where a sum is shared out.
    Most,
    /// Likewise, with as many parts as there may be.
    MostParts,
    /// As `Most` for the first size, with the others at half of what they may be. A pattern or a window then
    /// has many places, and is long too.
    Uneven,
    /// Two tests share a sum, and the first is the longer.
    LongThenShort,
    /// Just this many tokens or letters, where the rules allow that.
    Full(u64),
}

impl Sizes {
    pub fn is_at_the_limits(self) -> bool {
        !matches!(self, Sizes::Least | Sizes::About(_) | Sizes::Full(_))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Values {
    Uniform,
    Lowest,
    Highest,
    /// Within this distance of the value nearest to 0.
    Tiny(i128),
    /// Within this distance of the highest.
    NearTop(i128),
    /// At or beside either end.
    Ends,
    /// Any number of digits is as likely as another.
    AnyScale,
    /// At or beside a power, a square, or a constant of the solution's.
    Notable,
    /// Only this many different ones.
    Few(usize),
    /// Within this distance of the first.
    Cluster(i128),
    /// Made of the values just before.
    Echo,
    Mixed,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    AsDrawn,
    Rising,
    Falling,
    /// Low and high in turn.
    Alternating,
    Mirrored,
    Periodic,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Graph {
    Random,
    Path,
    Star,
    Caterpillar,
    Binary,
    /// Each vertex hangs from one of the few just before it.
    Deep,
}

/// How one name's values come about.
#[derive(Clone, Copy)]
pub struct Habit {
    pub values: Values,
    pub order: Order,
    pub graph: Graph,
    /// Whether the style's classic makes them, if it has one that can.
    pub is_classic: bool,
}

#[derive(Clone)]
pub struct Style {
    pub sizes: Sizes,
    /// `None` in a search.
    pub(super) habit: Option<Habit>,
    /// Values keep within this distance of 0 where they may, as some programs take time by value.
    pub largest_value: Option<i128>,
    /// Numbers that the solution's source mentions.
    pub constants: Vec<i128>,
    pub classic: Option<&'static Classic>,
}

pub const PLAIN: Habit = Habit {
    values: Values::Uniform,
    order: Order::AsDrawn,
    graph: Graph::Random,
    is_classic: true,
};

impl Style {
    /// Each shape's name and what it is, the default first. These never change; add a new one.
    pub const SHAPES: [(&'static str, &'static str, Sizes, Habit); 12] = [
        ("small", "a few random values", Sizes::About(8), PLAIN),
        ("medium", "up to about 1,000 random values", Sizes::About(1000), PLAIN),
        (
            "min",
            "the least sizes and the lowest values",
            Sizes::Least,
            Habit { values: Values::Lowest, ..PLAIN },
        ),
        ("max", "the greatest sizes, with random values", Sizes::Most, PLAIN),
        ("many", "as max, with a sum shared among the most parts", Sizes::MostParts, PLAIN),
        (
            "low",
            "as max, with the lowest values",
            Sizes::Most,
            Habit { values: Values::Lowest, ..PLAIN },
        ),
        (
            "high",
            "as max, with the highest values",
            Sizes::Most,
            Habit { values: Values::Highest, ..PLAIN },
        ),
        (
            "few",
            "as max, with three different values",
            Sizes::Most,
            Habit { values: Values::Few(3), ..PLAIN },
        ),
        (
            "rising",
            "as max, with sorted lists",
            Sizes::Most,
            Habit { order: Order::Rising, ..PLAIN },
        ),
        (
            "falling",
            "as max, with lists sorted backwards",
            Sizes::Most,
            Habit { order: Order::Falling, ..PLAIN },
        ),
        (
            "path",
            "as max, with graphs built on a path",
            Sizes::Most,
            Habit { graph: Graph::Path, ..PLAIN },
        ),
        (
            "star",
            "as max, with graphs built on a star",
            Sizes::Most,
            Habit { graph: Graph::Star, ..PLAIN },
        ),
    ];

    pub fn shape(name: &str) -> Option<Style> {
        if let Some(classic) = classics::ALL.iter().find(|it| it.name == name) {
            return Some(Style::of_classic(classic, Sizes::Most));
        }
        let (.., sizes, habit) = Style::SHAPES.into_iter().find(|shape| shape.0 == name)?;
        Some(Style { habit: Some(habit), ..Style::search(sizes) })
    }

    /// All else is drawn as in the shape `max`.
    pub fn of_classic(classic: &'static Classic, sizes: Sizes) -> Style {
        Style { habit: Some(PLAIN), classic: Some(classic), ..Style::search(sizes) }
    }

    pub(super) fn is_frozen(&self) -> bool {
        self.habit.is_some()
    }

    pub fn with_sizes(&self, sizes: Sizes) -> Style {
        Style { sizes, ..self.clone() }
    }

    pub fn search(sizes: Sizes) -> Style {
        Style { sizes, habit: None, largest_value: None, constants: Vec::new(), classic: None }
    }
}

impl Habit {
    pub fn random(dice: &mut Dice) -> Habit {
        use Values::*;
        let values = match dice.below(24) {
            0..4 => Uniform,
            4..10 => Tiny([1, 1, 2, 3, 5, 9][dice.below(6)]),
            10 => Tiny(dice.between(10, 100)),
            11 => [Lowest, Highest, Highest][dice.below(3)],
            12 => NearTop(dice.between(1, 9)),
            13 | 14 => Ends,
            15 | 16 => AnyScale,
            17 | 18 => Notable,
            19 => Few(1 + dice.below(3)),
            20 => Cluster(dice.between(1, 9)),
            21 => Echo,
            _ => Mixed,
        };
        let orders =
            [Order::Rising, Order::Falling, Order::Alternating, Order::Mirrored, Order::Periodic];
        let graphs = [Graph::Path, Graph::Star, Graph::Caterpillar, Graph::Binary, Graph::Deep];
        let order = orders.get(dice.below(18)).copied().unwrap_or(Order::AsDrawn);
        let graph = graphs.get(dice.below(9)).copied().unwrap_or(Graph::Random);
        Habit { values, order, graph, is_classic: order == Order::AsDrawn }
    }
}

impl Order {
    /// With `keeps_all`, the items only change places.
    pub fn arrange<T: Copy + Ord>(self, items: &mut [T], keeps_all: bool, dice: &mut Dice) {
        let count = items.len();
        match self {
            Order::Rising => items.sort_unstable(),
            Order::Falling => items.sort_unstable_by(|a, b| b.cmp(a)),
            Order::Alternating => {
                let mut sorted = items.to_vec();
                sorted.sort_unstable();
                (0..count).for_each(|at| {
                    items[at] = sorted[if at % 2 == 0 { at / 2 } else { count - 1 - at / 2 }]
                });
            }
            Order::Mirrored if !keeps_all => {
                (0..count / 2).for_each(|at| items[count - 1 - at] = items[at])
            }
            Order::Periodic if !keeps_all => {
                let period = 1 + dice.below(4);
                (period..count).for_each(|at| items[at] = items[at - period]);
            }
            _ => {}
        }
    }
}
