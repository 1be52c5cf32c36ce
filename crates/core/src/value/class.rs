//! Java's exception classes and their hierarchy.

use std::fmt;

/// One sorted line a class: its name, then each superclass. Generated from a real JVM.
const TABLE: &str = include_str!("exceptions.txt");

/// An exception class. It holds its line of the table, so `is_a` is a comparison of suffixes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Class(&'static str);

/// The [`Class`] of that name, looked up at compile time.
#[macro_export]
#[doc(hidden)]
macro_rules! class {
    ($name:expr) => {
        const { $crate::value::Class::named($name).expect("not a class in exceptions.txt") }
    };
}

impl Class {
    /// The class with this fully qualified name.
    pub const fn named(name: &str) -> Option<Class> {
        let table = TABLE.as_bytes();
        let name = name.as_bytes();
        let (mut low, mut high) = (0, table.len());
        while low < high {
            let mut start = (low + high) / 2;
            while start > low && table[start - 1] != b'\n' {
                start -= 1;
            }
            let mut end = start;
            while table[end] != b'\n' {
                end += 1;
            }
            let mut same = 0;
            while same < name.len() && start + same < end && table[start + same] == name[same] {
                same += 1;
            }
            let next = table[start + same];
            if same == name.len() && next <= b' ' {
                return Some(Class(TABLE.split_at(end).0.split_at(start).1));
            } else if same < name.len() && next < name[same] {
                low = end + 1;
            } else {
                high = start;
            }
        }
        None
    }

    /// The class with this name, in the table or among an application's `own`.
    pub fn among(name: &str, own: &[Class]) -> Option<Class> {
        Class::named(name).or_else(|| own.iter().copied().find(|class| class.name() == name))
    }

    /// A class that extends this one. Its memory is never freed.
    pub fn subclass(self, name: &str) -> Class {
        Class(format!("{name} {}", self.0).leak())
    }

    /// Every known class.
    pub fn all() -> impl Iterator<Item = Class> {
        TABLE.lines().map(Class)
    }

    /// The fully qualified name.
    pub fn name(self) -> &'static str {
        self.0.split_once(' ').map_or(self.0, |(name, _)| name)
    }

    /// The name without its package.
    pub fn simple_name(self) -> &'static str {
        self.name().rsplit(['.', '$']).next().unwrap_or_default()
    }

    /// How many levels of inheritance lie between this class and `ancestor`, if it is one.
    pub fn distance_to(self, ancestor: Class) -> Option<usize> {
        let below = self.0.strip_suffix(ancestor.0)?;
        (below.is_empty() || below.ends_with(' '))
            .then(|| below.bytes().filter(|&byte| byte == b' ').count())
    }

    /// Java's `instanceof`.
    pub fn is_a(self, ancestor: Class) -> bool {
        self.distance_to(ancestor).is_some()
    }
}

impl fmt::Debug for Class {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::Class;

    #[test]
    fn every_class_is_found_by_name() {
        assert!(Class::all().all(|class| Class::named(class.name()) == Some(class)));
        assert_eq!(Class::named("java.io.IOExceptio"), None);
        assert_eq!(Class::named(""), None);
    }

    #[test]
    fn distance_counts_levels_of_inheritance() {
        let refused = class!("java.net.ConnectException");
        assert_eq!(refused.distance_to(class!("java.io.IOException")), Some(2));
        assert_eq!(refused.distance_to(class!("java.lang.RuntimeException")), None);
    }
}
