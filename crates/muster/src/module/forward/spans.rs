//! A `tracing` subscriber that sends each event on, with the spans that it is in as a field.

use core::cell::RefCell;
use core::fmt::{Debug, Write};
use std::string::String;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::vec::Vec;

use tracing_core::field::{Field, Visit};
use tracing_core::span::{Attributes, Current, Id, Record};
use tracing_core::{Event, Interest, Level, Metadata};

use super::{Fields, is_wanted, send, text_of};

#[derive(Default)]
pub(super) struct Subscriber(Mutex<Spans>);

/// A span's id is its position plus one.
#[derive(Default)]
struct Spans {
    open: Vec<Open>,
    free: Vec<usize>,
}

struct Open {
    metadata: &'static Metadata<'static>,
    references: usize,
    /// The spans around it, as they were when it was made.
    around: String,
    fields: Fields,
}

std::thread_local! {
    static ENTERED: RefCell<Vec<Id>> = const { RefCell::new(Vec::new()) };
}

fn innermost() -> Option<Id> {
    ENTERED.try_with(|entered| entered.borrow().last().cloned()).ok().flatten()
}

fn level_of(metadata: &Metadata<'_>) -> log::Level {
    match *metadata.level() {
        Level::ERROR => log::Level::Error,
        Level::WARN => log::Level::Warn,
        Level::INFO => log::Level::Info,
        Level::DEBUG => log::Level::Debug,
        Level::TRACE => log::Level::Trace,
    }
}

impl Spans {
    fn get(&mut self, id: &Id) -> Option<&mut Open> {
        self.open.get_mut(id.into_u64() as usize - 1).filter(|span| span.references > 0)
    }
}

impl Subscriber {
    fn spans(&self) -> MutexGuard<'_, Spans> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `outer{name=value}:inner`, for an explicit parent or else for the one that is entered.
    fn path(&self, parent: Option<&Id>, is_contextual: bool) -> String {
        let id = if is_contextual { innermost() } else { parent.cloned() };
        let mut spans = self.spans();
        let Some(span) = id.and_then(|id| spans.get(&id)) else { return String::new() };
        let colon = if span.around.is_empty() { "" } else { ":" };
        let mut path = std::format!("{}{colon}{}", span.around, span.metadata.name());
        for (position, (name, value)) in span.fields.iter().enumerate() {
            let _ = write!(path, "{}{name}={value}", if position == 0 { '{' } else { ' ' });
        }
        path + if span.fields.is_empty() { "" } else { "}" }
    }
}

impl tracing_core::Subscriber for Subscriber {
    fn register_callsite(&self, _: &'static Metadata<'static>) -> Interest {
        Interest::sometimes()
    }

    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        is_wanted(level_of(metadata))
    }

    fn event(&self, event: &Event<'_>) {
        let (metadata, mut values) = (event.metadata(), Values::default());
        event.record(&mut values);
        let path = self.path(event.parent(), event.is_contextual());
        if !path.is_empty() {
            values.fields.push(("spans".into(), path));
        }
        let about =
            log::Metadata::builder().level(level_of(metadata)).target(metadata.target()).build();
        send(&about, (metadata.file(), metadata.line()), &values.message, &values.fields);
    }

    fn new_span(&self, attributes: &Attributes<'_>) -> Id {
        let mut values = Values::default();
        attributes.record(&mut values);
        let around = self.path(attributes.parent(), attributes.is_contextual());
        let span =
            Open { metadata: attributes.metadata(), references: 1, around, fields: values.fields };
        let mut spans = self.spans();
        let position = spans.free.pop().unwrap_or(spans.open.len());
        match spans.open.get_mut(position) {
            Some(place) => *place = span,
            None => spans.open.push(span),
        }
        Id::from_u64(position as u64 + 1)
    }

    fn record(&self, id: &Id, record: &Record<'_>) {
        let mut values = Values::default();
        record.record(&mut values);
        if let Some(span) = self.spans().get(id) {
            for field in values.fields {
                span.fields.retain(|(name, _)| *name != field.0);
                span.fields.push(field);
            }
        }
    }

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn enter(&self, id: &Id) {
        let _ = ENTERED.try_with(|entered| entered.borrow_mut().push(id.clone()));
    }

    fn exit(&self, id: &Id) {
        let _ = ENTERED.try_with(|entered| {
            let mut entered = entered.borrow_mut();
            entered.iter().rposition(|other| other == id).map(|position| entered.remove(position))
        });
    }

    fn current_span(&self) -> Current {
        let known = innermost().and_then(|id| Some((self.spans().get(&id)?.metadata, id)));
        known.map_or(Current::none(), |(metadata, id)| Current::new(id, metadata))
    }

    fn clone_span(&self, id: &Id) -> Id {
        if let Some(span) = self.spans().get(id) {
            span.references += 1;
        }
        id.clone()
    }

    fn try_close(&self, id: Id) -> bool {
        let mut spans = self.spans();
        let Some(span) = spans.get(&id) else { return false };
        span.references -= 1;
        let is_closed = span.references == 0;
        if is_closed {
            spans.free.push(id.into_u64() as usize - 1);
        }
        is_closed
    }
}

#[derive(Default)]
struct Values {
    message: String,
    fields: Fields,
}

impl Visit for Values {
    fn record_str(&mut self, field: &Field, value: &str) {
        match field.name() {
            "message" => self.message = value.into(),
            name => self.fields.push((name.into(), value.into())),
        }
    }

    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        self.record_str(field, &text_of(&format_args!("{value:?}")));
    }
}
