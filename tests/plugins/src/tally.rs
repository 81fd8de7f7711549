//! The versions of one module.

/// A module that exports the `Counter` and `Range` in scope, with any further `fields`.
#[macro_export]
macro_rules! tally {
    ($name:literal, edition $edition:literal, step $step:literal, total: $total:ty, { $($fields:tt)* } $($methods:item)*) => {
        #[muster::module(name = $name, exports(Counter), start = Self::start, stop = Self::stop)]
        struct Tally {
            #[import]
            journal: muster::Import<dyn $crate::Journal>,
            #[state]
            total: std::sync::Mutex<$total>,
            #[param(default = $step)]
            step: muster::Param<$total>,
            $($fields)*
        }

        impl Tally {
            fn start(&mut self, _: &muster::Context) -> muster::Result<()> {
                self.journal.note(&format!("start {} {}", $name, $edition))?;
                self.journal.note(&format!("started {} {}", $name, $edition)).unwrap();
                Ok(())
            }

            fn stop(&mut self) {
                // Stands for what a worker flushes as it is joined.
                if self.journal.note("flush").is_err() {
                    *self.total() += 100;
                }
                self.journal.note(&format!("stop {} {}", $name, $edition)).unwrap();
            }

            fn total(&self) -> std::sync::MutexGuard<'_, $total> {
                self.total.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
            }
        }

        impl Counter for Tally {
            fn add(&self, steps: u64) -> u64 {
                let mut total = self.total();
                *total += steps as $total * self.step.get();
                *total as u64
            }

            fn within(&self, range: Range) -> bool {
                (range.low..range.high).contains(&self.add(0))
            }

            fn share(&self, parts: u64) -> u64 {
                let total = self.total();
                *total as u64 / parts
            }

            fn edition(&self) -> u32 {
                $edition
            }

            fn linger(&self) -> muster::Result<()> {
                self.journal.note("lingering")?;
                while self.journal.note("release").is_ok() {
                    std::thread::sleep(std::time::Duration::from_millis(1));
                }
                Ok(())
            }

            $($methods)*
        }
    };
}
