//! Reads a problem's statement, offline and with no model. It knows no file and no process.
//! Internal: nothing here is a stable interface.
//!
//! 1. `page`: HTML, Markdown, TeX or copied text becomes sections, samples and limits.
//! 2. `sentences`: paragraphs become sentences, with their formulas in the signs of a spec.
//! 3. `layout`: the input section and the samples tell which values come in which lines.
//! 4. `rules`: formulas and stock phrases become rules. The phrases are in `phrases.txt`.
//! 5. `reading`: a rule counts if every sample keeps it. What binds and is left over is *unread*.
#![forbid(unsafe_code)]
#![allow(missing_docs)]

mod draft;
mod gaps;
mod layout;
mod output;
mod page;
mod phrases;
mod reading;
mod rules;
mod sentences;
mod variable;

pub use output::Comparison;
pub use page::{MOST_MIB, Page, Sample};
pub use reading::Reading;
