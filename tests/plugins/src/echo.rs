//! An interface with every kind of type that can cross.

use muster::Abi;

use crate::Range;

#[derive(Abi, Clone, Debug, PartialEq)]
pub struct Scalars {
    pub flag: bool,
    pub wide: u64,
    pub letter: char,
    pub small: (),
    pub bytes: [i8; 3],
    pub single: f32,
    pub short: i16,
    pub double: f64,
    pub size: isize,
}

#[derive(Abi, Clone, Copy, Debug, PartialEq)]
pub enum Colour {
    Red = 7,
    Green = 3,
}

#[derive(Abi, Clone, Debug, PartialEq)]
pub struct Label(pub String);

#[derive(Abi, Clone, Debug, PartialEq)]
pub enum Tree {
    Empty,
    Leaf(u8, Label),
    Painted { colour: Colour, inner: Box<Self> },
    Forest(Vec<Tree>),
    Maybe(Option<Range>),
    Tried(Result<Vec<u16>, String>),
}

#[muster::interface(name = "test.echo", version = "0.3.1")]
pub trait Echo {
    fn scalars(&self, value: Scalars) -> Scalars;
    fn tree(&self, value: Tree) -> Tree;
    fn borrowed_tree(&self, value: &Tree) -> Tree;
    fn join(&self, parts: &[String], separator: Option<&str>) -> String;
    fn address(&self, ranges: &[Range]) -> usize;
    fn widen(&self, ranges: &mut [Range], by: u8);
    fn parse(&self, text: String) -> muster::Result<Vec<i32>>;
    fn r#type(&self) -> Option<Colour>;
    /// Bytes that the module's allocator has given out and not got back.
    fn allocated(&self) -> usize;
}

/// The module, as one source for both the library and the test that links it in.
#[macro_export]
macro_rules! echo {
    ($allocated:expr) => {
        #[muster::module(name = "echo", exports($crate::echo::Echo))]
        struct Mirror;

        const _: () = {
            use $crate::Range;
            use $crate::echo::{Colour, Echo, Scalars, Tree};

            impl Echo for Mirror {
                fn scalars(&self, value: Scalars) -> Scalars {
                    value
                }

                fn tree(&self, value: Tree) -> Tree {
                    value
                }

                fn borrowed_tree(&self, value: &Tree) -> Tree {
                    value.clone()
                }

                fn join(&self, parts: &[String], separator: Option<&str>) -> String {
                    parts.join(separator.unwrap_or("+"))
                }

                fn address(&self, ranges: &[Range]) -> usize {
                    ranges.as_ptr().addr()
                }

                fn widen(&self, ranges: &mut [Range], by: u8) {
                    ranges.iter_mut().for_each(|range| range.high += u64::from(by));
                }

                fn parse(&self, text: String) -> muster::Result<Vec<i32>> {
                    text.split_whitespace().map(|word| Ok(word.parse()?)).collect()
                }

                fn r#type(&self) -> Option<Colour> {
                    Some(Colour::Green)
                }

                fn allocated(&self) -> usize {
                    $allocated
                }
            }
        };
    };
}
