//! All queries at once. Queries that have the same plan on the desk move as one group. Each
//! employee has a heap of the groups by their salary, so an attempt pops just those it replaces.

use std::collections::BinaryHeap;
use std::io::Write;

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut words = text.split_ascii_whitespace().map(|word| word.parse::<u32>().unwrap());
    let mut take = |count: u32| Vec::from_iter(words.by_ref().take(count as usize));
    let [k, n, q] = take(3)[..] else { panic!("no header") };
    let attempts = Vec::from_iter((0..n).map(|_| (take(1)[0] as usize - 1, take(k))));
    let mut plans = Vec::from_iter((0..q).map(|_| take(k)));

    // The lowest salary is on top.
    let entry = |salary: u32, group: u32| u64::from(!salary) << 32 | u64::from(group);
    let by_salary = |employee| (0..q).map(|it| entry(plans[it as usize][employee], it)).collect();
    let mut heaps: Vec<BinaryHeap<_>> = (0..k as usize).map(by_salary).collect();
    let mut successor = Vec::from_iter(0..q);
    for (employee, plan) in attempts {
        let (group, mut succeeded) = (plans.len() as u32, false);
        while heaps[employee].peek().is_some_and(|&top| top > entry(plan[employee], !0)) {
            let replaced = heaps[employee].pop().unwrap() as u32;
            if successor[replaced as usize] == replaced {
                (successor[replaced as usize], succeeded) = (group, true);
            }
        }
        if succeeded {
            heaps.iter_mut().zip(&plan).for_each(|(heap, &pay)| heap.push(entry(pay, group)));
            successor.push(group);
            plans.push(plan);
        }
    }
    for group in (0..successor.len()).rev() {
        successor[group] = successor[successor[group] as usize];
    }
    let mut out = std::io::BufWriter::new(std::io::stdout());
    for &group in &successor[..q as usize] {
        plans[group as usize].iter().for_each(|salary| write!(out, "{salary} ").unwrap());
        writeln!(out).unwrap();
    }
}
