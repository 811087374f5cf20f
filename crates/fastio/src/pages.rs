//! Memory straight from the kernel. At these speeds, faults on 4 KiB pages cost more than solving.
#![allow(unsafe_code)]

use std::sync::OnceLock;

/// Set while a solver is the whole program. A failed allocation then ends it as any other error
/// does, where the standard library would abort.
pub static SOLVER_NAME: OnceLock<&str> = OnceLock::new();

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
pub use self::linux::{HugePages, Mapping};
#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
pub use self::other::{HugePages, Mapping};

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod linux {
    use std::alloc::{GlobalAlloc, Layout, System};
    use std::ffi::c_void;
    use std::fs::File;
    use std::os::fd::AsRawFd;
    use std::ptr::null_mut;
    use std::sync::Mutex;

    const PROT_READ: i32 = 1;
    const PROT_WRITE: i32 = 2;
    const MAP_PRIVATE: i32 = 2;
    const MAP_ANONYMOUS: i32 = 0x20;
    const MREMAP_MAYMOVE: i32 = 1;
    const MADV_HUGEPAGE: i32 = 14;
    const HUGE_PAGE: usize = 2 << 20;

    unsafe extern "C" {
        fn mmap(
            at: *mut c_void,
            len: usize,
            prot: i32,
            flags: i32,
            fd: i32,
            offset: i64,
        ) -> *mut c_void;
        fn mremap(at: *mut c_void, len: usize, new_len: usize, flags: i32, ...) -> *mut c_void;
        fn munmap(at: *mut c_void, len: usize) -> i32;
        fn madvise(at: *mut c_void, len: usize, advice: i32) -> i32;
        fn write(fd: i32, bytes: *const c_void, len: usize) -> isize;
        fn _exit(code: i32) -> !;
    }

    fn checked(block: *mut u8) -> *mut u8 {
        static ENDING: Mutex<()> = Mutex::new(());
        if let (true, Some(name)) = (block.is_null(), super::SOLVER_NAME.get()) {
            // Other threads may run out too, and one line is enough.
            let _alone = ENDING.lock();
            // SAFETY: the pointers and lengths are those of live strings.
            unsafe {
                for part in [*name, ": out of memory\n"] {
                    write(2, part.as_ptr().cast(), part.len());
                }
                _exit(2);
            }
        }
        block
    }

    fn or_null(mapped: *mut c_void) -> *mut u8 {
        if mapped as isize == -1 { null_mut() } else { mapped.cast() }
    }

    /// A file's bytes, read-only.
    pub struct Mapping(*mut u8, usize);

    impl Mapping {
        pub fn new(file: &File, len: usize) -> Option<Mapping> {
            // Not populated: the threads that read it then share the faults.
            // SAFETY: the kernel picks a free address, so no existing memory changes.
            let start = or_null(unsafe {
                mmap(null_mut(), len, PROT_READ, MAP_PRIVATE, file.as_raw_fd(), 0)
            });
            (!start.is_null()).then(|| Mapping(start, len))
        }

        pub fn bytes(&self) -> &[u8] {
            // SAFETY: the range stays mapped until drop. As with any mapped file, nobody may
            // rewrite it meanwhile; the manual says so.
            unsafe { std::slice::from_raw_parts(self.0, self.1) }
        }
    }

    impl Drop for Mapping {
        fn drop(&mut self) {
            // SAFETY: this is the range that `new` mapped, and no borrow of it is left.
            unsafe { munmap(self.0.cast(), self.1) };
        }
    }

    /// A global allocator that asks for huge pages for large blocks.
    pub struct HugePages;

    /// The length of the mapping for a large block; `None` leaves the block to the system.
    fn mapped_len(size: usize, layout: Layout) -> Option<usize> {
        (size >= HUGE_PAGE / 8 && layout.align() <= 4096).then(|| size.next_multiple_of(HUGE_PAGE))
    }

    fn map_zeroed(len: usize) -> *mut u8 {
        // SAFETY: the kernel picks a free address, and the advice changes no contents.
        unsafe {
            let start =
                mmap(null_mut(), len, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            madvise(start, len, MADV_HUGEPAGE);
            or_null(start)
        }
    }

    // SAFETY: a block's layout alone decides whether it is a mapping of its own or the system's, so
    // it goes back to where it came from. Mappings are page-aligned and cover the size asked for.
    unsafe impl GlobalAlloc for HugePages {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            // SAFETY: the caller's contract is passed on.
            let small = || unsafe { System.alloc(layout) };
            checked(mapped_len(layout.size(), layout).map_or_else(small, map_zeroed))
        }

        unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
            // SAFETY: the caller's contract is passed on.
            let small = || unsafe { System.alloc_zeroed(layout) };
            checked(mapped_len(layout.size(), layout).map_or_else(small, map_zeroed))
        }

        unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
            // SAFETY: the caller owns the block, which was allocated with this layout.
            unsafe {
                match mapped_len(layout.size(), layout) {
                    Some(len) => _ = munmap(block.cast(), len),
                    None => System.dealloc(block, layout),
                }
            }
        }

        unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
            // SAFETY: as in `dealloc`; the caller vouches for `size`, and the copy fits both blocks.
            unsafe {
                if let (Some(len), Some(new_len)) =
                    (mapped_len(layout.size(), layout), mapped_len(size, layout))
                {
                    return checked(or_null(mremap(block.cast(), len, new_len, MREMAP_MAYMOVE)));
                }
                let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                    self.dealloc(block, layout);
                }
                moved
            }
        }
    }
}

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
mod other {
    pub use std::alloc::System as HugePages;

    pub enum Mapping {}

    impl Mapping {
        pub fn new(_: &std::fs::File, _: usize) -> Option<Mapping> {
            None
        }

        pub fn bytes(&self) -> &[u8] {
            match *self {}
        }
    }
}
