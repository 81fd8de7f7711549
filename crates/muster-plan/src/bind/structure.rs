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
    /// Whether it is an opaque type of two different builds.
    pub is_of_builds: bool,
}

/// For each wanted method, its position among those offered.
pub(crate) type Positions = Vec<Option<usize>>;

impl Interface {
    /// For each of its methods, the position of that method in `offered`, if it has one.
    ///
    /// # Errors
    ///
    /// If a method that both have differs.
    pub fn match_methods(&self, offered: &Self) -> Result<Positions, Mismatch> {
        if core::ptr::eq(self, offered) {
            return Ok((0..self.methods.len()).map(Some).collect());
        }
        let (seen, pending) = (BTreeSet::new(), Vec::new());
        let mut comparison = Comparison { wanted: self, offered, seen, pending };
        let positions = positions(&self.methods, &offered.methods);
        for (method, theirs) in pairs(&self.methods, &offered.methods, &positions) {
            comparison.signature(method, theirs)?;
            comparison.finish(method)?;
        }
        Ok(positions)
    }
}

fn positions(wanted: &[Method], offered: &[Method]) -> Positions {
    if wanted.iter().map(|it| &it.name).eq(offered.iter().map(|it| &it.name)) {
        return (0..wanted.len()).map(Some).collect();
    }
    let by_name: BTreeMap<_, _> = offered.iter().map(|it| &it.name).zip(0..).collect();
    wanted.iter().map(|method| by_name.get(&method.name).copied()).collect()
}

fn pairs<'a>(
    wanted: &'a [Method],
    offered: &'a [Method],
    positions: &Positions,
) -> impl Iterator<Item = (&'a Method, &'a Method)> {
    wanted.iter().zip(positions).filter_map(|(method, at)| Some((method, &offered[(*at)?])))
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
    fn signature(&mut self, wanted: &Method, offered: &Method) -> Result<(), Mismatch> {
        // An argument may be renamed, but not take the name of another: that is a swap.
        let agrees = |mine: &Field, theirs: &Field| {
            let has = |method: &Method, name: &str| method.arguments.iter().any(|a| a.name == name);
            (mine.name == theirs.name || !has(offered, &mine.name) && !has(wanted, &theirs.name))
                && self.same_type(&mine.ty, &theirs.ty)
        };
        let difference = first_difference(&wanted.arguments, &offered.arguments, agrees);
        if difference.is_none()
            && (wanted.is_async, wanted.is_exclusive) == (offered.is_async, offered.is_exclusive)
            && self.same_type(&wanted.returns, &offered.returns)
        {
            return Ok(());
        }
        let opaque = |interface: &Interface, method: &Method| {
            let argument = method.arguments.get(difference?)?;
            let Type::Opaque { build, .. } = argument.ty else { return None };
            Some(format!("`{}` of build {build:016x}", interface.spell_field(argument)))
        };
        let builds = opaque(self.wanted, wanted).zip(opaque(self.offered, offered));
        let is_of_builds = builds.is_some();
        let (expected, found) = builds.unwrap_or_else(|| {
            let mine = quoted(Some(self.wanted.spell_method(wanted)));
            (mine, quoted(Some(self.offered.spell_method(offered))))
        });
        Err(Mismatch { path: format!("method `{}`", wanted.name), expected, found, is_of_builds })
    }

    /// Compares the definitions that `method` has led to.
    fn finish(&mut self, method: &Method) -> Result<(), Mismatch> {
        while let Some((mine, theirs)) = self.pending.pop() {
            self.definition(mine, theirs).map_err(|mismatch| {
                let ty = &self.wanted.definitions[mine].name;
                let comma = if mismatch.path.is_empty() { "" } else { ", " };
                let path = format!("method `{}`, type `{ty}`{comma}{}", method.name, mismatch.path);
                Mismatch { path, ..mismatch }
            })?;
        }
        Ok(())
    }

    fn definition(&mut self, mine: usize, theirs: usize) -> Result<(), Mismatch> {
        let (wanted, offered) = (self.wanted, self.offered);
        let differs =
            |path, expected, found| Err(Mismatch { path, expected, found, is_of_builds: false });
        match (&wanted.definitions[mine].members, &offered.definitions[theirs].members) {
            (Members::Methods(mine), Members::Methods(theirs)) => {
                pairs(mine, theirs, &positions(mine, theirs))
                    .try_for_each(|(a, b)| self.signature(a, b))
            }
            (Members::Fields(mine), Members::Fields(theirs)) => {
                first_difference(mine, theirs, |a, b| self.same_field(a, b)).map_or(Ok(()), |at| {
                    differs(
                        format!("field {}", at + 1),
                        quoted(mine.get(at).map(|field| wanted.spell_field(field))),
                        quoted(theirs.get(at).map(|field| offered.spell_field(field))),
                    )
                })
            }
            (Members::Variants(mine), Members::Variants(theirs)) => {
                let difference = first_difference(mine, theirs, |a, b| {
                    a.name == b.name && self.same_fields(&a.fields, &b.fields)
                });
                difference.map_or(Ok(()), |at| {
                    differs(
                        format!("variant {}", at + 1),
                        quoted(mine.get(at).map(|case| wanted.spell_variant(case))),
                        quoted(theirs.get(at).map(|case| offered.spell_variant(case))),
                    )
                })
            }
            (mine, theirs) => differs(String::new(), kind_of(mine).into(), kind_of(theirs).into()),
        }
    }

    fn same_fields(&mut self, wanted: &[Field], offered: &[Field]) -> bool {
        first_difference(wanted, offered, |a, b| self.same_field(a, b)).is_none()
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
            (Type::Tuple(mine), Type::Tuple(theirs)) => self.same_fields(mine, theirs),
            (Type::Callback(a, gives, mine), Type::Callback(b, also, theirs)) => {
                a == b && self.same_type(gives, also) && self.same_fields(mine, theirs)
            }
            (Type::Opaque { .. }, Type::Opaque { .. }) => wanted == offered,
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

fn kind_of(members: &Members) -> &'static str {
    match members {
        Members::Fields(_) => "a struct",
        Members::Variants(_) => "an enum",
        Members::Methods(_) => "an object",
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
