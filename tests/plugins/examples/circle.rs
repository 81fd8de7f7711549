//! Two modules that import each other.

use muster::Import;

muster_test_plugins::must_not_be_opened!();

#[muster::interface(name = "test.eggs", version = "1.0.0")]
trait Eggs {}

#[muster::interface(name = "test.chicks", version = "1.0.0")]
trait Chicks {}

#[muster::module(name = "hen", exports(Eggs))]
struct Hen {
    #[import]
    _chicks: Import<dyn Chicks>,
}

impl Eggs for Hen {}

#[muster::module(name = "nest", exports(Chicks))]
struct Nest {
    #[import]
    _eggs: Import<dyn Eggs>,
}

impl Chicks for Nest {}
