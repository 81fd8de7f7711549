//! Only registers, from modules that nothing refers to.

#![no_std]

mod first {
    #[muster::register(api::NUMBERS)]
    static FROM_FIRST: u32 = 6;
}

mod second {
    #[muster::register(api::NUMBERS, order = -1)]
    static FROM_SECOND: u32 = 1;
}
