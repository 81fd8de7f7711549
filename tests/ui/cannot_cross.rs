#[muster::interface(name = "a", version = "1.0.0")]
trait Takes {
    fn take(&self, file: std::fs::File);
}

#[muster::interface(name = "a", version = "1.0.0")]
trait Lends {
    fn name(&self) -> &str;
}

fn main() {}
