//! Has a world, and lends it to a system.

use muster::Import;
use muster_test_plugins::Reporter;
use muster_test_plugins::world::{Frame, System, World};

#[muster::module(name = "driver", exports(Reporter))]
struct Driver {
    #[import]
    system: Import<dyn System>,
}

impl Reporter for Driver {
    fn report(&self, title: &str) -> muster::Result<String> {
        let mut world = World::default();
        world.names.insert(9, "the driver's".into());
        self.system.run(&mut world, &Frame { title }, 2)?;
        Ok(format!("{} of {}", world.names[&1], world.names.len()))
    }
}
