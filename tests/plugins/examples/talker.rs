//! Two modules that use `log` and `tracing` as any crate would.

use muster_test_plugins::Reporter;

#[muster::module(name = "talker", exports(Reporter))]
struct Talker;

impl Reporter for Talker {
    fn report(&self, title: &str) -> muster::Result<String> {
        log::info!(target: "orders", count = 2; "{title} by log");
        log::trace!("too fine");
        let _outer = tracing::info_span!("request", id = 7).entered();
        let _inner = tracing::info_span!("step").entered();
        tracing::warn!(user = "ada", "{title} by tracing");
        tracing::trace!("too fine");
        Ok(String::new())
    }
}

#[muster::module(name = "mumbler", start = Self::start)]
struct Mumbler;

impl Mumbler {
    fn start(&mut self, context: &muster::Context) -> muster::Result<()> {
        log::info!("starting");
        context.log(muster::Level::Info, "by context");
        Ok(())
    }
}
