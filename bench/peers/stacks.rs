//! The usual salary solution: a monotonic stack for each employee, and k binary searches a plan.

mod plain_io;

struct Stack {
    bids: Vec<u32>,
    times: Vec<usize>,
}

fn first_replacement(stacks: &[Stack], plan: &[u32]) -> usize {
    let mut first = usize::MAX;
    for (stack, &salary) in stacks.iter().zip(plan) {
        if let Some(depth) = stack.bids.partition_point(|&bid| bid > salary).checked_sub(1) {
            first = first.min(stack.times[depth]);
        }
    }
    first
}

fn main() {
    let mut next = plain_io::numbers();
    let [n, q, k] = [(); 3].map(|()| next() as usize);
    let rows = Vec::from_iter((0..n * (k + 1)).map(|_| next()));
    let plan = |time: usize| &rows[time * (k + 1) + 1..][..k];
    let mut stacks = Vec::from_iter((0..k).map(|_| Stack { bids: vec![], times: vec![] }));
    let mut endings = vec![0; n];
    for time in (0..n).rev() {
        endings[time] = *endings.get(first_replacement(&stacks, plan(time))).unwrap_or(&time);
        let employee = rows[time * (k + 1)] as usize - 1;
        let (Stack { bids, times }, bid) = (&mut stacks[employee], plan(time)[employee]);
        while bids.pop_if(|top| *top <= bid).is_some() {
            times.pop();
        }
        bids.push(bid);
        times.push(time);
    }
    let (mut out, mut query) =
        (std::io::BufWriter::with_capacity(1 << 17, std::io::stdout()), vec![0; k]);
    for _ in 0..q {
        query.fill_with(&mut next);
        let ending = endings.get(first_replacement(&stacks, &query));
        plain_io::print_row(&mut out, ending.map_or(&query, |&time| plan(time)));
    }
}
