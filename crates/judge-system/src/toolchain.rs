//! How Apple's compilers and linker differ from the others.

const IS_APPLE: bool = cfg!(target_vendor = "apple");

/// Apple's `g++` is Clang, which has no `bits/stdc++.h`. Homebrew names its GCC by the version.
pub const CPP_COMPILERS: &[&str] =
    if IS_APPLE { &["g++-16", "g++-15", "g++-14", "g++-13", "g++"] } else { &["g++"] };
pub const LINKS_STATICALLY: bool = !IS_APPLE;
/// On macOS a limit cannot raise the stack past 64 MiB, and the linker can to 512.
pub const STACK_FLAG: Option<&str> =
    if IS_APPLE { Some("-Wl,-stack_size,0x20000000") } else { None };
/// They hold no file of the user's.
pub const FOLDERS: &[&str] = if IS_APPLE {
    &["/usr", "/Library/Developer", "/Applications", "/System", "/opt/homebrew"]
} else {
    &["/usr", "/lib", "/lib64"]
};
/// The first bytes of a native program.
pub const EXECUTABLE_MARK: &[u8] = if IS_APPLE { b"\xcf\xfa\xed\xfe" } else { b"\x7fELF" };
