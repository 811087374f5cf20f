//! How a problem's folder asks for more tests than its shapes give.

use crate::Demands;
use anyhow::Result;

pub struct Vacancy<'a> {
    /// Of the subtask.
    pub demands: &'a Demands,
    /// The small inputs that it has.
    pub inputs: &'a [Vec<u8>],
    /// How many more tests it may have.
    pub room: usize,
}

pub enum Proposal {
    /// A frozen shape, under these rules of its own.
    Shape { name: &'static str, rules: Option<String> },
    /// A small input that no frozen shape gives.
    Input(String),
}

pub type Proposer<'a> = &'a dyn Fn(Vacancy) -> Result<Vec<Proposal>>;
