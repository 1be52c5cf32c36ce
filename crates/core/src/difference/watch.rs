//! Who hears of a difference, and the place that it is blamed on.
//!
//! A difference shows deep inside a parser or a driver, which knows neither. So both are kept in a
//! task-local value, as `tracing` keeps its current span.

use std::fmt;
use std::sync::Arc;

use arriero_syntax::source::Span;
use futures_util::future::Either;
use parking_lot::Mutex;

use super::{Announcement, Difference};

tokio::task_local! {
    static CURRENT: Watch;
}

/// Takes each announcement, as often as a message meets it.
pub type Listener = Arc<dyn Fn(Announcement) + Send + Sync>;

/// A listener and a place in the routes. The default is off, and drops every announcement.
#[derive(Clone, Default)]
pub struct Watch(Option<(Listener, Span)>);

/// Whether anybody hears what the running code announces.
#[inline]
pub fn is_watched() -> bool {
    CURRENT.try_with(Watch::is_on).unwrap_or(false)
}

/// Runs `work` that is no part of a route, such as a trace, and drops what it announces.
pub fn unwatched<T>(work: impl FnOnce() -> T) -> T {
    CURRENT.sync_scope(Watch::default(), work)
}

/// Runs `work`, in which these differences do not matter.
#[inline]
pub fn ignoring<T>(ignored: &[&'static Difference], work: impl FnOnce() -> T) -> T {
    if !is_watched() {
        return work();
    }
    ignored.iter().fold(Watch::current(), |watch, row| watch.without(row)).during(work)
}

/// Runs `work`, and returns what it has announced, each once.
pub fn collect<T>(work: impl FnOnce() -> T) -> (T, Vec<Announcement>) {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let list = heard.clone();
    let result = Watch::new(Arc::new(move |it| list.lock().push(it))).during(work);
    let mut heard = std::mem::take(&mut *heard.lock());
    heard.sort();
    heard.dedup();
    (result, heard)
}

impl Watch {
    /// A watch that is on, and has no place yet.
    pub fn new(listener: Listener) -> Watch {
        Watch(Some((listener, Span::NONE)))
    }

    /// The watch of the running code, to keep for work that happens later or elsewhere.
    #[inline]
    pub fn current() -> Watch {
        CURRENT.try_with(Watch::clone).unwrap_or_default()
    }

    /// Whether it has a listener.
    #[inline]
    pub fn is_on(&self) -> bool {
        self.0.is_some()
    }

    /// Its place, if it is on.
    pub fn span(&self) -> Option<Span> {
        self.0.as_ref().map(|(_, span)| *span)
    }

    /// This watch at another place. Text that stands in no file leaves the place as it is.
    #[inline]
    pub fn at(&self, span: Span) -> Watch {
        let Some((listener, earlier)) = &self.0 else { return Watch(None) };
        Watch(Some((listener.clone(), if span.file == Span::NONE.file { *earlier } else { span })))
    }

    /// This watch, but deaf to one difference.
    #[inline]
    pub fn without(&self, difference: &'static Difference) -> Watch {
        let Some((listener, span)) = self.0.clone() else { return Watch(None) };
        let filtered = move |it: Announcement| {
            if it.difference != difference {
                listener(it);
            }
        };
        Watch(Some((Arc::new(filtered), span)))
    }

    /// Tells the listener that its place meets `difference`.
    pub fn announce(&self, difference: &'static Difference) {
        if let Some((listener, span)) = &self.0 {
            listener(Announcement { span: *span, difference });
        }
    }

    /// Announces again what [`collect`] has gathered, each at its own place.
    pub fn repeat(&self, announcements: &[Announcement]) {
        for announcement in announcements {
            self.at(announcement.span).announce(announcement.difference);
        }
    }

    /// Runs `work` with this as the current watch.
    #[inline]
    pub fn during<T>(&self, work: impl FnOnce() -> T) -> T {
        if self.is_on() { CURRENT.sync_scope(self.clone(), work) } else { work() }
    }

    /// Makes this the current watch whenever `work` is polled.
    #[inline]
    pub fn around<F: Future>(&self, work: F) -> impl Future<Output = F::Output> + use<F> {
        if self.is_on() {
            Either::Left(Box::pin(CURRENT.scope(self.clone(), work)))
        } else {
            Either::Right(work)
        }
    }
}

impl fmt::Debug for Watch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Watch").field(&self.span()).finish()
    }
}
