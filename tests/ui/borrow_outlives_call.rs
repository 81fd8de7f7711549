type Forever = &'static str;

#[muster::interface(name = "a", version = "1.0.0")]
trait Keeps {
    fn keep(&self, text: Forever);
}

fn main() {}
