//! The choice of instruction set, made once at run time.
#![allow(unsafe_code)]

/// An instruction set that this processor has. Holding a value is the proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Backend(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
enum Level {
    Portable,
    Avx2,
    Avx512,
}

impl Backend {
    /// Every back end that runs here, slowest first.
    pub fn available() -> impl Iterator<Item = Backend> {
        let levels = [Level::Portable, Level::Avx2, Level::Avx512].iter();
        levels.take_while(|level| level.detected()).map(|&level| Backend(level))
    }

    /// The fastest back end that runs here.
    pub fn best() -> Backend {
        Backend::available().last().unwrap_or(Backend(Level::Portable))
    }

    /// `portable`, `avx2` or `avx512`.
    pub fn name(self) -> &'static str {
        ["portable", "avx2", "avx512"][self.0 as usize]
    }

    /// Whether AVX2, BMI1, BMI2 and POPCNT may be used.
    pub fn has_avx2(self) -> bool {
        self.0 >= Level::Avx2
    }

    /// Whether AVX-512F may be used as well.
    pub fn has_avx512(self) -> bool {
        self.0 >= Level::Avx512
    }

    /// Runs `kernel`, compiled for AVX2 where this back end has it. Only inlined code gains, so
    /// mark the closure and what it calls `#[inline(always)]`.
    #[inline(always)]
    pub fn vectorised<R>(self, kernel: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2() {
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
            fn with_avx2<R>(kernel: impl FnOnce() -> R) -> R {
                kernel()
            }
            // SAFETY: `has_avx2` holds only after these features were detected.
            return unsafe { with_avx2(kernel) };
        }
        kernel()
    }
}

impl Level {
    /// Whether the processor has what this level adds to the one before.
    fn detected(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => {
                is_x86_feature_detected!("avx2")
                    && is_x86_feature_detected!("bmi1")
                    && is_x86_feature_detected!("bmi2")
                    && is_x86_feature_detected!("popcnt")
            }
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => is_x86_feature_detected!("avx512f"),
            other => other == Level::Portable,
        }
    }
}
