//! The best-moments matcher.

use crate::rows::Rows;
use crate::{Instance, Layout, Ranges, write_row};
use anyhow::Result;

/// Users and moments have one tag for each list.
#[derive(Clone, Debug, PartialEq)]
pub struct Moments {
    /// M. It bounds a list's length, not a tag's value.
    pub most_tags: i64,
    /// Each attribute's tags. They may repeat, and rows may have others.
    pub lists: Vec<Vec<i64>>,
    /// The tags that each user prefers.
    pub users: Vec<Vec<i64>>,
    /// The tags of each moment.
    pub moments: Vec<Vec<i64>>,
}

impl Instance for Moments {
    fn read(text: &[u8], layout: Layout, limits: &Ranges) -> Result<(Self, Ranges)> {
        let mut reader = Rows::new(text, layout, limits)?;
        let header = reader.row("the header", 3)?;
        let (attributes, most_tags) = (reader.count("N", header[0])?, header[1]);
        reader.limited("M", &[most_tags])?;
        let user_count = reader.count("K", header[2])?;
        let mut lists = Vec::new();
        for _ in 0..attributes {
            let list = reader.counted_row("a tag list")?;
            reader.within("list length", list.len() as i64, 1..=most_tags)?;
            reader.limited("tag", &list)?;
            lists.push(list);
        }
        let users = read_rows(&mut reader, "a user", user_count, attributes)?;
        let moment_count = reader.row("the number of moments", 1)?[0];
        let moment_count = reader.count("T", moment_count)?;
        reader.within("T", moment_count as i64, i64::from(user_count > 0)..=i64::from(i32::MAX))?;
        reader.limited("cells", &[(attributes * (user_count + moment_count)) as i64])?;
        let moments = read_rows(&mut reader, "a moment", moment_count, attributes)?;
        Ok((Moments { most_tags, lists, users, moments }, reader.finish()?))
    }

    fn render(&self) -> Vec<u8> {
        let mut text = Vec::new();
        write_row(&mut text, [self.lists.len() as i64, self.most_tags, self.users.len() as i64]);
        for list in &self.lists {
            write_row(&mut text, [list.len() as i64].iter().chain(list).copied());
        }
        let moment_count = [vec![self.moments.len() as i64]];
        for row in self.users.iter().chain(&moment_count).chain(&self.moments) {
            write_row(&mut text, row.iter().copied());
        }
        text
    }

    fn questions(&self) -> usize {
        self.users.len()
    }

    fn steps_per_question(&self) -> usize {
        self.moments.len() * (self.lists.len() + 4)
    }

    fn answer(&self, user: usize) -> Vec<i64> {
        let (mut best, mut best_score) = (1, 0);
        for (number, moment) in (1..).zip(&self.moments) {
            let score =
                moment.iter().zip(&self.users[user]).filter(|(tag, wish)| tag == wish).count();
            if score > best_score {
                (best, best_score) = (number, score);
            }
        }
        vec![best]
    }

    fn solve(&self) -> Vec<u8> {
        let mut text = Vec::new();
        write_row(&mut text, (0..self.questions()).flat_map(|user| self.answer(user)));
        text
    }
}

fn read_rows(
    reader: &mut Rows,
    what: &str,
    count: usize,
    attributes: usize,
) -> Result<Vec<Vec<i64>>> {
    let read_row = |_| {
        let row = reader.row(what, attributes)?;
        reader.limited("tag", &row)?;
        Ok(row)
    };
    (0..count).map(read_row).collect()
}
