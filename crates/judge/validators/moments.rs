//! Validates an input of best moments. It prints what it saw, to be held to the limits.

mod rows;

fn table(rows: &mut rows::Rows, count: i64, attributes: i64) -> Option<()> {
    (0..count).try_for_each(|_| rows.row(attributes).map(|tags| rows.note("tag", &tags)))
}

fn main() {
    rows::validate(|rows| {
        let [attributes, tags, users] = rows.row(3)?[..] else { return None };
        for _ in 0..attributes {
            let list = rows.any_row().filter(|list| list[0] == list.len() as i64 - 1)?;
            (1..=tags).contains(&list[0]).then(|| rows.note("tag", &list[1..]))?;
        }
        table(rows, users, attributes)?;
        let moments = rows.row(1)?[0];
        table(rows, moments, attributes)?;
        let cells = attributes * (users + moments);
        for (name, value) in
            [("N", attributes), ("M", tags), ("K", users), ("T", moments), ("cells", cells)]
        {
            rows.note(name, &[value]);
        }
        Some(())
    });
}
