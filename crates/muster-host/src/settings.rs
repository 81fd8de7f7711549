//! What the person who runs the modules has chosen.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fmt, fs};

use toml::de::{DeTable, DeValue};

use crate::Error;

/// The key that makes a table an instance of another module. No field of a module can have it.
pub(crate) const INSTANCE_OF: &str = "instance-of";

/// Values for parameters, providers for imports, and named instances.
///
/// ```toml
/// [tally]
/// step = 5
///
/// [archive]
/// instance-of = "disk"
/// folder = "/var/archive"
///
/// [router]
/// fallback = "archive"  # the provider of the import in the field `fallback`
/// ```
///
/// A module that has named instances also runs under its own name only if it has a table too.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Settings {
    pub(crate) tables: BTreeMap<String, Table>,
}

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub(crate) place: String,
    pub(crate) values: BTreeMap<String, Setting>,
}

#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub(crate) text: String,
    /// Whether a file has it in quotes. Code gives every value as text, so there it is not known.
    pub(crate) is_quoted: Option<bool>,
    pub(crate) place: String,
}

const IN_CODE: &str = "in the settings";

impl Settings {
    /// No settings yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a TOML file.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or is not as [`parse`](Self::parse) needs.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let origin = path.as_ref().display().to_string();
        let text = fs::read_to_string(path).map_err(|cause| Error::Setting {
            place: origin.clone(),
            cause: format!("it cannot be read ({cause}); name a TOML file that is saved as UTF-8"),
        })?;
        Self::parse(&text, &origin)
    }

    /// Reads TOML. Errors give `origin` and a line as the place.
    ///
    /// # Errors
    ///
    /// If it is not TOML, or has anything but tables of numbers, booleans and text.
    pub fn parse(text: &str, origin: &str) -> Result<Self, Error> {
        let line_ends = text.match_indices('\n').map(|(at, _)| at).collect();
        let mut reader = Reader { origin, line_ends, settings: Self::new(), errors: Vec::new() };
        match DeTable::parse(text) {
            Ok(document) => reader.table("", 0, document.get_ref()),
            Err(error) => {
                let cause = format!("it is not TOML: {}", error.message());
                reader.refuse(error.span().unwrap_or_default().start, cause);
            }
        }
        Error::unless_empty(reader.errors).map(|()| reader.settings)
    }

    /// Sets `module.parameter` to what `value` spells, or `module.import` to a provider's name.
    pub fn set(mut self, key: &str, value: impl fmt::Display) -> Self {
        let (module, name) = key.rsplit_once('.').unwrap_or((key, ""));
        let setting = Setting { text: value.to_string(), is_quoted: None, place: IN_CODE.into() };
        self.table(module, IN_CODE).values.insert(name.into(), setting);
        self
    }

    /// Runs an instance of `module` under `name`.
    pub fn instance(self, name: &str, module: &str) -> Self {
        self.set(&format!("{name}.{INSTANCE_OF}"), module)
    }

    pub(crate) fn merge(&mut self, later: Self) {
        for (name, Table { place, values }) in later.tables {
            self.table(&name, &place).values.extend(values);
        }
    }

    fn table(&mut self, name: &str, place: &str) -> &mut Table {
        let empty = || Table { place: place.into(), values: BTreeMap::new() };
        self.tables.entry(name.into()).or_insert_with(empty)
    }
}

struct Reader<'a> {
    origin: &'a str,
    line_ends: Vec<usize>,
    settings: Settings,
    errors: Vec<Error>,
}

impl Reader<'_> {
    fn place(&self, offset: usize) -> String {
        format!("{}:{}", self.origin, self.line_ends.partition_point(|&end| end < offset) + 1)
    }

    fn refuse(&mut self, offset: usize, cause: String) {
        self.errors.push(Error::Setting { place: self.place(offset), cause });
    }

    /// A dotted name makes tables within tables. One that holds only tables is no module.
    fn table(&mut self, module: &str, offset: usize, table: &DeTable<'_>) {
        let place = self.place(offset);
        if table.is_empty() && !module.is_empty() {
            self.settings.table(module, &place);
        }
        for (key, value) in table {
            let (offset, key) = (key.span().start, key.get_ref());
            let text = match value.get_ref() {
                DeValue::Table(inner) => {
                    let dot = if module.is_empty() { "" } else { "." };
                    self.table(&format!("{module}{dot}{key}"), offset, inner);
                    continue;
                }
                _ if module.is_empty() => Err("is of no module; put it under a line `[module]`"),
                DeValue::String(text) => Ok(text.to_string()),
                DeValue::Boolean(value) => Ok(value.to_string()),
                DeValue::Float(number) => Ok(number.as_str().into()),
                DeValue::Integer(number) => (i128::from_str_radix(number.as_str(), number.radix()))
                    .map_or(Err("is too large; write a smaller number"), |it| Ok(it.to_string())),
                _ => Err("is not a number, a boolean or text; put it in quotes"),
            };
            let is_quoted = Some(value.get_ref().is_str());
            let stored = text.and_then(|text| {
                let setting = Setting { text, is_quoted, place: self.place(offset) };
                let earlier =
                    self.settings.table(module, &place).values.insert(key.to_string(), setting);
                earlier.map_or(Ok(()), |_| Err("is set twice; remove one"))
            });
            stored.unwrap_or_else(|cause| self.refuse(offset, format!("`{key}` {cause}")));
        }
    }
}
