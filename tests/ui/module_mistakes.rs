#[muster::interface(name = "a", version = "1.0.0")]
trait Counter {}

#[muster::module(exports(Counter))]
struct DoesNotImplement;

#[muster::module]
struct NotSend(std::marker::PhantomData<std::sync::MutexGuard<'static, u8>>);

#[muster::module(begin = Self::start)]
struct UnknownArgument;

#[muster::module]
struct TwoRoles {
    #[state]
    #[param]
    step: u64,
}

#[muster::module(start = Self::start)]
struct WrongStart;

impl WrongStart {
    fn start(&mut self) {}
}

fn main() {}
