//! Shrinks an input of unknown format, as lines of tokens. Most guesses break the format, so this
//! is of use only where a validator rejects them.

use super::Fails;
use judge_shrink::{Reducer, Trial};
use std::sync::mpsc::channel;

/// Shrinks until no step helps. The result is the last candidate that failed.
pub fn shrink(start: &str, fails: Fails<String>) -> String {
    // The search wants a judge that threads can share, so it asks this thread from another.
    let (ask, questions) = channel();
    std::thread::scope(|scope| {
        let search = scope.spawn(move || {
            let oracle = |input: &[u8]| {
                let Ok(input) = String::from_utf8(input.to_vec()) else {
                    return Some(Trial::Invalid);
                };
                let (reply, answer) = channel();
                ask.send((input, reply)).ok()?;
                answer.recv().ok()?
            };
            let mut reducer = Reducer::new(start.into(), &oracle, 1, None);
            judge_shrink::text::shrink(&mut reducer);
            String::from_utf8_lossy(reducer.best()).into_owned()
        });
        for (input, reply) in questions {
            _ = reply
                .send(fails(&input).map(|fails| if fails { Trial::Fails } else { Trial::Passes }));
        }
        search.join().expect("the search does not panic")
    })
}
