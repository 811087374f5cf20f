//! Salary distribution, with either header.

use crate::rows::Rows;
use crate::{Instance, Layout, Ranges, write_row};
use anyhow::Result;

/// The header is `k n q` if `REORDERED`, else `n q k`.
#[derive(Clone, Debug, PartialEq)]
pub struct Salary<const REORDERED: bool> {
    /// k, the length of every plan.
    pub employees: usize,
    /// In order of time.
    pub attempts: Vec<Attempt>,
    /// The boss's first plans.
    pub queries: Vec<Vec<i64>>,
}

/// An employee enters with a forged plan.
#[derive(Clone, Debug, PartialEq)]
pub struct Attempt {
    /// From 1.
    pub employee: i64,
    /// Every employee's salary.
    pub plan: Vec<i64>,
}

/// The plan on the desk once each of `attempts` has had its turn.
pub fn final_plan<'a>(first_plan: &'a [i64], attempts: &'a [Attempt]) -> &'a [i64] {
    let mut desk = first_plan;
    for attempt in attempts {
        let own = attempt.employee as usize - 1;
        if attempt.plan[own] > desk[own] {
            desk = &attempt.plan;
        }
    }
    desk
}

impl<const REORDERED: bool> Instance for Salary<REORDERED> {
    fn read(text: &[u8], layout: Layout, limits: &Ranges) -> Result<(Self, Ranges)> {
        let mut reader = Rows::new(text, layout, limits)?;
        let header = reader.row("the header", 3)?;
        let [n, q, k] =
            if REORDERED { [1, 2, 0] } else { [0, 1, 2] }.map(|position| header[position]);
        let (n, q, k) = (reader.count("n", n)?, reader.count("q", q)?, reader.count("k", k)?);
        let mut salary = Salary { employees: k, attempts: Vec::new(), queries: Vec::new() };
        for _ in 0..n {
            let mut plan = reader.row("an attempt", k + 1)?;
            let employee = plan.remove(0);
            reader.within("employee", employee, 1..=k as i64)?;
            reader.limited("salary", &plan)?;
            salary.attempts.push(Attempt { employee, plan });
        }
        for _ in 0..q {
            let plan = reader.row("a query", k)?;
            reader.limited("salary", &plan)?;
            salary.queries.push(plan);
        }
        Ok((salary, reader.finish()?))
    }

    fn render(&self) -> Vec<u8> {
        let [n, q, k] =
            [self.attempts.len(), self.queries.len(), self.employees].map(|count| count as i64);
        let mut text = Vec::new();
        write_row(&mut text, if REORDERED { [k, n, q] } else { [n, q, k] });
        for attempt in &self.attempts {
            write_row(&mut text, [attempt.employee].iter().chain(&attempt.plan).copied());
        }
        for query in &self.queries {
            write_row(&mut text, query.iter().copied());
        }
        text
    }

    fn questions(&self) -> usize {
        self.queries.len()
    }

    fn steps_per_question(&self) -> usize {
        4 * self.attempts.len()
    }

    fn answer(&self, query: usize) -> Vec<i64> {
        final_plan(&self.queries[query], &self.attempts).to_vec()
    }

    fn solve(&self) -> Vec<u8> {
        let mut text = Vec::new();
        (0..self.questions()).for_each(|query| write_row(&mut text, self.answer(query)));
        text
    }
}
