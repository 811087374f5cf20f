//! The examples as columns of values, one for each name of a layout, and that layout as a spec has it.

use crate::Layout;
use crate::layout::{Block, Count, Cursor, Example, Line, as_count};
use judge_base::text;
use judge_spec::syntax::{Formula, Item, Op, Statement, unplaced};

pub const FILE: usize = 0;
/// The name of a triangle's row number.
const ROUND: &str = "i";

/// What goes round: the examples themselves, a repeat, a list in a line, or one kind of line.
#[derive(Default)]
pub struct Scope {
    pub parent: usize,
    pub is_kind: bool,
    pub is_row: bool,
    /// The columns that its length is made of.
    pub counted_by: Vec<usize>,
    pub count: Option<Count>,
    /// For each round: the parent's round that it lies in, and its place in its list, from 1.
    pub rounds: Vec<(u32, u32)>,
}

pub struct Column<'a> {
    pub name: String,
    pub scope: usize,
    /// Tells which columns stand side by side.
    pub line: usize,
    pub tokens: Vec<&'a [u8]>,
    pub is_count: bool,
}

/// A block, with its columns and scopes.
enum Node {
    Line(Vec<Kind>),
    Repeat(usize, Vec<Node>),
}

struct Kind {
    form: Line,
    scope: usize,
    singles: Vec<usize>,
    list: Option<usize>,
}

pub struct Table<'a> {
    pub scopes: Vec<Scope>,
    pub columns: Vec<Column<'a>>,
    nodes: Vec<Node>,
    lines: usize,
}

