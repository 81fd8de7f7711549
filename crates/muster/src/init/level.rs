//! When an init function runs.

use core::fmt;

/// When an init function runs. Lower ranks run first.
///
/// The eight named levels have the ranks 100 to 800, so there is room for your own:
///
/// ```
/// use muster::init::Level;
///
/// const NETWORK: Level = Level::new(Level::DEVICE.rank() + 10);
///
/// #[muster::init(NETWORK)]
/// fn get_address() {}
/// # fn main() {}
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(i16);

macro_rules! levels {
    ($($constant:ident $word:ident $rank:literal,)*) => {
        impl Level {
            $(
                #[doc = concat!("`", stringify!($word), "`, of rank ", $rank, ".")]
                pub const $constant: Self = Self($rank);
            )*
        }

        /// The words that `#[init]` takes.
        #[expect(non_upper_case_globals, missing_docs)]
        pub mod levels {
            $(pub const $word: super::Level = super::Level::$constant;)*
        }

        /// Its name, or for a level of your own its rank.
        impl fmt::Display for Level {
            #[inline]
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self.0 {
                    $($rank => f.pad(stringify!($word)),)*
                    rank => rank.fmt(f),
                }
            }
        }
    };
}

levels! {
    EARLY early 100,
    CORE core 200,
    POSTCORE postcore 300,
    ARCH arch 400,
    SUBSYS subsys 500,
    FS fs 600,
    DEVICE device 700,
    LATE late 800,
}

impl Level {
    /// The level of this rank.
    #[inline]
    pub const fn new(rank: i16) -> Self {
        Self(rank)
    }

    /// Its rank.
    #[inline]
    pub const fn rank(self) -> i16 {
        self.0
    }

    /// The `order` of an entry that has `order` within this level.
    #[doc(hidden)]
    #[inline]
    pub const fn position(self, order: i16) -> i32 {
        ((self.0 as i32) << 16) + (order as i32 - i16::MIN as i32)
    }

    #[inline]
    pub(super) const fn of_position(position: i32) -> Self {
        Self((position >> 16) as i16)
    }
}
