//! Follows a path through a document.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};

use arriero_core::difference;
use arriero_core::fault;
use arriero_core::value::{Fault, Map, Value};

use super::function::{Function, item_at};
use super::operator::as_double;
use super::syntax::{Condition, Operand, Path, Step};
use crate::budget;

/// Jayway's options.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Flags {
    pub suppress_exceptions: bool,
    pub require_properties: bool,
    pub leaf_to_null: bool,
}

/// Why a walk ended early. Filters miss all the time, so a miss builds no message.
enum WalkError {
    /// The path has no match, or the key of this step is absent.
    Missing(Option<usize>),
    /// This step met a value of a class that it does not apply to.
    Mismatch(usize, &'static str),
    /// A filter cannot judge this item.
    Undecidable,
    Failed(Fault),
}

type WalkResult<T = ()> = Result<T, WalkError>;
type Found<'a> = &'a mut dyn FnMut(&Value);

/// One evaluation against one document.
pub(super) struct Walk<'a> {
    root: &'a Value,
    flags: Cell<Flags>,
    /// What each `$` path in a filter gave, since that is the same for every item.
    absolute: RefCell<Vec<(*const Path, Option<Value>)>>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(root: &'a Value, flags: Flags) -> Self {
        Walk { root, flags: Cell::new(flags), absolute: RefCell::default() }
    }

    /// The value of a definite path, or the list of any other's matches.
    pub(super) fn read(&self, path: &Path) -> Result<Value, Fault> {
        self.value(path, self.root).map_err(|stop| explain(stop, path))
    }

    fn value(&self, path: &Path, current: &Value) -> WalkResult<Value> {
        let start = if path.from_root { self.root } else { current };
        if !path.is_definite() {
            let mut matches = Vec::new();
            self.follow(path, 0, start, &mut |found| matches.push(found.clone()))?;
            return Ok(matches.into());
        }
        let mut only = self.flags.get().suppress_exceptions.then_some(Value::Null);
        self.follow(path, 0, start, &mut |found| only = Some(found.clone()))?;
        only.ok_or(WalkError::Missing(None))
    }

    /// Applies the steps from `at` onward to `value`.
    fn follow(&self, path: &Path, at: usize, value: &Value, found: Found) -> WalkResult {
        budget::step();
        let Some(step) = path.steps.get(at) else {
            found(value);
            return Ok(());
        };
        let flags = self.flags.get();
        let is_last = at + 1 == path.steps.len();
        let mut next = |value: &Value| self.follow(path, at + 1, value, found);
        let absent = || {
            let is_required = flags.require_properties || (!is_last && at < path.definite_steps);
            if is_required && !flags.suppress_exceptions {
                Err(WalkError::Missing(Some(at)))
            } else {
                Ok(())
            }
        };
        let null = (is_last && flags.leaf_to_null).then_some(&Value::Null);
        match (step, value) {
            (Step::Key(key), Value::Map(map)) => map.get(key).or(null).map_or_else(absent, next),
            (Step::Keys(keys), Value::Map(map)) if is_last => {
                let mut picked = Map::with_capacity(keys.len());
                for key in keys {
                    match map.get(key).or(null) {
                        Some(value) => {
                            picked.insert(key.clone(), value.clone());
                        }
                        None => absent()?,
                    }
                }
                next(&picked.into())
            }
            (Step::Keys(keys), Value::Map(map)) => {
                keys.iter().try_for_each(|key| map.get(key).map_or_else(absent, &mut next))
            }
            (Step::Indexes(indexes), Value::List(items)) => {
                indexes.iter().filter_map(|&index| item_at(items, index)).try_for_each(next)
            }
            (Step::Slice(from, to), Value::List(items)) => {
                let length = items.len() as i32;
                let indexes = match (from.map(|from| from.max(-length)), *to) {
                    (Some(from), Some(to)) => from..to.min(length),
                    (Some(from), None) => from..if from < 0 { 0 } else { length },
                    (None, Some(to)) if to < 0 => 0..to + length,
                    (None, to) => 0..to.unwrap_or(length).min(length),
                };
                indexes.filter_map(|index| item_at(items, index)).try_for_each(next)
            }
            (Step::Wildcard, _) => children(value).try_for_each(next),
            (Step::Scan, _) => {
                difference::JSONPATH_FAULTS
                    .announce_if(|| matches!(path.steps[at + 1..], [Step::Indexes(_), _, _, ..]));
                self.scan(path, at + 1, value, found)
            }
            (Step::Filter(condition), Value::Map(_) | Value::List(_)) => {
                let items = match value {
                    Value::List(items) => &items[..],
                    map => std::slice::from_ref(map),
                };
                items.iter().try_for_each(|item| {
                    if self.accepts(condition, item)? { next(item) } else { Ok(()) }
                })
            }
            (Step::Call(function, operands), _) => {
                difference::JSONPATH_FAULTS.announce_if(|| {
                    let measures_path = *function == Function::Length
                        && matches!(&operands[..], [Operand::Path(it)] if it.is_definite());
                    measures_path || !is_last
                });
                next(&self.call(*function, operands, value)?)
            }
            (Step::Filter(_), _) if at <= path.definite_steps => Err(WalkError::Undecidable),
            _ if at <= path.definite_steps && !flags.suppress_exceptions => {
                Err(WalkError::Mismatch(at, value.class_name()))
            }
            _ => Ok(()),
        }
    }

