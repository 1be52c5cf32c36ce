//! Named objects that routes refer to, such as data sources.

use std::any::Any;
use std::sync::Arc;

use arriero_syntax::source::{Diagnostic, Problem, Report, Text, nearest};

use super::{Loader, OptionKind, OptionTables, OptionValue, Settings};

/// A loaded bean: the settings of a Java object, which its user knows how to read.
pub type Bean = Arc<dyn Any + Send + Sync>;

/// Java classes that a bean may have.
pub struct BeanClass {
    pub names: &'static [&'static str],
    pub help: &'static str,
    pub options: OptionTables,
    /// Reads the bean's properties. The settings' owner is the class name.
    pub load: fn(&mut Settings) -> Option<Bean>,
}

/// A reference to a bean: `name`, `#name` or `#bean:name`.
#[derive(Clone, Debug)]
pub struct BeanRef(pub Text);

impl BeanRef {
    /// The name alone, however the reference is written.
    pub fn name_in(reference: &str) -> &str {
        reference.trim_start_matches("#bean:").trim_start_matches('#')
    }
}

impl OptionValue for BeanRef {
    const KIND: OptionKind = OptionKind::Bean;

    fn parse(text: &Text, _: Loader) -> Result<Self, Diagnostic> {
        if text.starts_with("#class:") || text.starts_with("#type:") {
            return Err(Diagnostic::needs_jvm(
                text.span(),
                format!("the bean `{text}`"),
                "declare it under `beans` and write `#` and its name here",
            ));
        }
        Ok(BeanRef(text.part(BeanRef::name_in(text))))
    }
}

/// The beans of an application.
#[derive(Debug, Default)]
pub struct Beans {
    all: Vec<(Text, Option<Bean>)>,
    /// Under test, why each bean that only Camel can make did not load.
    refusals: Vec<(Text, Diagnostic)>,
}

impl Beans {
    /// Adds a bean, replacing one of the same name. `None` stands for one that failed to load,
    /// so that its users are not blamed as well.
    pub fn declare(&mut self, name: Text, bean: Option<Bean>) {
        self.all.retain(|(other, _)| *other != *name);
        self.refusals.retain(|(other, _)| *other != *name);
        self.all.push((name, bean));
    }

    /// Adds a bean whose error was [deferred](Loader::deferring). Each of its users gets that error.
    pub fn refuse(&mut self, name: Text, error: Diagnostic) {
        self.declare(name.clone(), None);
        self.refusals
            .push((name, Diagnostic { problem: Problem::Unsupported, fix: None, ..error }));
    }

    /// The deferred error of the bean with this name.
    pub fn refusal(&self, name: &str) -> Option<&Diagnostic> {
        self.refusals.iter().find(|(other, _)| other == name).map(|(_, error)| error)
    }

    pub(super) fn first_refusal(&self) -> Option<&Diagnostic> {
        self.refusals.first().map(|(_, error)| error)
    }

    /// Every bean of one type, with its name.
    pub fn all<T: Send + Sync + 'static>(&self) -> impl Iterator<Item = (&Text, Arc<T>)> {
        self.all.iter().filter_map(|(name, bean)| Some((name, bean.clone()?.downcast().ok()?)))
    }

    /// The bean with this name, if there is one of this type.
    pub fn find<T: Send + Sync + 'static>(&self, name: &str) -> Option<Arc<T>> {
        self.all().find(|(other, _)| *other == name).map(|(_, bean)| bean)
    }

    /// The name of every bean, loaded or not, as it was declared.
    pub fn declared(&self) -> impl Iterator<Item = &Text> {
        self.all.iter().map(|(name, _)| name)
    }

    /// The name of every bean, without its place in the source.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.declared().map(|name| &**name)
    }

    /// Whether some bean failed to load, and so may be the one that is being looked for by type.
    pub fn has_broken(&self) -> bool {
        self.all.iter().any(|(_, bean)| bean.is_none())
    }

    /// The bean that `reference` names, or a report that it is absent or is not `what`.
    pub fn get<T: Send + Sync + 'static>(
        &self,
        reference: &BeanRef,
        what: &str,
        report: &Report,
    ) -> Option<Arc<T>> {
        let name = &reference.0;
        let error = |message| Diagnostic::error(Problem::DanglingReference, name.span(), message);
        if let Some(refusal) = self.refusal(name) {
            return report.refuse(Diagnostic { span: name.span(), ..refusal.clone() });
        }
        let Some((declared, bean)) = self.all.iter().find(|(other, _)| *other == **name) else {
            let missing = error(format!("no bean is named `{name}`"))
                .help(format!("declare {what} with that name under `beans`"))
                .suggest(name, self.names());
            let near = nearest(name, self.names());
            return report.refuse(
                match self.all.iter().find(|(other, _)| Some(&**other) == near) {
                    Some((other, _)) => missing.related(other.span(), "this is the nearest name"),
                    None => missing,
                },
            );
        };
        report.ok(bean.clone()?.downcast().map_err(|_| {
            error(format!("the bean `{name}` is not {what}"))
                .related(declared.span(), "declared here")
        }))
    }
}
