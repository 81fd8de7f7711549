//! Makes `tracing` events of lines.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use parking_lot::Mutex;
use tracing_core::callsite::{Callsite, Identifier};
use tracing_core::field::{self, FieldSet, Value};
use tracing_core::subscriber::NoSubscriber;
use tracing_core::{Event, Interest, Kind, Level, LevelFilter, Metadata, dispatcher};

use super::Line;

const LEVELS: [Level; 5] = [Level::ERROR, Level::WARN, Level::INFO, Level::DEBUG, Level::TRACE];

pub(super) fn max_level() -> u32 {
    LEVELS.iter().filter(|&&level| level <= LevelFilter::current()).count() as u32
}

/// Says whether there is a subscriber.
pub(super) fn emit(line: &Line<'_>) -> bool {
    dispatcher::get_default(|dispatch| {
        if dispatch.is::<NoSubscriber>() {
            return false;
        }
        let metadata = metadata_of(line);
        if *metadata.level() <= LevelFilter::current() && dispatch.enabled(metadata) {
            let texts = line.fields.iter().map(|(_, value)| &**value);
            let texts: Vec<_> =
                [line.message, line.module].into_iter().chain(texts).map(field::display).collect();
            let values: Vec<_> = texts.iter().map(|text| Some(text as &dyn Value)).collect();
            dispatch.event(&Event::new(metadata, &metadata.fields().value_set_all(&values)));
        }
        true
    })
}

/// It is not registered, since the subscriber is asked about each event.
struct Site(OnceLock<Metadata<'static>>);

impl Callsite for Site {
    fn set_interest(&self, _: Interest) {}

    fn metadata(&self) -> &Metadata<'_> {
        self.0.wait()
    }
}

/// An event needs static metadata, so there is one for good for each statement that logs.
fn metadata_of(line: &Line<'_>) -> &'static Metadata<'static> {
    type Key = (String, log::Level, Option<(String, u32)>, Vec<String>);
    static SITES: Mutex<BTreeMap<Key, &'static Metadata<'static>>> = Mutex::new(BTreeMap::new());

    let names = line.fields.iter().map(|(name, _)| &**name);
    let names = ["message", "module"].into_iter().chain(names).map(String::from).collect();
    let place = line.place.map(|(file, line)| (file.to_owned(), line));
    let key = (line.tagged_target().into_owned(), line.level, place, names);
    SITES.lock().entry(key).or_insert_with_key(|key| {
        let (target, level, place, names): &'static Key = Box::leak(Box::new(key.clone()));
        let site: &'static Site = Box::leak(Box::new(Site(OnceLock::new())));
        let fields = FieldSet::new(
            Vec::from_iter(names.iter().map(String::as_str)).leak(),
            Identifier(site),
        );
        let (file, line) = place.as_ref().map(|(file, line)| (file.as_str(), *line)).unzip();
        let level = LEVELS[*level as usize - 1];
        site.0.get_or_init(|| {
            Metadata::new("module event", target, level, file, line, None, fields, Kind::EVENT)
        })
    })
}
