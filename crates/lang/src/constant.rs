//! `constant`: the text itself.

use arriero_core::exchange::Exchange;
use arriero_core::value::{Fault, JavaType, StaticType, Value};

use super::{Evaluate, Expression, Form, Language};

pub(crate) static LANGUAGE: Language = Language {
    name: "constant",
    help: "Fixed text.",
    options: &[],
    form: Form::Code,
    compile: |text, _, _| Some(Expression::new(text, Constant(text.value().clone().into()))),
};

#[derive(Debug)]
pub struct Constant(pub Value);

impl Evaluate for Constant {
    fn evaluate(&self, _: &mut Exchange) -> Result<Value, Fault> {
        Ok(self.0.clone())
    }

    fn constant(&self) -> Option<&Value> {
        Some(&self.0)
    }

    fn gives(&self, result_type: Option<JavaType>) -> Option<StaticType> {
        StaticType::converted_to(result_type.or(JavaType::of(&self.0))?)
    }
}
