//! `prime(p)`

use super::{Check, Plan, PropertyKind};
use crate::range::{self, Range};

pub static PROPERTY: PropertyKind = PropertyKind {
    name: "prime",
    english: "{all} is prime",
    chinese: "{all} 是质数",
    check: Check::Value { holds, narrow },
    plan: Plan::NONE,
    cpp: r#"
// These twelve bases decide every number below 2^64.
inline bool is_prime(Number number) {
    if (number < 2 || number >> 64) return false;
    const unsigned __int128 n = number;
    for (unsigned base : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
        if (n % base == 0) return n == base;
        unsigned __int128 odd = n - 1, value = 1, square = base;
        while (odd % 2 == 0) odd /= 2;
        for (unsigned __int128 left = odd; left; left /= 2, square = square * square % n) {
            if (left % 2) value = value * square % n;
        }
        bool passes = value == 1;
        for (; odd < n - 1; odd *= 2, value = value * value % n) passes |= value == n - 1;
        if (!passes) return false;
    }
    return true;
}
"#,
};

/// The last below 2^64, where the test ends.
const LARGEST: i128 = u64::MAX as i128 - 58;

fn holds(number: i128) -> bool {
    u64::try_from(number).is_ok_and(primal_check::miller_rabin)
}

fn narrow(Range { low, high }: Range) -> Option<Range> {
    let low = (low.max(2)..=high.min(LARGEST)).find(|&it| holds(it))?;
    // A name with no bound has to stay so, to be told as such.
    if high > range::LARGEST {
        return Some(Range::new(low, high));
    }
    Some(Range::new(low, (low..=high.min(LARGEST)).rfind(|&it| holds(it))?))
}
