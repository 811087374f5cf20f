//! The matcher as a function on tables in memory.

use crate::search::search;
use crate::table::Table;
use crate::tuning::Tuning;
use fastio::Backend;
use std::fmt;

/// The arguments of [`best_moments`] do not fit together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShapeError(&'static str);

impl fmt::Display for ShapeError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0)
    }
}

impl std::error::Error for ShapeError {}

/// For each user, the index from 0 of the first moment that matches on the most attributes.
/// `users` and `moments` hold their rows one after another, each of `attributes` tags.
///
/// ```
/// let users = [1, 2, 7, 7];
/// let moments = [1, 9, 1, 2, 1, 2];
/// assert_eq!(best_moments::best_moments(2, &users, &moments), Ok(vec![1, 0]));
/// ```
///
/// # Errors
/// If a table is not whole rows, there are users but no moments, or there are over 2^30 tags.
pub fn best_moments(
    attributes: usize,
    users: &[i64],
    moments: &[i64],
) -> Result<Vec<usize>, ShapeError> {
    if users.len().checked_rem(attributes) != Some(0)
        || moments.len().checked_rem(attributes) != Some(0)
    {
        return Err(ShapeError("the tags do not form whole rows of one or more attributes"));
    }
    if moments.is_empty() && !users.is_empty() {
        return Err(ShapeError("there are users but no moments"));
    }
    if users.len() + moments.len() > 1 << 30 {
        return Err(ShapeError("there are over 2^30 tags"));
    }
    let table = |tags: &[i64]| Table { width: attributes, cells: tags.to_vec() };
    let best = search(table(users), table(moments), Tuning::new(Backend::best()));
    Ok(best.iter().map(|best| best.moment() as usize).collect())
}
