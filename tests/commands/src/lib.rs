//! A named collection that libraries add to.

/// Each takes a number and gives one.
#[muster::collection(name = "test.commands")]
pub static COMMANDS: muster::Map<extern "C" fn(u32) -> u32>;

/// Every binary that links this crate has this entry.
#[muster::register(COMMANDS)]
extern "C" fn same(number: u32) -> u32 {
    number
}

/// A module whose library adds commands that multiply.
#[macro_export]
macro_rules! commands {
    ($module:literal $(, $name:ident * $factor:literal)*) => {
        #[muster::module(name = $module)]
        struct Pack;

        $(#[muster::register($crate::COMMANDS)]
        extern "C" fn $name(number: u32) -> u32 {
            number * $factor
        })*
    };
}
