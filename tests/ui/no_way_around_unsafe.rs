#[muster::interface(name = "ui.peeking", version = "1.0.0")]
trait Peeking {
    fn peek(&self, #[opaque] other: &Self);
}

#[muster::module(name = "hooked")]
struct Hooked {
    #[param(on_change = |_, address| Ok(*(address as *mut u8) = 1))]
    address: muster::Param<usize>,
}

#[muster::interface(name = "ui.empty", version = "1.0.0")]
trait Empty {}

fn meddle(import: &muster::Import<dyn Empty>) {
    import.0.callee().table.store(std::ptr::null_mut(), std::sync::atomic::Ordering::SeqCst);
}

fn main() {}
