//! A link test: a source file whose `//@ name: value` lines say what must come of it.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::platform::{Platform, Profile};

#[derive(Default)]
pub(super) struct Case {
    pub(super) path: PathBuf,
    pub(super) name: String,
    /// `only`: a feature that the platform must have.
    only: Option<String>,
    /// `profiles`: those to build in, if not all.
    profiles: Option<String>,
    /// `features`: for cargo.
    pub(super) features: String,
    /// `object`: a file in `objects` to link in. With `pic` after it, gcc is given `-fPIC`.
    pub(super) objects: Vec<String>,
    /// `prints`: the lines that the program prints.
    pub(super) prints: Vec<String>,
    /// `lists`: a collection, and the names that `muster inspect` gives in it.
    pub(super) lists: Vec<String>,
    /// `refused`: the build must fail, and say this.
    pub(super) refused: Option<String>,
}

impl Case {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        let mut case = Self { path: path.into(), name, ..Self::default() };
        for line in
            std::fs::read_to_string(path)?.lines().filter_map(|line| line.strip_prefix("//@ "))
        {
            let (directive, value) = line.split_once(": ").unwrap_or((line, ""));
            match directive {
                "only" => case.only = Some(value.into()),
                "profiles" => case.profiles = Some(value.into()),
                "features" => case.features = value.into(),
                "object" => case.objects.push(value.into()),
                "prints" => case.prints.push(value.into()),
                "lists" => case.lists.push(value.into()),
                "refused" => case.refused = Some(value.into()),
                _ => bail!("{}: `{directive}` is not a directive", path.display()),
            }
        }
        ensure!(
            !case.prints.is_empty() || case.refused.is_some(),
            "{} expects nothing",
            path.display()
        );
        Ok(case)
    }

    pub(super) fn is_rust(&self) -> bool {
        self.path.extension() == Some("rs".as_ref())
    }

    pub(super) fn applies(&self, platform: &Platform, profile: Profile) -> bool {
        let has = |list: &str, word: &str| list.split(' ').any(|known| known == word);
        self.only.as_ref().is_none_or(|feature| platform.has(feature))
            && self.profiles.as_ref().is_none_or(|profiles| has(profiles, profile.name()))
    }
}
