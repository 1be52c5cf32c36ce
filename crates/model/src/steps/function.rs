//! `process` and `bean`, where a function stands for the bean: a built-in one, or one that a program
//! which embeds arriero has registered.

use std::fmt;
use std::sync::Arc;

use arriero_core::endpoint::Producer;
use arriero_core::options::{BeanRef, Loader, Settings};
use arriero_syntax::source::Text;
use arriero_syntax::yaml::Node;

use super::{Category, StepKind, StepType};
use crate::kamelet_beans::CLASSES;

/// Rust code that stands for a Java bean. It is declared as a bean, under the name that routes use.
#[derive(Clone)]
pub struct Function(pub Arc<dyn Producer>);

impl fmt::Debug for Function {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Function")
    }
}

/// Not in `STEPS`, because `process` and `bean` are unsupported unless a function is registered.
static CALL: StepType =
    StepType { name: "process", help: "", options: &[], category: Category::Other, load };

/// The type of the step `name`, if it is a call of a registered function.
pub(super) fn step_type(name: &Text, node: &Node, loader: Loader) -> Option<&'static StepType> {
    if !matches!(&**name, "process" | "bean") {
        return None;
    }
    let text = |key| node.get(key).and_then(Node::as_text);
    let bean = node.as_text().or(text("ref")).or(text("beanType"))?;
    find(bean, text("method"), loader).map(|_| &CALL)
}

/// The function for a bean, or for one method of it.
fn find(bean: &str, method: Option<&Text>, loader: Loader) -> Option<Arc<Function>> {
    let bean = BeanRef::name_in(bean.trim_start_matches("#class:"));
    match method {
        Some(method) => loader.config.beans.find(&format!("{bean}.{method}")),
        None => loader.config.beans.find(bean).or_else(|| of_class(bean, loader)),
    }
}

/// The function of a built-in class that needs no options, and so no declaration.
fn of_class(name: &str, loader: Loader) -> Option<Arc<Function>> {
    let class = CLASSES.iter().find(|it| it.options.is_empty() && it.names.contains(&name))?;
    let mut settings = Settings::of_options(loader, &Text::unplaced(name), None, vec![]);
    (class.load)(&mut settings)?.downcast().ok()
}

fn load(settings: &mut Settings) -> Option<StepKind> {
    let is_bean = settings.owner == *"bean";
    let mut text = |key| settings.option::<Option<Text>>(key, None).flatten();
    let mut bean = text("ref");
    let mut method = None;
    if is_bean {
        bean = bean.or_else(|| text("beanType"));
        method = text("method");
    }
    let function = find(&bean?, method.as_ref(), settings.loader)?;
    Some(StepKind::Function(Arc::unwrap_or_clone(function)))
}
