//! Lets one program start and print on every platform.

#![cfg_attr(target_os = "none", no_std)]

use core::fmt::Arguments;

use muster::CText;

/// Prints a line.
#[macro_export]
macro_rules! say {
    ($($format:tt)*) => { $crate::print(format_args!("{}\n", format_args!($($format)*))) };
}

/// Prints a label and some items on a line.
pub fn say_all(label: &str, items: impl IntoIterator<Item: core::fmt::Display>) {
    print(format_args!("{label}:"));
    items.into_iter().for_each(|item| print(format_args!(" {item}")));
    say!("");
}

/// Lets other languages print text.
#[unsafe(no_mangle)]
pub extern "C" fn harness_text(text: CText) {
    print(format_args!("{text}"));
}

/// Lets other languages print a space and a number.
#[unsafe(no_mangle)]
pub extern "C" fn harness_number(number: i32) {
    print(format_args!(" {number}"));
}

core::cfg_select! {
    target_os = "none" => {
        #[cfg(target_arch = "arm")]
        pub use cortex_m_rt::entry;
        #[cfg(target_arch = "riscv32")]
        pub use riscv_rt::entry;
        pub use semihosting::process::exit;

        /// Prints through the debugger.
        pub fn print(text: Arguments<'_>) {
            semihosting::print!("{text}");
        }
    }
    target_os = "unknown" => {
        /// Prints through `support/run_wasm.mjs`.
        pub fn print(text: Arguments<'_>) {
            #[link(wasm_import_module = "harness")]
            unsafe extern "C" {
                safe fn write(bytes: *const u8, count: usize);
            }
            let text = text.to_string();
            write(text.as_ptr(), text.len());
        }
    }
    _ => {
        /// Prints on standard output.
        pub fn print(text: Arguments<'_>) {
            print!("{text}");
        }
    }
}

/// Makes a function the program's start.
#[macro_export]
macro_rules! start {
    ($test:path) => {
        #[cfg(target_os = "none")]
        #[$crate::entry]
        fn main() -> ! {
            $test();
            $crate::exit(0)
        }

        #[cfg(not(target_os = "none"))]
        fn main() {
            $test();
        }
    };
}
