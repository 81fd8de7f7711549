#[muster::interface(name = "ui.filler", version = "1.0.0")]
trait Filler {
    async fn fill(&self, bytes: &mut [u8]);
}

#[muster::interface(name = "ui.visitor", version = "1.0.0")]
trait Visitor {
    async fn visit(&self, closure: Option<&dyn Fn()>);
}

fn main() {}
