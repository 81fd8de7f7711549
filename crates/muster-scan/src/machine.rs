//! The processors that binaries are built for.

use std::fmt;

/// The processor that a binary runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Machine {
    /// Its name as Rust's `target_arch` has it, or `unknown`.
    pub architecture: &'static str,
    /// The width of its pointers in bits.
    pub bits: u32,
    /// Its byte order.
    pub is_big_endian: bool,
}

impl Machine {
    /// The one that this program runs on.
    pub const CURRENT: Self = Self {
        architecture: std::env::consts::ARCH,
        bits: usize::BITS,
        is_big_endian: cfg!(target_endian = "big"),
    };
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let order = if self.is_big_endian { ", big-endian" } else { "" };
        write!(f, "{} ({}-bit{order})", self.architecture, self.bits)
    }
}
