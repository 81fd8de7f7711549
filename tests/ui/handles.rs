use muster::{Callback, Object};

trait Unmarked {}

#[muster::interface(name = "ui.objects", version = "1.0.0")]
trait Objects {
    fn open(&self) -> Object<dyn Unmarked>;
}

#[muster::interface(name = "ui.boxed", version = "1.0.0")]
trait Boxed {
    fn keep(&self, closure: Box<dyn Fn()>);
}

#[muster::interface(name = "ui.bounds", version = "1.0.0")]
trait Bounds {
    fn keep(&self, closure: Callback<dyn Fn() + Send>);
}

#[muster::interface(name = "ui.generic", version = "1.0.0")]
trait Generic {
    fn visit(&self, closure: impl Fn());
}

#[muster::object]
trait Consuming {
    fn finish(self);
}

#[muster::interface(name = "ui.inheriting", version = "1.0.0")]
trait Inheriting: Send + std::fmt::Debug {}

#[muster::interface(name = "ui.owned", version = "1.0.0")]
trait Owned {
    fn take(&self, #[opaque] file: std::fs::File);
}

#[muster::interface(name = "ui.later", version = "1.0.0")]
trait Later {
    async fn read(&self, #[opaque] file: &std::fs::File);
}

#[muster::interface(name = "ui.errors", version = "1.0.0")]
trait Errors {
    fn read(&self) -> std::io::Result<u8>;
}

fn main() {
    let shared = std::rc::Rc::new(());
    let _ = Callback::<dyn Fn()>::new(move || drop(shared.clone()));
}
