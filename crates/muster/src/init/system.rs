//! What the runner takes from `std` where it has that.

use core::time::Duration;

use super::function::Reason;

core::cfg_select! {
    feature = "std" => {
        use std::sync::{LazyLock, Mutex};
        use std::time::Instant;

        /// WebAssembly with no system has `Instant`, but it panics.
        pub(super) const CLOCK: Option<fn() -> Duration> = if cfg!(target_os = "unknown") {
            None
        } else {
            static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
            Some(|| ORIGIN.elapsed())
        };

        /// Makes other threads wait. The thread that is inside may come in again.
        pub(super) fn exclusively<R>(work: impl FnOnce() -> R) -> R {
            struct Inside(bool);
            impl Drop for Inside {
                #[inline]
                fn drop(&mut self) {
                    IS_INSIDE.set(self.0);
                }
            }
            static LOCK: Mutex<()> = Mutex::new(());
            std::thread_local!(static IS_INSIDE: core::cell::Cell<bool> = const { core::cell::Cell::new(false) });

            let was = Inside(IS_INSIDE.replace(true));
            let _held = (!was.0).then(|| LOCK.lock());
            work()
        }

        pub(super) fn catch_panic(reason: &mut Reason, work: impl FnOnce(&mut Reason) -> bool) -> bool {
            let work = core::panic::AssertUnwindSafe(|| work(reason));
            std::panic::catch_unwind(work).unwrap_or_else(|payload| {
                reason.set(format_args!("it panicked: {}", crate::panic::message(payload)));
                false
            })
        }

        /// What `before_main!` runs.
        #[inline]
        pub extern "C" fn run_or_exit() {
            if let Err(error) = super::run() {
                std::eprintln!("error: {error}");
                std::process::exit(1);
            }
        }
    }
    _ => {
        pub(super) const CLOCK: Option<fn() -> Duration> = None;

        pub(super) fn exclusively<R>(work: impl FnOnce() -> R) -> R {
            work()
        }

        pub(super) fn catch_panic(reason: &mut Reason, work: impl FnOnce(&mut Reason) -> bool) -> bool {
            work(reason)
        }

        /// What `before_main!` runs.
        pub extern "C" fn run_or_exit() {
            super::run().unwrap_or_else(|error| panic!("{error}"));
        }
    }
}
