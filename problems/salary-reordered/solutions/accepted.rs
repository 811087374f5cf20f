//! All queries at once. Queries that have the same plan on the desk move as one group. Each
//! employee has a heap of the groups by their salary, so an attempt pops just those it replaces.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut words = text.split_ascii_whitespace().map(|word| word.parse::<u32>().unwrap());
    let mut take = |count: u32| Vec::from_iter(words.by_ref().take(count as usize));
    let [k, n, q] = take(3)[..] else { panic!("no header") };
    let attempts = Vec::from_iter((0..n).map(|_| (take(1)[0] as usize - 1, take(k))));
    let mut plans = Vec::from_iter((0..q).map(|_| take(k)));

    let by_salary =
        |employee| (0..q).map(|it| Reverse((plans[it as usize][employee], it))).collect();
    let mut heaps: Vec<BinaryHeap<_>> = (0..k as usize).map(by_salary).collect();
    let mut successor = Vec::from_iter(0..q);
    for (employee, plan) in attempts {
        let (group, mut succeeded) = (plans.len() as u32, false);
        while heaps[employee].peek().is_some_and(|lowest| lowest.0 .0 < plan[employee]) {
            let Reverse((_, replaced)) = heaps[employee].pop().unwrap();
            if successor[replaced as usize] == replaced {
                (successor[replaced as usize], succeeded) = (group, true);
            }
        }
        if succeeded {
            heaps.iter_mut().zip(&plan).for_each(|(heap, &pay)| heap.push(Reverse((pay, group))));
            successor.push(group);
            plans.push(plan);
        }
    }
    for group in (0..successor.len()).rev() {
        successor[group] = successor[successor[group] as usize];
    }
    for &group in &successor[..q as usize] {
        println!("{}", Vec::from_iter(plans[group as usize].iter().map(u32::to_string)).join(" "));
    }
}
