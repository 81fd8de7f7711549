//! Matches one import with a provider: by name, then by version, then by structure.

mod structure;

use alloc::boxed::Box;
use alloc::vec::Vec;

use semver::Version;
pub use structure::Mismatch;

use crate::{Interface, Module, Party, Problem};

/// An interface, and who wants it.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    /// The importing module; none for the application.
    pub importer: Option<&'a Module>,
    /// The interface as the importer knows it.
    pub interface: &'a Interface,
    /// The module that must provide it, if not any may.
    pub from: Option<&'a str>,
}

/// How an importer's methods map to a provider's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    /// The provider's position among the candidates.
    pub provider: usize,
    /// The position of the interface among the provider's exports.
    pub export: usize,
    /// For each of the importer's methods, its position in that export, if it has one.
    pub methods: Vec<Option<usize>>,
}

impl Wanted<'_> {
    /// Finds the one provider among numbered `candidates`.
    ///
    /// # Errors
    ///
    /// If there is none, if there are several, or if its types differ.
    pub fn bind<'m>(
        &self,
        candidates: impl IntoIterator<Item = (usize, &'m Module)>,
    ) -> Result<Binding, Box<Problem>> {
        let Interface { name, version, .. } = self.interface;
        let (mut fitting, mut further, mut unfitting) = (None, Vec::new(), None);
        let is_allowed =
            |(_, module): &(_, &Module)| self.from.is_none_or(|from| from == module.name);
        for (position, module) in candidates.into_iter().filter(is_allowed) {
            let named = module.exports.iter().enumerate().filter(|(_, offer)| offer.name == *name);
            match named.clone().find(|(_, offer)| satisfies(&offer.version, version)) {
                Some(_) if fitting.is_some() => further.push(module),
                Some((export, _)) => fitting = Some((position, module, export)),
                None => unfitting = unfitting.or(named.map(|(_, offer)| (module, offer)).next()),
            }
        }
        let importer = || self.importer.map_or(Party::Application, Party::from);
        Err(Box::new(match (fitting, unfitting) {
            (Some((provider, module, export)), _) if further.is_empty() => {
                match self.interface.match_methods(&module.exports[export]) {
                    Ok(methods) => return Ok(Binding { provider, export, methods }),
                    Err(mismatch) => Problem::Mismatch {
                        importer: importer(),
                        provider: module.into(),
                        interface: name.clone(),
                        mismatch: Box::new(mismatch),
                    },
                }
            }
            (None, None) if let Some(from) = self.from => Problem::NoSuchProvider {
                importer: importer(),
                interface: name.clone(),
                from: from.into(),
            },
            (None, None) => Problem::NoProvider {
                importer: importer(),
                interface: name.clone(),
                version: version.clone(),
            },
            (None, Some((module, offer))) => Problem::WrongVersion {
                importer: importer(),
                interface: name.clone(),
                version: version.clone(),
                provider: module.into(),
                offered: offer.version.clone(),
            },
            (Some((_, first, _)), _) => Problem::ManyProviders {
                importer: importer(),
                interface: name.clone(),
                providers: [first].into_iter().chain(further).map(Party::from).collect(),
            },
        }))
    }
}

/// The same major version, before 1.0 the same minor one too, and no older than is required.
fn satisfies(offered: &Version, required: &Version) -> bool {
    offered.major == required.major
        && (required.major > 0 || offered.minor == required.minor)
        && offered.cmp_precedence(required).is_ge()
}
