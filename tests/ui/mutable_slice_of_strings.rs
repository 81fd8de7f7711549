#[muster::interface(name = "a", version = "1.0.0")]
trait Sorts {
    fn sort(&self, words: &mut [String]);
}

fn main() {}
