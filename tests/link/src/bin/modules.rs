//! A host runs linked-in modules where there are no libraries, threads or clock.

//@ only: wasm
//@ profiles: dev fat
//@ features: modules
//@ prints: started: quiet shouty greeter
//@ prints: hello wasm, HELLO WASM
//@ prints: 1 2 Ok(3)
//@ prints: pruned: greeter
//@ prints: Stale Gone

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use harness::{say, say_all};
use muster::{Object, Param, Providers};
use muster_host::{Host, Settings};

#[muster::object]
trait Count {
    fn next(&mut self) -> u32;
}

#[muster::interface(name = "wasm.voice", version = "1.0.0")]
trait Voice {
    fn say(&self, text: &str) -> String;
    fn count(&self) -> Object<dyn Count>;
    async fn later(&self, number: u32) -> u32;
}

#[muster::module(name = "voice", exports(Voice))]
struct Speaker {
    #[param]
    loud: Param<bool>,
}

impl Count for u32 {
    fn next(&mut self) -> u32 {
        *self += 1;
        *self
    }
}

impl Voice for Speaker {
    fn say(&self, text: &str) -> String {
        if self.loud.get() { text.to_uppercase() } else { text.into() }
    }

    fn count(&self) -> Object<dyn Count> {
        Object::new(0_u32)
    }

    async fn later(&self, number: u32) -> u32 {
        let mut turns = [Poll::Pending, Poll::Ready(number)].into_iter();
        std::future::poll_fn(|_| turns.next().unwrap()).await
    }
}

#[muster::interface(name = "wasm.greeter", version = "1.0.0")]
trait Greet {
    fn greet(&self, name: &str) -> muster::Result<Vec<String>>;
}

#[muster::module(name = "greeter", exports(Greet))]
struct Greeter {
    #[import]
    voices: Providers<dyn Voice>,
}

impl Greet for Greeter {
    fn greet(&self, name: &str) -> muster::Result<Vec<String>> {
        self.voices.all().iter().map(|voice| voice.say(&format!("hello {name}"))).collect()
    }
}

fn main() -> Result<(), muster_host::Error> {
    let toml = "quiet.instance-of = 'voice'\nshouty = { instance-of = 'voice', loud = true }";
    let sources = muster_host::Sources::new().linked().settings(Settings::parse(toml, "text")?);
    let host = Host::new();
    // SAFETY: these sources name no library.
    say_all("started", unsafe { host.load(sources) }?.started);
    say!("{}", host.import::<dyn Greet>()?.greet("wasm")?.join(", "));

    let voices = host.providers::<dyn Voice>()?;
    let (mut count, mut later) = (voices[0].count()?, pin!(voices[0].later(3)));
    let mut poll = || later.as_mut().poll(&mut Context::from_waker(Waker::noop()));
    let (Poll::Pending, Poll::Ready(third)) = (poll(), poll()) else {
        panic!("it takes two polls")
    };
    say!("{} {} {third:?}", count.next()?, count.next()?);

    say_all("pruned", host.prune()?);
    drop(host);
    say!("{:?} {:?}", count.next().unwrap_err().kind(), voices[0].say("").unwrap_err().kind());
    Ok(())
}
