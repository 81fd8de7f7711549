//! A test runner. One macro defines and registers each test, and they run in source order.

use std::process::ExitCode;

#[muster::collection]
static TESTS: muster::List<fn() -> bool>;

macro_rules! test {
    ($name:ident $body:block) => {
        #[muster::register(TESTS)]
        fn $name() -> bool $body
    };
}

test!(text_has_a_length { "four".len() == 4 });
test!(numbers_parse { "12".parse() == Ok(12) });

fn main() -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    for test in TESTS.entries() {
        let name = test.name().unwrap_or_default();
        if test.value()() {
            println!("{name}: ok");
        } else {
            println!("{name}: failed at {}:{}", test.file(), test.line());
            status = ExitCode::FAILURE;
        }
    }
    status
}