    /// Applies the step `at` to `value` and to each map and list inside it, wherever it fits.
    fn scan(&self, path: &Path, at: usize, value: &Value, found: Found) -> WalkResult {
        budget::step();
        let is_last = at + 1 == path.steps.len();
        let fits = match (&path.steps[at], value) {
            (Step::Key(_) | Step::Keys(_), _) if is_last && self.flags.get().leaf_to_null => true,
            (Step::Key(key), Value::Map(map)) => map.get(key).is_some(),
            (Step::Keys(keys), Value::Map(map)) => {
                !is_last || keys.iter().all(|key| map.get(key).is_some())
            }
            (Step::Filter(condition), Value::List(_)) => self.accepts(condition, value)?,
            (Step::Call(..), _) => false,
            _ => true,
        };
        if fits {
            self.follow(path, at, value, found)?;
        }
        children(value).try_for_each(|child| self.scan(path, at, child, found))
    }

    fn call(&self, function: Function, operands: &[Operand], target: &Value) -> WalkResult<Value> {
        let arguments = operands.iter().map(|operand| match operand {
            Operand::Literal(value) => Ok(value.clone()),
            // `length` adds up the sizes of a path's matches, so one match makes a list of one.
            Operand::Path(path) if function == Function::Length && path.is_definite() => {
                Ok(vec![self.value(path, target)?].into())
            }
            Operand::Path(path) => self.value(path, self.root),
        });
        let arguments = arguments.collect::<WalkResult<Vec<_>>>().map_err(|stop| match stop {
            WalkError::Missing(_) | WalkError::Mismatch(..) => WalkError::Missing(None),
            other => other,
        })?;
        function.call(target, &arguments).map_err(WalkError::Failed)
    }

    fn accepts(&self, condition: &Condition, item: &Value) -> WalkResult<bool> {
        match self.holds(condition, item) {
            Err(WalkError::Undecidable) => Ok(false),
            judged => judged,
        }
    }

    fn holds(&self, condition: &Condition, item: &Value) -> WalkResult<bool> {
        budget::step();
        match condition {
            Condition::Any(parts) | Condition::All(parts) => {
                let decisive = matches!(condition, Condition::Any(_));
                for part in parts {
                    if self.holds(part, item)? == decisive {
                        return Ok(decisive);
                    }
                }
                Ok(!decisive)
            }
            Condition::Not(inner) => Ok(!self.holds(inner, item)?),
            Condition::Exists(path) => {
                difference::JSONPATH_FAULTS.announce_if(|| path.from_root);
                let usual =
                    self.flags.replace(Flags { require_properties: true, ..Flags::default() });
                let value = self.look_up(path, item);
                self.flags.set(usual);
                Ok(value?.is_some())
            }
            Condition::Compare(left, operator, right) => {
                let left = self.operand(left, item)?;
                let right = self.operand(right, item)?;
                let left = left.as_deref();
                let right = right.as_deref();
                match operator.failure(left, right) {
                    Some(fault) => Err(WalkError::Failed(fault)),
                    None => operator.test(left, right).ok_or(WalkError::Undecidable),
                }
            }
            Condition::Matches(operand, regex) => {
                let operand = self.operand(operand, item)?.unwrap_or_default();
                let candidates = match &*operand {
                    Value::List(items) => &items[..],
                    single => std::slice::from_ref(single),
                };
                for candidate in candidates {
                    let has_text = matches!(candidate, Value::Str(_) | Value::Bool(_))
                        || as_double(candidate).is_some();
                    let text = has_text.then(|| candidate.to_text()).flatten().unwrap_or_default();
                    if regex.is_match(&text).map_err(WalkError::Failed)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
        }
    }

    fn operand<'o>(
        &self,
        operand: &'o Operand,
        item: &Value,
    ) -> WalkResult<Option<Cow<'o, Value>>> {
        Ok(match operand {
            Operand::Literal(value) => Some(Cow::Borrowed(value)),
            Operand::Path(path) => self.look_up(path, item)?.map(Cow::Owned),
        })
    }

    /// The value of a path inside a filter; `None` if it leads nowhere.
    fn look_up(&self, path: &Path, item: &Value) -> WalkResult<Option<Value>> {
        if let Some(known) = self.absolute.borrow().iter().find(|known| std::ptr::eq(known.0, path))
        {
            return Ok(known.1.clone());
        }
        let value = match self.value(path, item) {
            Err(WalkError::Missing(_) | WalkError::Mismatch(..)) => None,
            other => Some(other?),
        };
        if path.from_root {
            self.absolute.borrow_mut().push((path, value.clone()));
        }
        Ok(value)
    }
}

fn children(value: &Value) -> impl Iterator<Item = &Value> {
    let (map, items) = match value {
        Value::Map(map) => (Some(map), &[][..]),
        Value::List(items) => (None, &items[..]),
        _ => (None, &[][..]),
    };
    map.into_iter().flat_map(|map| map.iter().map(|(_, value)| value)).chain(items)
}

fn explain(stop: WalkError, path: &Path) -> Fault {
    let message = match stop {
        WalkError::Failed(fault) => return fault,
        WalkError::Undecidable => {
            return fault!(
                "com.jayway.jsonpath.InvalidPathException",
                "Filter: [?] can not be applied to primitives"
            );
        }
        WalkError::Missing(Some(at)) if at + 1 < path.steps.len() => {
            format!("Missing property in path {}", path.prefix(at + 1))
        }
        WalkError::Missing(_) => format!("No results for path: {}", path.prefix(path.steps.len())),
        WalkError::Mismatch(at, class) => {
            let is_key = matches!(path.steps[at], Step::Key(_) | Step::Keys(_));
            let expected = if is_key { "an object" } else { "an array" };
            format!("Expected to find {expected} in path {} but found '{class}'", path.prefix(at))
        }
    };
    fault!("com.jayway.jsonpath.PathNotFoundException", "{message}")
}
