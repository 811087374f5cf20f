//! Shapes for the best-moments matcher.

use crate::{Settings, Shape, find, setting, shape};
use anyhow::{Result, ensure};
use judge_base::dice::Dice;
use reference::moments::Moments;

/// Every shape, with the default first.
pub const SHAPES: &[Shape<fn(&mut Tables)>] = &[
    shape("ties", "two tags an attribute, and moments that repeat", ties),
    shape("uniform", "M equally likely tags an attribute", |tables| {
        tables.cells(|dice, tags, _| dice.integer(1, tags))
    }),
    shape("skewed", "tag t about as likely as 1/t", |tables| {
        tables.cells(|dice, tags, _| dice.any_scale(tags))
    }),
    shape("clustered", "rows scattered around one centre for every 40 moments", |tables| {
        clustered(tables, tables.moment_count.div_ceil(40), |_| 8)
    }),
    shape("mixed", "attributes with two tags between ones with M", |tables| {
        tables.cells(|dice, tags, attribute| {
            dice.integer(1, if attribute % 2 == 0 { tags.min(2) } else { tags })
        })
    }),
    shape("no-match", "no user shares a tag with a moment, given two tags or more", no_match),
    shape("exact", "each user equals a moment, often one after a near miss", exact),
    shape("unlisted", "tags that are above M and in no list; lists that repeat tags", unlisted),
    shape("huge", "tags near the limit that differ by 1 or by a multiple of 2^16", huge),
    Shape {
        prefers: Some(("N", i64::MAX)),
        ..shape("wide", "scores from near 0 to near N; N is at its limit unless set", |tables| {
            let attributes = tables.attributes as i64;
            clustered(tables, 1, |dice| dice.any_scale(attributes) as usize)
        })
    },
];

/// The input for the settings `N`, `M`, `K`, `T` and `tag`, if N (K + T) is within `cells`.
pub fn generate(shape: &str, seed: u64, settings: &Settings) -> Result<Moments> {
    let size = |name| setting(settings, name).map(|size| size as usize);
    let (most_tags, top) = (setting(settings, "M")?, setting(settings, "tag")?);
    let mut tables = Tables {
        dice: Dice::new(seed),
        attributes: size("N")?,
        user_count: size("K")?,
        moment_count: size("T")?,
        tags: most_tags.min(top),
        top,
        made: Moments { most_tags, lists: Vec::new(), users: Vec::new(), moments: Vec::new() },
    };
    let (cells, most_cells) =
        (tables.attributes.saturating_mul(tables.user_count + tables.moment_count), size("cells")?);
    ensure!(cells <= most_cells, "N (K + T) is {cells}, and its limit is {most_cells}");
    find(SHAPES, shape)?(&mut tables);
    if tables.made.lists.is_empty() {
        tables.list_the_tags_in_use();
    }
    Ok(tables.made)
}

/// An input in the making.
pub struct Tables {
    dice: Dice,
    attributes: usize,
    user_count: usize,
    moment_count: usize,
    /// How many different tags an attribute may have.
    tags: i64,
    top: i64,
    made: Moments,
}

impl Tables {
    fn rows(&mut self, mut row: impl FnMut(&mut Tables) -> Vec<i64>) {
        self.made.moments = (0..self.moment_count).map(|_| row(self)).collect();
        self.made.users = (0..self.user_count).map(|_| row(self)).collect();
    }

    fn cells(&mut self, mut tag: impl FnMut(&mut Dice, i64, usize) -> i64) {
        self.rows(|tables| {
            (0..tables.attributes)
                .map(|attribute| tag(&mut tables.dice, tables.tags, attribute))
                .collect()
        });
    }

    fn any_moment(&mut self) -> Vec<i64> {
        self.made.moments[self.dice.below(self.moment_count)].clone()
    }

    fn list_the_tags_in_use(&mut self) {
        let Moments { lists, users, moments, .. } = &mut self.made;
        for attribute in 0..self.attributes {
            let mut list: Vec<i64> =
                users.iter().chain(&*moments).map(|row| row[attribute]).collect();
            list.sort_unstable();
            list.dedup();
            lists.push(list);
        }
    }
}

fn ties(tables: &mut Tables) {
    tables.cells(|dice, tags, _| dice.integer(1, tags.min(2)));
    for moment in (1..tables.moment_count).step_by(2) {
        tables.made.moments[moment] = tables.any_moment();
    }
}

/// In each row, about one tag in `steadiness` is drawn anew.
fn clustered(tables: &mut Tables, centres: usize, mut steadiness: impl FnMut(&mut Dice) -> usize) {
    let centre = |_| (0..tables.attributes).map(|_| tables.dice.integer(1, tables.tags)).collect();
    let centres: Vec<Vec<i64>> = (0..centres).map(centre).collect();
    tables.rows(|Tables { dice, tags, .. }| {
        let (centre, steadiness) = (&centres[dice.below(centres.len())], steadiness(dice));
        centre
            .iter()
            .map(|&tag| if dice.one_in(steadiness) { dice.integer(1, *tags) } else { tag })
            .collect()
    });
}

fn no_match(tables: &mut Tables) {
    // Parity keeps them apart, and alternates, so a user's tags do occur under other attributes.
    let highest = (tables.tags / 2 * 2).max(1);
    tables.cells(|dice, tags, attribute| {
        (2 * dice.integer(1, tags / 2) - attribute as i64 % 2).min(highest)
    });
    tables.made.users.iter_mut().flatten().for_each(|tag| *tag = highest + 1 - *tag);
}

fn exact(tables: &mut Tables) {
    tables.cells(|dice, tags, _| dice.integer(1, tags));
    for moment in (1..tables.moment_count).step_by(2) {
        let mut near_miss = tables.made.moments[moment].clone();
        let tag = &mut near_miss[tables.dice.below(tables.attributes)];
        *tag = *tag % tables.tags + 1;
        tables.made.moments[moment - 1] = near_miss;
    }
    tables.made.users = (0..tables.user_count).map(|_| tables.any_moment()).collect();
    tables.made.users[0] = tables.made.moments[tables.moment_count - 1].clone();
}

fn unlisted(tables: &mut Tables) {
    let top = tables.top;
    tables.cells(|dice, tags, _| {
        dice.integer(1, top.min(tags.saturating_add(tags).saturating_add(1)))
    });
    for _ in 0..tables.attributes {
        let length = tables.dice.integer(1, tables.tags.min(6));
        tables
            .made
            .lists
            .push((0..length).map(|_| tables.dice.integer(1, tables.tags.min(3))).collect());
    }
}

fn huge(tables: &mut Tables) {
    let top = tables.top;
    tables.cells(|dice, tags, _| {
        let rank = dice.integer(0, tags.min(10_000) - 1);
        top - ((rank / 2) << 16 | (rank % 2)) % top
    });
}
