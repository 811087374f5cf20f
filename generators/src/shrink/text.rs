//! Shrinks an input of unknown format, as lines of tokens. Most guesses break the format, so this
//! is of use only where a validator rejects them.

use super::Fails;
use judge_model::Steps;
use judge_shrink::text::Format;
use judge_shrink::{Reducer, Trial};
use std::sync::mpsc::channel;

/// Shrinks until no step helps. The result is the last candidate that failed.
pub fn shrink(start: &str, fails: Fails<String>) -> String {
    let mut test =
        |input: &[u8]| String::from_utf8(input.to_vec()).map_or(Some(false), |text| fails(&text));
    String::from_utf8_lossy(&shrink_bytes(start.into(), None, &mut test)).into_owned()
}

pub(super) fn shrink_bytes(start: Vec<u8>, steps: Option<Steps>, fails: Fails<[u8]>) -> Vec<u8> {
    // The search wants a judge that threads can share, so it asks this thread from another.
    let (ask, questions) = channel();
    std::thread::scope(|scope| {
        let search = scope.spawn(move || {
            let oracle = |input: &[u8]| {
                let (reply, answer) = channel();
                ask.send((input.to_vec(), reply)).ok()?;
                answer.recv().ok()?
            };
            let mut reducer = Reducer::new(start, &oracle, 1, None);
            judge_shrink::text::shrink(&mut reducer, &Format { spec: None, steps });
            reducer.best().to_vec()
        });
        for (input, reply) in questions {
            let trial = fails(&input).map(|fails| if fails { Trial::Fails } else { Trial::Passes });
            reply.send(trial).expect("the search waits for each reply");
        }
        search.join().expect("the search does not panic")
    })
}