impl<'a> Table<'a> {
    /// `blocks` have to read every example.
    pub fn new(blocks: &[Block], examples: &'a [Example<'a>]) -> Table<'a> {
        let mut table = Table {
            scopes: vec![Scope::default()],
            columns: Vec::new(),
            nodes: Vec::new(),
            lines: 0,
        };
        let nodes = table.plan(blocks, FILE, &mut Vec::new());
        for example in examples {
            table.scopes[FILE].rounds.push((0, 1));
            table.fill(&nodes, &mut Cursor { example, line: 0, values: Vec::new() });
        }
        Table { nodes, ..table }
    }

    fn add_scope(&mut self, parent: usize, count: Option<Count>, in_force: &[usize]) -> usize {
        let counted_by =
            Vec::from_iter(count.iter().flat_map(|it| it.places()).map(|place| in_force[place]));
        counted_by.iter().for_each(|&column| self.columns[column].is_count = true);
        self.scopes.push(Scope {
            parent,
            count,
            counted_by,
            is_kind: count.is_none(),
            ..Scope::default()
        });
        self.scopes.len() - 1
    }

    fn add_column(&mut self, scope: usize) -> usize {
        self.columns.push(Column {
            name: String::new(),
            scope,
            line: self.lines,
            tokens: Vec::new(),
            is_count: false,
        });
        self.columns.len() - 1
    }

    fn plan(&mut self, blocks: &[Block], scope: usize, in_force: &mut Vec<usize>) -> Vec<Node> {
        let node = |block: &Block| match block {
            Block::Repeat(count, body) => {
                let inner = self.add_scope(scope, Some(*count), in_force);
                Node::Repeat(inner, self.plan(body, inner, &mut in_force.clone()))
            }
            Block::Line(kinds) => Node::Line(Vec::from_iter(kinds.iter().map(|form| {
                self.lines += 1;
                let scope =
                    if form.mark.is_some() { self.add_scope(scope, None, &[]) } else { scope };
                let singles = Vec::from_iter((0..form.singles).map(|_| self.add_column(scope)));
                let list = form.list.map(|count| {
                    let row =
                        self.add_scope(scope, Some(count), &[&in_force[..], &singles].concat());
                    self.scopes[row].is_row = true;
                    self.add_column(row)
                });
                in_force.extend(singles.iter().filter(|_| form.mark.is_none()));
                Kind { form: form.clone(), scope, singles, list }
            }))),
        };
        blocks.iter().map(node).collect()
    }

    fn start_round(&mut self, scope: usize, place: usize) {
        let outer = self.scopes[self.scopes[scope].parent].rounds.len() - 1;
        self.scopes[scope].rounds.push((outer as u32, place as u32));
    }

    fn fill(&mut self, nodes: &[Node], cursor: &mut Cursor<'a>) {
        for node in nodes {
            match node {
                Node::Repeat(scope, body) => {
                    let (known, rounds) = (
                        cursor.values.len(),
                        self.scopes[*scope].count.and_then(|it| it.value(&cursor.values)),
                    );
                    for place in 1..=rounds.unwrap_or(usize::MAX) {
                        if rounds.is_none() && cursor.lines_left() == 0 {
                            break;
                        }
                        self.start_round(*scope, place);
                        self.fill(body, cursor);
                        cursor.values.truncate(known);
                    }
                }
                Node::Line(kinds) => {
                    let (line, _) = cursor.example.line(cursor.line);
                    cursor.line += 1;
                    let Some(Kind { form, scope, singles, list }) =
                        kinds.iter().find(|it| it.form.has_mark(line))
                    else {
                        continue;
                    };
                    let mut tokens = text::tokens(line).skip(usize::from(form.mark.is_some()));
                    if form.mark.is_some() {
                        self.start_round(*scope, 1);
                    }
                    for (&column, token) in singles.iter().zip(&mut tokens) {
                        self.columns[column].tokens.push(token);
                        cursor.values.extend(form.mark.is_none().then(|| as_count(token)));
                    }
                    for (&column, (place, token)) in list.iter().cycle().zip((1..).zip(tokens)) {
                        self.start_round(self.columns[column].scope, place);
                        self.columns[column].tokens.push(token);
                    }
                }
            }
        }
    }

    pub fn outwards(&self, scope: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(scope), |&it| (it != FILE).then(|| self.scopes[it].parent))
    }

    /// Whether two lists always have the same length, so that their rounds pair up.
    pub fn are_twins(&self, a: usize, b: usize) -> bool {
        let [a, b] = [a, b].map(|it| &self.scopes[it]);
        !matches!(a.count, None | Some(Count::Open))
            && (a.parent, a.count, &a.counted_by) == (b.parent, b.count, &b.counted_by)
    }

    /// For each round of `scope`, the round of `outer` that goes with it, if they are known together.
    pub fn rounds_of(&self, outer: usize, scope: usize) -> Option<Vec<usize>> {
        let mut rounds = Vec::from_iter(0..self.scopes[scope].rounds.len());
        let steps = self.outwards(scope).position(|it| it == outer || self.are_twins(it, outer))?;
        for step in self.outwards(scope).take(steps) {
            rounds
                .iter_mut()
                .for_each(|round| *round = self.scopes[step].rounds[*round].0 as usize);
        }
        Some(rounds)
    }

    /// A column's values, list by list.
    pub fn lists<'v, T>(&self, scope: usize, values: &'v [T]) -> Vec<&'v [T]> {
        let mut rest = values;
        let runs = self.scopes[scope].rounds.chunk_by(|a, b| a.0 == b.0);
        runs.filter_map(|run| rest.split_off(..run.len())).collect()
    }

    pub fn name(&self, column: usize) -> Formula {
        Formula::name(&self.columns[column].name)
    }

    /// The columns need their names by now.
    pub fn layout(&self) -> Layout {
        self.statements(&self.nodes)
    }

    fn length(&self, scope: usize) -> Option<Formula> {
        let Scope { count, counted_by, parent, .. } = &self.scopes[scope];
        let name = |place: usize| self.name(counted_by[place]);
        Some(match (*count)? {
            Count::Linear { factor, offset, .. } => name(0).linear(factor.into(), offset.into()),
            Count::Product(..) => name(0).with(Op::Multiply, &name(1)),
            Count::Sum(..) => name(0).with(Op::Add, &name(1)),
            Count::PowerOfTwo(_) => Formula::whole(2).with(Op::Power, &name(0)),
            Count::Fixed(count) => Formula::whole(count as i128),
            Count::Rising => Formula::name(ROUND),
            Count::Falling => {
                self.length(*parent)?.linear(1, 1).with(Op::Subtract, &Formula::name(ROUND))
            }
            Count::Open => return None,
        })
    }

    fn statements(&self, nodes: &[Node]) -> Layout {
        let name = |column: usize| self.columns[column].name.clone();
        let items = |Kind { form, singles, list, .. }: &Kind| {
            let singles = singles.iter().map(|&it| Item::Name(name(it)));
            let list = list.map(|it| Item::List(name(it), self.length(self.columns[it].scope)));
            unplaced(form.mark.as_deref().map(fixed).into_iter().chain(singles).chain(list))
        };
        unplaced(nodes.iter().map(|node| {
            match node {
                Node::Line(kinds) if kinds[0].form == Line::BLANK => Statement::blank(),
                Node::Line(kinds) => Statement::Line(kinds.iter().map(items).collect()),
                Node::Repeat(scope, body) => Statement::Repeat {
                    count: self.length(*scope),
                    round: self
                        .scopes
                        .iter()
                        .any(|it| {
                            it.parent == *scope
                                && matches!(it.count, Some(Count::Rising | Count::Falling))
                        })
                        .then(|| ROUND.to_string()),
                    body: self.statements(body),
                },
            }
        }))
    }
}

pub fn fixed(token: &[u8]) -> Item {
    Item::Fixed(String::from_utf8_lossy(token).into_owned())
}
