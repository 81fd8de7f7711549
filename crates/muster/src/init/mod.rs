//! Start-up functions in levels, as in the Linux kernel's initcalls.
//!
//! ```
//! #[muster::init(device, stop = close_port)]
//! fn open_port() -> Result<(), std::io::Error> {
//!     Ok(())
//! }
//!
//! fn close_port() {}
//!
//! /// Runs first, wherever it is defined.
//! #[muster::init(core)]
//! fn start_clocks() {}
//!
//! fn main() -> Result<(), muster::init::Error> {
//!     muster::init::run()?;
//!     muster::init::teardown();
//!     Ok(())
//! }
//! ```
//!
//! Functions from `muster_init.h` are in the same collection, `muster.init`, and either language's
//! runner starts them all. Each function runs at most once in a process.

// Functions here are `#[inline]` so that only the programs that use them compile them.
#![expect(clippy::result_large_err, reason = "an error holds its text, since there may be no heap")]

mod error;
pub(crate) mod function;
pub(crate) mod level;
mod runner;
pub(crate) mod system;

pub use error::{Error, ErrorKind};
pub use level::Level;
pub use runner::{Outcome, Runner, Step, teardown};

#[doc(inline)]
pub use crate::__init_before_main as before_main;

/// Runs every init function that has not run, level by level.
///
/// # Errors
///
/// See [`Runner::run`].
#[inline]
pub fn run() -> Result<(), Error> {
    Runner::new().run()
}

/// Runs the init functions before `main`, for a test harness whose `main` is not yours.
///
/// If one fails, the process prints why and exits with status 1; without `std` it panics.
///
/// ```
/// muster::init::before_main!();
/// # fn main() {}
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __init_before_main {
    () => {
        const _: () = {
            $crate::__before_main!($crate::__private::run_or_exit);
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __init {
    (fn $item:ident $name:literal [$level:expr $(, order = $order:expr)? $(, stop = $stop:expr)? $(,)?]) => {
        $crate::__entry!(
            const {
                static __MUSTER_STATE: $crate::__private::InitState = $crate::__private::InitState::new();
                extern "C" fn __muster_start(reason: &mut $crate::__private::Reason) -> i32 {
                    reason.catch($item)
                }
                extern "C" fn __muster_stop() {
                    $(let stop: fn() = $stop; stop();)?
                }
                $crate::__private::InitFunction::new(__muster_start, __muster_stop, &__MUSTER_STATE)
            },
            $name,
            $crate::__private::INIT,
            [],
            [{
                use $crate::__private::levels::*;
                $crate::init::Level::position($level, $crate::__entry!(@or [$($order)?] 0))
            }]
        );
    };
    (fn $item:ident $name:literal [$level:expr, stop = $stop:expr, order = $order:expr $(,)?]) => {
        $crate::__init!(fn $item $name [$level, order = $order, stop = $stop]);
    };
    ($($other:tt)*) => {
        ::core::compile_error!(
            "put `#[init(LEVEL, order = 0, stop = function)]` on a function; \
             `order` and `stop` are optional"
        );
    };
}
