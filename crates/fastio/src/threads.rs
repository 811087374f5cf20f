//! Threads for jobs of a few milliseconds.
//!
//! Linux may queue a new thread behind its parent, and move it to an idle core only at the next
//! tick, by when such a job is over. So the parent yields, and a thread that finds itself on the
//! parent's core steps aside at once.
#![allow(unsafe_code)]

/// Runs `drain` on this thread and on `threads - 1` others. Each call must take jobs until none
/// are left, because a thread may fail to start.
pub fn on_threads(threads: usize, drain: impl Fn() + Sync) {
    run(threads, &drain);
}

/// It is not generic, as the code that starts threads is large, and solvers have many callers.
fn run(threads: usize, drain: &(dyn Fn() + Sync)) {
    std::thread::scope(|scope| {
        for number in 1..threads {
            let parent = cores::current();
            _ = std::thread::Builder::new().spawn_scoped(scope, move || {
                if cores::current() == parent {
                    cores::move_on(parent, number);
                }
                drain();
            });
            std::thread::yield_now();
        }
        drain();
    });
}

#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
mod cores {
    /// The C library's `cpu_set_t`.
    type Set = [u64; 16];
    const CORES: usize = 8 * size_of::<Set>();

    unsafe extern "C" {
        safe fn sched_getcpu() -> i32;
        fn sched_getaffinity(thread: i32, size: usize, set: *mut Set) -> i32;
        fn sched_setaffinity(thread: i32, size: usize, set: *const Set) -> i32;
    }

    pub fn current() -> usize {
        sched_getcpu() as usize % CORES
    }

    /// Moves this thread `steps` allowed cores past `from`, and leaves it free to move again.
    pub fn move_on(from: usize, steps: usize) {
        let (mut allowed, mut target): (Set, Set) = Default::default();
        // SAFETY: the set has the size given. A failure leaves it empty.
        unsafe { sched_getaffinity(0, size_of::<Set>(), &mut allowed) };
        let mut others = (1..CORES)
            .map(|step| (from + step) % CORES)
            .filter(|core| allowed[core / 64] >> (core % 64) & 1 == 1);
        if let Some(core) = others.nth(steps - 1) {
            target[core / 64] = 1 << (core % 64);
            for set in [target, allowed] {
                // SAFETY: the set has the size given.
                unsafe { sched_setaffinity(0, size_of::<Set>(), &set) };
            }
        }
    }
}

#[cfg(not(all(target_os = "linux", target_pointer_width = "64")))]
mod cores {
    pub fn current() -> usize {
        0
    }

    pub fn move_on(_: usize, _: usize) {}
}
