#[muster::interface(name = "no.version")]
trait NoVersion {}

#[muster::interface(name = "two words", version = "1.0.0")]
trait BadName {}

#[muster::interface(name = "a", version = "1.0")]
trait BadVersion {}

#[muster::interface(name = "a", version = "1.0.0")]
trait Mutates {
    fn add(&mut self);
}

#[muster::interface(name = "a", version = "1.0.0")]
trait Generic {
    fn add<T>(&self, value: T);
}

#[muster::interface(name = "a", version = "1.0.0")]
trait Dangerous {
    unsafe fn add(&self);
}

#[muster::interface(name = "a", version = "1.0.0")]
trait Keeps {
    fn add(&self, text: &'static str);
}

#[derive(muster::Abi)]
struct Borrows<'a>(&'a str);

fn main() {}

#[derive(muster::Abi)]
#[repr(C, packed)]
struct Packed(u8, u32);

#[derive(muster::Abi)]
struct Closes(i32);

impl Drop for Closes {
    fn drop(&mut self) {}
}
