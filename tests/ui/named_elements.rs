#[muster::collection(name = "texts")]
static TEXTS: muster::List<&str>;

#[derive(muster::Element)]
struct NoRepr(u32);

#[derive(muster::Element)]
#[repr(C)]
struct Generic<T>(T);

#[derive(muster::Element)]
#[repr(C)]
struct Owns {
    text: String,
}

#[derive(muster::Abi)]
#[repr(C)]
struct CrossesOnly(String);

#[muster::collection(name = "crosses")]
static CROSSES: muster::List<CrossesOnly>;

#[derive(muster::Abi)]
#[repr(C)]
struct Plain(u32, [f32; 2]);

#[muster::collection(name = "this one is fine")]
static PLAIN: muster::List<Plain>;

#[muster::init(core)]
fn returns_a_number() -> u32 {
    0
}

#[muster::collection(name = "long")]
static LONG: muster::List<&[u8; (1 << 32) + 1]>;

fn main() {}
