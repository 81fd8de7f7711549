//! A module in a unit test, with no host.

#![forbid(unsafe_code)]

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use muster::{Context, ErrorKind, Import, Param, Providers};

#[muster::interface(name = "test.dice", version = "1.0.0")]
trait Dice {
    async fn roll(&self, sides: u32) -> u32;
}

#[muster::module(name = "player")]
struct Player {
    #[import]
    dice: Import<dyn Dice>,
    #[import]
    spares: Providers<dyn Dice>,
    #[param(default = 6)]
    sides: Param<u32>,
}

impl Player {
    async fn play(&self, context: &Context) -> muster::Result<u32> {
        let (spare, borrowed) =
            (self.spares.get("b").ok_or("no spare")?, context.import::<dyn Dice>()?);
        let sides = self.sides.get();
        Ok(self.dice.roll(sides).await? + spare.roll(sides).await? + borrowed.roll(sides).await?)
    }
}

#[derive(Default)]
struct Loaded(AtomicU32);

impl Dice for Loaded {
    async fn roll(&self, sides: u32) -> u32 {
        tokio::task::yield_now().await;
        self.0.fetch_add(1, Relaxed);
        60 / sides
    }
}

#[tokio::test]
async fn it_runs_on_fake_imports_parameters_and_context() {
    let dice = Arc::new(Loaded::default());
    let spares = ["b", "a"].map(|name| Import::fake_named(name, dice.clone()));
    let player = Player {
        dice: Import::fake(dice.clone()),
        spares: Providers::fake(spares),
        sides: Param::fake(20),
    };
    let context = Context::fake("player");
    assert!(player.play(&context).await.unwrap_err().message().contains("`with_fake`"));

    let context = context.with_fake(player.dice.clone());
    assert_eq!((player.play(&context).await, dice.0.load(Relaxed)), (Ok(9), 3));
    player.sides.set(0).unwrap();
    assert_eq!(player.play(&context).await.unwrap_err().kind(), ErrorKind::Panicked);
    drop((player, context));
    assert_eq!(Arc::strong_count(&dice), 1);
}
