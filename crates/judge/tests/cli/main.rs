//! The `judge` binary, run as a user would: in an empty folder of its own.

mod basics;
mod languages;
mod own_problems;
mod running;
mod stressing;
mod support;
mod test_folders;
