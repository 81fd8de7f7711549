//! The processors that binaries are built for.

use std::fmt;

/// A family of file formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// ELF.
    Elf,
    /// PE, and COFF objects.
    Pe,
    /// Mach-O.
    MachO,
    /// WebAssembly.
    Wasm,
}

/// The processor that a binary runs on, and the format that its system loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Machine {
    /// The format.
    pub format: Format,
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
        format: if cfg!(windows) {
            Format::Pe
        } else if cfg!(target_vendor = "apple") {
            Format::MachO
        } else if cfg!(target_family = "wasm") {
            Format::Wasm
        } else {
            Format::Elf
        },
        architecture: std::env::consts::ARCH,
        bits: usize::BITS,
        is_big_endian: cfg!(target_endian = "big"),
    };

    /// That of an archive with no objects.
    pub(crate) const UNKNOWN: Self = Self { architecture: "unknown", ..Self::CURRENT };
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let order = if self.is_big_endian { ", big-endian" } else { "" };
        let format = match self.format {
            Format::Elf => "ELF",
            Format::Pe => "PE",
            Format::MachO => "Mach-O",
            Format::Wasm => "WebAssembly",
        };
        write!(f, "{} ({}-bit {format}{order})", self.architecture, self.bits)
    }
}
