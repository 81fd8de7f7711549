//! A framework's own types, lent as they are.

use std::collections::HashMap;

#[derive(Default)]
pub struct World {
    pub names: HashMap<u32, String>,
}

pub struct Frame<'a> {
    pub title: &'a str,
}

#[muster::interface(name = "test.system", version = "1.0.0")]
pub trait System {
    fn run(&self, #[opaque] world: &mut World, #[opaque] frame: &Frame<'_>, count: u32);
}

/// A module that empties the world, and then fills it.
#[macro_export]
macro_rules! system {
    () => {
        use $crate::world::{Frame, System, World};

        #[muster::module(name = "spawner", exports(System))]
        struct Spawner;

        impl System for Spawner {
            fn run(&self, world: &mut World, frame: &Frame<'_>, count: u32) {
                world.names = (0..count).map(|id| (id, format!("{} {id}", frame.title))).collect();
            }
        }
    };
}
