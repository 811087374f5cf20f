//! Too slow: it finds each replacement quickly, but follows them anew for every query.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<u32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let order = if cfg!(reordered) { [1, 2, 0] } else { [0, 1, 2] };
    let [n, _, k] = order.map(|position| numbers[position] as usize);
    let (attempts, queries) = numbers[3..].split_at(n * (k + 1));
    let row = |time: usize| &attempts[time * (k + 1)..][..k + 1];
    let first = |stacks: &[Vec<(u32, usize)>], plan: &[u32]| {
        let nearest = stacks.iter().zip(plan).filter_map(|(stack, &salary)| {
            stack[..stack.partition_point(|&(bid, _)| bid > salary)].last()
        });
        nearest.map(|&(_, time)| time).min()
    };
    let mut stacks = vec![Vec::new(); k];
    let mut next = vec![None; n];
    for time in (0..n).rev() {
        next[time] = first(&stacks, &row(time)[1..]);
        let employee = row(time)[0] as usize;
        let (stack, bid) = (&mut stacks[employee - 1], row(time)[employee]);
        stack.truncate(stack.partition_point(|&(later, _)| later > bid));
        stack.push((bid, time));
    }
    for query in queries.chunks(k) {
        let chain = std::iter::successors(first(&stacks, query), |&time| next[time]);
        let plan = chain.last().map_or(query, |time| &row(time)[1..]);
        println!("{}", Vec::from_iter(plan.iter().map(u32::to_string)).join(" "));
    }
}
