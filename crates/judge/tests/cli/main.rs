//! The `judge` binary, run as a user would: in an empty folder of its own.

mod basics;
mod builds;
mod bundling;
mod checkers;
mod contest;
mod exports;
mod generators;
mod guessing;
mod interaction;
mod languages;
mod layers;
mod leftovers;
mod listening;
mod own_problems;
mod packages;
mod running;
mod shortcuts;
mod specs;
mod standalone;
mod stressing;
mod support;
mod test_folders;
