//! The eight bytes that begin every record.

/// The format version that this crate reads and writes.
pub const VERSION: u8 = 1;

/// What a record stands for. A reader skips kinds that it does not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind(pub u8);

impl Kind {
    /// Says nothing. It makes sure that the section exists.
    pub const MARKER: Self = Self(1);
    /// The declaration of a collection.
    pub const COLLECTION: Self = Self(2);
    /// An entry of a private collection. Its first reference is to that collection.
    pub const PRIVATE_ENTRY: Self = Self(3);
    /// An entry of a named collection.
    pub const NAMED_ENTRY: Self = Self(4);
    /// The description of a module.
    pub const MODULE: Self = Self(5);
}

/// How a record refers to the thing that it stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form(pub u8);

impl Form {
    /// There is no reference.
    pub const NONE: Self = Self(0);
    /// A pointer to the thing.
    pub const POINTER: Self = Self(1);
    /// A function pointer, which is itself the thing.
    pub const FUNCTION: Self = Self(2);
    /// A 32-bit offset from the reference to the thing.
    pub const RELATIVE: Self = Self(3);
    /// A 32-bit offset from the reference to a function. The thing is a pointer to that function.
    pub const RELATIVE_FUNCTION: Self = Self(4);
}

/// The start of a record, exactly as it is stored. It keeps this layout in every format version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Header {
    /// The format version. It is never zero, which tells a record from padding.
    pub version: u8,
    /// The number of its [`Kind`].
    pub kind: u8,
    /// The number of its [`Form`].
    pub form: u8,
    /// How many bytes of references follow the header.
    pub references: u8,
    /// The size of the whole record, little-endian: a multiple of [`Header::ALIGN`].
    pub size: [u8; 4],
}

impl Header {
    /// The size of a header in bytes.
    pub const SIZE: usize = 8;
    /// Records begin and end at multiples of this.
    pub const ALIGN: usize = 4;

    /// The header of a record of `size` bytes in the current format version.
    pub const fn new(kind: Kind, form: Form, references: u8, size: u32) -> Self {
        Self { version: VERSION, kind: kind.0, form: form.0, references, size: size.to_le_bytes() }
    }

    /// Reads a header.
    #[inline]
    pub const fn from_bytes(bytes: [u8; Self::SIZE]) -> Self {
        let [version, kind, form, references, size @ ..] = bytes;
        Self { version, kind, form, references, size }
    }
}
