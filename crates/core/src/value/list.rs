//! A list, and the Java class that it stands for.

use std::ops::{Deref, DerefMut};

use super::Value;

/// Values in order.
#[derive(Clone, Debug, Default)]
pub struct List {
    items: Vec<Value>,
    pub class: ListClass,
}

/// The Java class of a [`List`], which decides its methods and how Camel prints it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ListClass {
    #[default]
    ArrayList,
    /// The matches of a JSONPath.
    LinkedList,
    /// What an aggregation strategy has gathered.
    Grouped,
    /// The keys, the values or the entries of a map.
    Set,
    Iterator,
    /// A `java.util.stream.Stream`.
    Stream,
    /// What `split` gives.
    StringArray,
    ObjectArray,
}

impl ListClass {
    /// A list of this class.
    pub fn of(self, items: impl IntoIterator<Item = Value>) -> Value {
        List { items: Vec::from_iter(items), class: self }.into()
    }

    /// Whether it is an array, which has a `length` and no methods.
    pub fn is_array(self) -> bool {
        matches!(self, ListClass::StringArray | ListClass::ObjectArray)
    }

    /// Whether it is a `java.util.List`.
    pub fn is_list(self) -> bool {
        matches!(self, ListClass::ArrayList | ListClass::LinkedList | ListClass::Grouped)
    }

    /// Whether it is a `java.util.Collection`.
    pub fn is_collection(self) -> bool {
        self.is_list() || self == ListClass::Set
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            ListClass::ArrayList => "java.util.ArrayList",
            ListClass::LinkedList => "java.util.LinkedList",
            ListClass::Grouped => {
                "org.apache.camel.processor.aggregate.AbstractListAggregationStrategy$GroupedExchangeList"
            }
            ListClass::Set => "java.util.LinkedHashMap$LinkedKeySet",
            ListClass::Iterator => "java.util.ArrayList$Itr",
            ListClass::Stream => "java.util.stream.ReferencePipeline$Head",
            ListClass::StringArray => "java.lang.String[]",
            ListClass::ObjectArray => "java.lang.Object[]",
        }
    }
}

impl From<Vec<Value>> for List {
    #[inline]
    fn from(items: Vec<Value>) -> List {
        List { items, class: ListClass::ArrayList }
    }
}

impl From<List> for Vec<Value> {
    fn from(list: List) -> Vec<Value> {
        list.items
    }
}

impl FromIterator<Value> for List {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> List {
        Vec::from_iter(items).into()
    }
}

impl Deref for List {
    type Target = Vec<Value>;

    #[inline]
    fn deref(&self) -> &Vec<Value> {
        &self.items
    }
}

impl DerefMut for List {
    #[inline]
    fn deref_mut(&mut self) -> &mut Vec<Value> {
        &mut self.items
    }
}
