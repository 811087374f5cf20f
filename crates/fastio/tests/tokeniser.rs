//! The reader against `str::parse`, and the writer against `format!`, on every back end.

use fastio::{Backend, Error, Integer, Reader, Writer};
use judge_base::dice::Dice;

/// Mostly plain numbers, so that the vector code runs, with one token in `oddness` of any kind.
fn random_text(dice: &mut Dice, tokens: usize, oddness: usize) -> Vec<u8> {
    const ODD: [&str; 14] = [
        "-",
        "+",
        "-0",
        "+7",
        "2147483647",
        "2147483648",
        "-2147483649",
        "9223372036854775807",
        "9223372036854775808",
        "-9223372036854775808",
        "00000000000000000000000012",
        "1-1",
        "é",
        "4294967297",
    ];
    let (mut text, highest) = (Vec::new(), dice.any_scale(2_000_000_000));
    for _ in 0..tokens {
        match dice.below(3 * oddness) {
            0 => text.extend(ODD[dice.below(ODD.len())].bytes()),
            1 => text.extend([b'1', dice.word() as u8, b'2']),
            2 => text.extend(b"\r\n\t\x0c  ".repeat(dice.below(15)).iter().chain(b"0")),
            _ => text.extend((dice.any_scale(highest) - 1).to_string().bytes()),
        }
        text.push(b"   \n"[dice.below(4)]);
    }
    text.truncate(text.len().saturating_sub(dice.below(2)));
    text
}

/// Reads in batches of `batch`, and checks every value, every offset and where it stops.
fn check<T: Integer>(text: &[u8], batch: usize) {
    let tokens = text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
    let parse = |token: &[u8]| {
        let end = token.as_ptr_range().end.addr() - text.as_ptr().addr();
        Some((str::from_utf8(token).ok()?.parse::<i64>().ok()?, end as u32))
    };
    let right: Vec<_> = tokens.map(parse).collect();
    for backend in Backend::available() {
        let mut reader = Reader::new(text, backend).unwrap();
        let readable = right.chunks(batch).all(|right| {
            let mut values = vec![T::from(0); right.len()];
            let result = reader.fill(&mut values, |index| format!("<{index}>"));
            let flaw = right.iter().position(|it| it.is_none_or(|it| T::try_from(it.0).is_err()));
            match (result, flaw) {
                (Ok(ends), None) => {
                    let read =
                        values.iter().zip(&ends[1..]).map(|(&it, &end)| Some((it.into(), end)));
                    assert_eq!(Vec::from_iter(read), right, "{}", text.escape_ascii());
                }
                (Err(Error::TooWide), Some(flaw)) => assert!(right[flaw].is_some()),
                (Err(error), Some(flaw)) => {
                    assert!(
                        right[flaw].is_none() && error.to_string().contains(&format!("<{flaw}>"))
                    );
                }
                (result, _) => panic!("{backend:?}: {result:?} for {}", text.escape_ascii()),
            }
            flaw.is_none()
        });
        if readable {
            assert!(reader.finish().is_ok() && reader.count("more").is_err());
        }
    }
}

#[test]
fn reads_what_str_parse_reads() {
    let mut dice = Dice::new(1);
    for _ in 0..1500 {
        let [tokens, oddness, batch] = [3000, 4000, 3000].map(|most| dice.any_scale(most) as usize);
        let text = random_text(&mut dice, tokens, oddness).into_boxed_slice();
        check::<i32>(&text, batch);
        check::<i64>(&text, batch);
    }
}

#[test]
fn a_token_of_any_length_may_stand_at_any_offset() {
    for length in 1..=20 {
        for offset in 0..130 {
            let (before, after) =
                ("7 ".repeat(offset / 2) + &" ".repeat(offset % 2), " 3".repeat(70));
            let text = format!("{before}{}{after}", &"12345678901234567890"[..length]);
            check::<i32>(text.as_bytes(), 1000);
            check::<i64>(text.as_bytes(), 1000);
        }
    }
}

/// A read outside the text would hit one of the two forbidden pages, and crash.
#[test]
#[cfg(unix)]
#[allow(unsafe_code)]
fn no_read_leaves_the_text() {
    use rustix::mm::{MapFlags, MprotectFlags, ProtFlags, mmap_anonymous, mprotect};
    // It is whole pages on every system. Asking for their size crashes under valgrind on some kernels.
    let size = 64 << 10;
    // SAFETY: the mapping is new and never unmapped, and the slice covers its usable middle.
    let page = unsafe {
        let all =
            mmap_anonymous(std::ptr::null_mut(), 3 * size, ProtFlags::empty(), MapFlags::PRIVATE);
        let middle = all.unwrap().byte_add(size);
        mprotect(middle, size, MprotectFlags::READ | MprotectFlags::WRITE).unwrap();
        std::slice::from_raw_parts_mut(middle.cast::<u8>(), size)
    };
    let mut dice = Dice::new(2);
    for tokens in 0..300 {
        let text = random_text(&mut dice, tokens, 10_000);
        for start in [0, size - text.len()] {
            page[start..][..text.len()].copy_from_slice(&text);
            check::<i32>(&page[start..][..text.len()], 1000);
        }
    }
}

#[test]
fn rows_come_out_canonical() {
    let (mut dice, mut written, mut right) = (Dice::new(3), Vec::new(), String::new());
    let mut writer = Writer::new(&mut written);
    for _ in 0..6000 {
        let tokens = dice.below(30) + 1;
        let text = String::from_utf8_lossy(&random_text(&mut dice, tokens, 20)).replace('\n', " ");
        let values = text.split_ascii_whitespace().map(str::parse).collect::<Result<Vec<i64>, _>>();
        if let Ok(values) = values {
            writer.row_from_text(text.trim_ascii_end().as_bytes()).unwrap();
            writer.row(values.iter().copied()).unwrap();
            right +=
                &(Vec::from_iter(values.iter().map(i64::to_string)).join(" ") + "\n").repeat(2);
        }
    }
    writer.finish().unwrap();
    assert!(right.len() > 1 << 18, "the rows should cross the writer's blocks");
    assert!(written == right.as_bytes());
}
