//! The smallest user of each library, for what it costs to build, to start and in flash.

#![cfg_attr(target_os = "none", no_std, no_main)]

/// Calls each of three registered functions, with the library that a feature picks.
#[cfg(feature = "read")]
fn read() {
    #[cfg(feature = "muster")]
    with_muster::HANDLERS.walk().for_each(|entry| entry.value()());
    #[cfg(feature = "linkme")]
    with_linkme::HANDLERS.iter().for_each(|handler| handler());
    #[cfg(feature = "inventory")]
    inventory::iter::<with_inventory::Handler>().for_each(|handler| handler.0());
}

#[cfg(any(feature = "muster", feature = "linkme", feature = "inventory"))]
fn handler<const NUMBER: u8>() {
    core::hint::black_box(NUMBER);
}

#[cfg(feature = "muster")]
mod with_muster {
    #[muster::collection]
    pub(crate) static HANDLERS: muster::List<fn()>;
    muster::submit!(HANDLERS, super::handler::<1>);
    muster::submit!(HANDLERS, super::handler::<2>);
    muster::submit!(HANDLERS, super::handler::<3>);
}

#[cfg(feature = "linkme")]
mod with_linkme {
    #[linkme::distributed_slice]
    pub(crate) static HANDLERS: [fn()];
    #[linkme::distributed_slice(HANDLERS)]
    static ONE: fn() = super::handler::<1>;
    #[linkme::distributed_slice(HANDLERS)]
    static TWO: fn() = super::handler::<2>;
    #[linkme::distributed_slice(HANDLERS)]
    static THREE: fn() = super::handler::<3>;
}

#[cfg(feature = "inventory")]
mod with_inventory {
    pub(crate) struct Handler(pub(crate) fn());
    inventory::collect!(Handler);
    inventory::submit!(Handler(super::handler::<1>));
    inventory::submit!(Handler(super::handler::<2>));
    inventory::submit!(Handler(super::handler::<3>));
}

#[cfg(not(target_os = "none"))]
fn main() {
    #[cfg(feature = "read")]
    read();
}

#[cfg(target_os = "none")]
#[cortex_m_rt::entry]
fn main() -> ! {
    use panic_halt as _;
    #[cfg(feature = "read")]
    read();
    loop {
        core::hint::spin_loop();
    }
}
