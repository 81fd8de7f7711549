//! Compares the types of two versions of an interface.
//!
//! The names of fields and variants, and their order, must agree. The names of types need not.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::{Field, Interface, Members, Method, Type};

/// The first place where an importer's types and a provider's differ.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("in {path} the importer has {expected} and the provider has {found}")]
pub struct Mismatch {
    /// The method, and the part of it or the type under it.
    pub path: String,
    /// What the importer has there.
    pub expected: String,
    /// What the provider has there.
    pub found: String,
}

pub(super) fn match_methods(
    wanted: &Interface,
    offered: &Interface,
) -> Result<Vec<Option<usize>>, Mismatch> {
    let positions: BTreeMap<&str, usize> =
        offered.methods.iter().map(|method| method.name.as_str()).zip(0..).collect();
    let mut comparison = Comparison { wanted, offered, seen: BTreeSet::new(), pending: Vec::new() };
    let matched = wanted.methods.iter().map(|method| {
        let position = positions.get(method.name.as_str()).copied();
        position.map(|at| comparison.method(method, &offered.methods[at]).map(|()| at)).transpose()
    });
    matched.collect()
}

/// Pairs of definitions go on a list and are compared once, so recursive types end and long
/// chains of types need no stack.
struct Comparison<'a> {
    wanted: &'a Interface,
    offered: &'a Interface,
    seen: BTreeSet<(usize, usize)>,
    pending: Vec<(usize, usize)>,
}

impl Comparison<'_> {
    fn method(&mut self, wanted: &Method, offered: &Method) -> Result<(), Mismatch> {
        // An argument may be renamed, but not take the name of another: that is a swap.
        let agrees = |this: &mut Self, mine: &Field, theirs: &Field| {
            let has = |method: &Method, name: &str| method.arguments.iter().any(|a| a.name == name);
            (mine.name == theirs.name || !has(offered, &mine.name) && !has(wanted, &theirs.name))
                && this.same_type(&mine.ty, &theirs.ty)
        };
        let mut pairs = wanted.arguments.iter().zip(&offered.arguments);
        if wanted.arguments.len() != offered.arguments.len()
            || !pairs.all(|(mine, theirs)| agrees(self, mine, theirs))
            || !self.same_type(&wanted.returns, &offered.returns)
        {
            return Err(Mismatch {
                path: format!("method `{}`", wanted.name),
                expected: quoted(Some(self.wanted.spell_method(wanted))),
                found: quoted(Some(self.offered.spell_method(offered))),
            });
        }
        while let Some((mine, theirs)) = self.pending.pop() {
            self.definition(mine, theirs).map_err(|mismatch| {
                let ty = &self.wanted.definitions[mine].name;
                let path = format!("method `{}`, type `{ty}`{}", wanted.name, mismatch.path);
                Mismatch { path, ..mismatch }
            })?;
        }
        Ok(())
    }

    fn definition(&mut self, mine: usize, theirs: usize) -> Result<(), Mismatch> {
        let (wanted, offered) = (self.wanted, self.offered);
        let kinds = |expected: &str, found: &str| Mismatch {
            path: String::new(),
            expected: expected.into(),
            found: found.into(),
        };
        match (&wanted.definitions[mine].members, &offered.definitions[theirs].members) {
            (Members::Fields(_), Members::Variants(_)) => Err(kinds("a struct", "an enum")),
            (Members::Variants(_), Members::Fields(_)) => Err(kinds("an enum", "a struct")),
            (Members::Fields(mine), Members::Fields(theirs)) => {
                first_difference(mine, theirs, |a, b| self.same_field(a, b)).map_or(Ok(()), |at| {
                    Err(Mismatch {
                        path: format!(", field {}", at + 1),
                        expected: quoted(mine.get(at).map(|field| wanted.spell_field(field))),
                        found: quoted(theirs.get(at).map(|field| offered.spell_field(field))),
                    })
                })
            }
            (Members::Variants(mine), Members::Variants(theirs)) => {
                let difference = first_difference(mine, theirs, |a, b| {
                    a.name == b.name
                        && first_difference(&a.fields, &b.fields, |a, b| self.same_field(a, b))
                            .is_none()
                });
                difference.map_or(Ok(()), |at| {
                    Err(Mismatch {
                        path: format!(", variant {}", at + 1),
                        expected: quoted(mine.get(at).map(|case| wanted.spell_variant(case))),
                        found: quoted(theirs.get(at).map(|case| offered.spell_variant(case))),
                    })
                })
            }
        }
    }

    fn same_field(&mut self, wanted: &Field, offered: &Field) -> bool {
        wanted.name == offered.name && self.same_type(&wanted.ty, &offered.ty)
    }

    fn same_type(&mut self, wanted: &Type, offered: &Type) -> bool {
        match (wanted, offered) {
            (Type::Scalar(mine), Type::Scalar(theirs)) => mine == theirs,
            (Type::Wrapped(a, mine), Type::Wrapped(b, theirs)) => {
                a == b && self.same_type(mine, theirs)
            }
            (Type::Array(a, mine), Type::Array(b, theirs)) => {
                a == b && self.same_type(mine, theirs)
            }
            (Type::Result(a, mine), Type::Result(b, theirs)) => {
                self.same_type(a, b) && self.same_type(mine, theirs)
            }
            (&Type::Named(mine), &Type::Named(theirs)) => {
                if self.seen.insert((mine, theirs)) {
                    self.pending.push((mine, theirs));
                }
                true
            }
            _ => false,
        }
    }
}

fn first_difference<T>(
    mine: &[T],
    theirs: &[T],
    mut same: impl FnMut(&T, &T) -> bool,
) -> Option<usize> {
    let within = mine.iter().zip(theirs).position(|(a, b)| !same(a, b));
    within.or((mine.len() != theirs.len()).then(|| mine.len().min(theirs.len())))
}

fn quoted(spelling: Option<String>) -> String {
    spelling.map_or("nothing".into(), |spelling| format!("`{spelling}`"))
}
