//! Memory for a model's parameters. N-tuple tables are accessed at random, so huge pages make them faster.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU32, Ordering};

use memmap2::MmapMut;
use plotwright_core::text::grouped;
use plotwright_core::{Error, ErrorKind, Result};

const LARGE_MODEL_BYTES: usize = 16 << 20;
const HEADROOM_BYTES: usize = 1536 << 20;

pub struct Floats(MmapMut);

/// Parameters that several threads update without locks (Hogwild). An update may occasionally overwrite another.
#[derive(Clone, Copy)]
pub struct SharedFloats<'a>(&'a [AtomicU32]);

impl Floats {
    pub fn zeros(count: usize) -> Result<Self> {
        let bytes = count * size_of::<f32>();
        // Check that a large model leaves memory for the games too. The trial mapping is never touched, so it is free.
        let headroom = MmapMut::map_anon(if bytes > LARGE_MODEL_BYTES { HEADROOM_BYTES } else { 1 });
        let memory = headroom.and_then(|_headroom| MmapMut::map_anon(bytes)).map_err(|cause| {
            let megabytes = grouped(bytes.div_ceil(1_000_000));
            Error::new(ErrorKind::Io, format!("cannot get {megabytes} MB of memory for the model: {cause}"))
        })?;
        // This is only a hint. If it fails, lookups are slower but still correct.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Self(memory))
    }

    pub fn share(&mut self) -> SharedFloats<'_> {
        let words: &mut [u32] = bytemuck::cast_slice_mut(&mut self.0);
        // SAFETY: an `AtomicU32` has the size, alignment and bits of a `u32`, and the borrow is exclusive.
        SharedFloats(unsafe { &*(std::ptr::from_mut(words) as *const [AtomicU32]) })
    }
}

impl Deref for Floats {
    type Target = [f32];

    #[inline]
    fn deref(&self) -> &[f32] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Floats {
    #[inline]
    fn deref_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

impl SharedFloats<'_> {
    pub fn count(self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> f32 {
        f32::from_bits(self.0[index].load(Ordering::Relaxed))
    }

    #[inline(always)]
    pub fn set(self, index: usize, value: f32) {
        self.0[index].store(value.to_bits(), Ordering::Relaxed);
    }

    /// Starts loading a parameter into the CPU's cache, without waiting for it.
    #[inline(always)]
    pub fn prefetch(self, index: usize) {
        let address = self.0.as_ptr().wrapping_add(index);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: SSE is part of x86-64, and a prefetch of any address is harmless.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = address;
    }
}
