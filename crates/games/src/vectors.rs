//! SIMD dispatch for code that gains little from being compiled for every instruction set.

/// Like `fearless_simd::dispatch!`, but on x86-64 it compiles only two copies of the code, for AVX2 and for SSE2. Every
/// further copy would lengthen the build.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch_coarsely {
    ($level:expr, $simd:pat => $work:expr) => {
        match $level.as_avx2() {
            Some(avx2) => fearless_simd::Simd::vectorize(
                avx2,
                #[inline(always)]
                || {
                    let $simd = avx2;
                    $work
                },
            ),
            None => {
                let $simd = fearless_simd::Level::baseline().as_sse2().expect("SSE2 is part of x86-64");
                $work
            }
        }
    };
}

#[cfg(not(target_arch = "x86_64"))]
macro_rules! dispatch_coarsely {
    ($level:expr, $simd:pat => $work:expr) => {
        fearless_simd::dispatch!($level, $simd => $work)
    };
}

pub(super) use dispatch_coarsely;
