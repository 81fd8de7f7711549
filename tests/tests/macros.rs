//! Unusual but legal uses of the module macros.

#![forbid(unsafe_code, dead_code)]

use muster::{Context, Param};
use muster_host::{Host, Value};

mod framework {
    pub use muster as renamed;
}

#[derive(muster::Abi)]
#[muster(crate = framework::renamed)]
struct Nothing;

#[muster::interface(name = "test.odd", version = "1.0.0", crate = framework::renamed)]
trait Odd {
    #[allow(clippy::needless_arbitrary_self_type)]
    fn pick(self: &Self, _: Nothing, argument_0: u8) -> u8 {
        argument_0
    }

    #[deprecated]
    fn never_called(&self) {}

    #[expect(clippy::too_many_arguments)]
    fn long(&self, _: u8, _: u8, _: u8, _: u8, _: u8, _: u8, _: u8) {}

    fn wide(&self, #[opaque] out: &mut dyn std::fmt::Write, #[opaque] path: &std::path::Path) {
        write!(out, "{}", path.display()).unwrap();
    }
}

#[muster::module(exports(Odd), start = context, crate = framework::renamed)]
struct Oddity {
    #[param(default = Self::RATE, range = 0.0..=1.0)]
    rate: Param<f32>,
    #[param(default = -3)]
    offset: Param<i8>,
    #[param]
    flag: Param<bool>,
    #[cfg(false)]
    absent: Absent,
}

impl Oddity {
    const RATE: f32 = 0.1;
}

impl Odd for Oddity {}

fn context(it: &mut Oddity, _: &Context) -> muster::Result<()> {
    assert_eq!((it.rate.get(), it.offset.get(), it.flag.get()), (0.1, -3, false));
    Ok(())
}

#[test]
fn they_compile_and_run() {
    let host = Host::new();
    host.load_linked().unwrap();
    assert_eq!(host.import::<dyn Odd>().unwrap().pick(Nothing, 4), Ok(4));
    let mut text = String::new();
    host.import::<dyn Odd>().unwrap().wide(&mut text, "a/b".as_ref()).unwrap();
    assert_eq!(text, "a/b");
    assert_eq!(host.get("muster-tests.rate").unwrap(), Value::Float(0.1));
    assert!(host.set("muster-tests.rate", "1e99").is_err());
}
