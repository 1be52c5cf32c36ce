//! The methods of files, streams and classes, and those that every value has.

use std::fmt;
use std::sync::Arc;

use arriero_core::difference;
use arriero_core::value::xml::XmlNodes;
use arriero_core::value::{FileBody, Object, Value};

use super::{Method, Receiver, method};
use crate::simple::EvalResult;

pub(super) static FILE: &[Method] = &[
    method("getFileName", "", "The file's path inside the consumer's folder.", |it| {
        Ok(it.file().name.clone().into())
    }),
    method("getRelativeFilePath", "", "The file's path inside the consumer's folder.", |it| {
        Ok(it.file().name.clone().into())
    }),
    method("getFileNameOnly", "", "The file's name with no folder.", |it| {
        Ok(it.file().name.rsplit('/').next().into())
    }),
    method("getAbsoluteFilePath", "", "The file's path from the root.", |it| {
        Ok(it.file().absolute_path.clone().into())
    }),
    method("getParent", "", "The folder that the file is in.", |it| {
        Ok(it.file().path.rsplit_once('/').map(|(folder, _)| folder).into())
    }),
    method("getFileLength", "", "The number of bytes.", length),
    method(
        "getLastModified",
        "",
        "When the file was last written, in milliseconds since 1970.",
        |it| Ok(it.file().modified.into()),
    ),
    method("isAbsolute", "", "Whether the consumer's folder starts at the root.", |it| {
        Ok(it.file().path.starts_with('/').into())
    }),
    method("isDirectory", "", "False: only files are read.", |_| Ok(false.into())),
    method("getBody", "", "The file itself.", |it| Ok(it.this.clone())),
    method("toString", "", "`GenericFile[…]`, with the path.", |it| {
        Ok(it.file().to_string().into())
    }),
];

pub(super) static STREAM: &[Method] = &[
    method("length", "", "The number of bytes.", length),
    method("readAllBytes", "", "The content.", |it| Ok(it.this.to_bytes()?.into())),
];

pub(super) static CLASS: &[Method] = &[
    method("getName", "", "The name with its package.", |it| {
        Ok(it.object::<JavaClass>().name().into())
    }),
    method("getTypeName", "", "The name with its package.", |it| Ok(it.class().into())),
    method("getCanonicalName", "", "The name as Java's source writes it.", |it| {
        Ok(it.class().replace('$', ".").into())
    }),
    method("getSimpleName", "", "The name alone.", |it| {
        Ok(it.class().rsplit(['.', '$']).next().into())
    }),
    method("getPackageName", "", "The name of its package.", |it| Ok(it.package().into())),
    method("getPackage", "", "Its package.", |it| {
        Ok(Value::Object(Arc::new(Package(it.package()))))
    }),
];

pub(super) static PACKAGE: &[Method] =
    &[method("getName", "", "The name of the package.", |it| Ok(it.object::<Package>().0.into()))];

pub(super) static OBJECT: &[Method] = &[
    method(
        "toString",
        "",
        "The value as text. Bytes, arrays, streams and XML nodes lack it.",
        |it| {
            let is_lacking = match &*it.this {
                Value::List(items) => !items.class.is_collection(),
                other => other.as_bytes().is_some() || other.as_object::<XmlNodes>().is_some(),
            };
            if is_lacking {
                return Err(it.invocation.not_found(it.this));
            }
            it.this.note_java_string();
            Ok(it.this.to_java_string().into())
        },
    ),
    method("getClass", "", "The value's Java class.", |it| Ok(JavaClass::of(it.this))),
];

fn length(it: &mut Receiver) -> EvalResult {
    Ok(it.this.as_bytes().map(|bytes| bytes.len() as i64).into())
}

impl Receiver<'_> {
    fn file(&self) -> &FileBody {
        let Value::File(file) = &*self.this else {
            unreachable!("a method is called only on its own class")
        };
        file
    }

    fn class(&self) -> &'static str {
        self.object::<JavaClass>().0
    }

    fn package(&self) -> &'static str {
        self.class().rsplit_once('.').map_or("java.lang", |(package, _)| package)
    }
}

/// A `java.lang.Class`.
#[derive(Debug)]
pub(crate) struct JavaClass(&'static str);

impl JavaClass {
    /// The class of a value; null for null.
    pub(crate) fn of(value: &Value) -> Value {
        difference::LIBRARY_EXCEPTIONS.announce_if(|| match value {
            Value::Fault(fault) => fault.class().name().starts_with("net.thisptr."),
            other => matches!(other, Value::Stream(_)),
        });
        if value.is_null() {
            Value::Null
        } else {
            Value::Object(Arc::new(JavaClass(value.class_name())))
        }
    }

    fn name(&self) -> String {
        match self.0.strip_suffix("[]") {
            Some("byte") => "[B".into(),
            Some(item) => format!("[L{item};"),
            None => self.0.into(),
        }
    }
}

impl Object for JavaClass {
    fn class_name(&self) -> &'static str {
        "java.lang.Class"
    }
}

impl fmt::Display for JavaClass {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "class {}", self.name())
    }
}

/// A `java.lang.Package`.
#[derive(Debug)]
pub(super) struct Package(&'static str);

impl Object for Package {
    fn class_name(&self) -> &'static str {
        "java.lang.Package"
    }
}

impl fmt::Display for Package {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "package {}", self.0)
    }
}
