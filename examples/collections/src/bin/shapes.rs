//! Entries of unlike sizes in one collection.

trait Shape: Sync {
    fn area(&self) -> u32;
}

#[muster::collection]
static SHAPES: muster::Map<dyn Shape>;

struct Square(u32);

impl Shape for Square {
    fn area(&self) -> u32 {
        self.0 * self.0
    }
}

struct Rectangle(u32, u32);

impl Shape for Rectangle {
    fn area(&self) -> u32 {
        self.0 * self.1
    }
}

muster::submit!(SHAPES, key = "tile", Square(3));
muster::submit!(SHAPES, key = "door", Rectangle(2, 5));

fn main() {
    for (name, shape) in &SHAPES {
        println!("{name}: {}", shape.area());
    }
}
