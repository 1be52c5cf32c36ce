//! A template or a script in a file, for the components that transform a message with one.

use std::fmt;
use std::sync::Arc;

use arriero_core::difference;
use arriero_core::exchange::{Exchange, Name};
use arriero_core::options::{Config, Loader};
use arriero_core::value::Value;
use arriero_core::value::{Charset, Fault};
use arriero_core::{fault, options};
use arriero_syntax::source::has_byte_order_mark;
use arriero_syntax::source::{Diagnostic, Severity, Text, names_resource};
use ecow::EcoString;
use parking_lot::Mutex;

options! {
    /// The options of every component that reads a resource.
    pub struct ResourceOptions {
        /// Whether the file is read once. If not, it is read again for each message.
        "contentCache" => cache: bool = "true",
        /// Whether a header that the route sets may replace the template. One that arrives with a
        /// request, a reply or a record never does.
        "allowTemplateFromHeader" => from_header: bool = "false",
    }
}

/// A kind of template.
pub(crate) trait Compiler: fmt::Debug {
    type Compiled: fmt::Debug;

    /// The header that may hold a template, or `file:` and where one is.
    const HEADER: Name;

    /// The character set that its files are saved in.
    fn charset(&self) -> Charset {
        Charset::UTF_8
    }

    /// Compiles the text. A mistake's span is a place in it.
    fn compile(&self, text: &Text, config: &Config) -> Result<Self::Compiled, Diagnostic>;
}

/// A compiled template, and how to get another when the options ask for that.
#[derive(Debug)]
pub(crate) struct Resource<C: Compiler> {
    compiler: C,
    content: Content<C::Compiled>,
    /// Whether a header may replace it.
    pub from_header: bool,
}

#[derive(Debug)]
enum Content<T> {
    Fixed(Arc<T>),
    /// A file's name, and its last text with what that compiled to.
    Reread(EcoString, Mutex<Option<(String, Arc<T>)>>),
}

impl<C: Compiler> Resource<C> {
    /// Reads and compiles the file that `name` refers to.
    pub(crate) fn load(
        compiler: C,
        name: &Text,
        options: &ResourceOptions,
        loader: Loader,
    ) -> Option<Self> {
        if name.is_empty() {
            let error =
                Diagnostic::unsupported(name.span(), "a file that is named only by an option");
            return loader.report.refuse(error.help("write its name after the colon"));
        }
        if let Some((scheme, _)) = name.split_once(':')
            && ["http", "https", "ref", "bean", "mem", "base64", "gzip"].contains(&scheme)
        {
            let what = format!("a resource from `{scheme}:`");
            return loader.report.refuse(Diagnostic::unsupported(name.span(), what));
        }
        let charset = compiler.charset();
        let compile = |text: &str| {
            compile_file(&compiler, name, text, loader.config)
                .map_err(|error| Diagnostic { span: name.span(), ..error })
        };
        difference::TEMPLATE_BOM.announce_if(|| {
            loader.config.files.locate(name).is_ok_and(|path| has_byte_order_mark(&path))
        });
        let content = if options.cache {
            let compiled = compile(&loader.resource_in(name, charset)?);
            let compiled = compiled.map_err(|error| difference::CHECKED_AT_LOAD.refusal(error));
            Content::Fixed(loader.report.ok(compiled)?)
        } else {
            // The file may yet be written or mended before a message needs it.
            if let Ok(Err(error)) =
                loader.config.read_resource(name, charset).map(|text| compile(&text))
            {
                loader.report.add(Diagnostic { severity: Severity::Warning, ..error });
            }
            Content::Reread(name.value().clone(), Mutex::default())
        };
        Some(Resource { compiler, content, from_header: options.from_header })
    }

    /// Compiles a template that is written in the route itself.
    pub(crate) fn inline(
        compiler: C,
        text: &Text,
        options: &ResourceOptions,
        loader: Loader,
    ) -> Option<Self> {
        let compiled = loader.report.ok(compiler.compile(text, loader.config))?;
        let content = Content::Fixed(Arc::new(compiled));
        Some(Resource { compiler, content, from_header: options.from_header })
    }

    /// The template, if it is the same for every message.
    pub(crate) fn fixed(&self) -> Option<&C::Compiled> {
        match &self.content {
            Content::Fixed(compiled) if !self.from_header => Some(compiled),
            _ => None,
        }
    }

    /// The template for this exchange.
    pub(crate) fn get(&self, exchange: &Exchange) -> Result<Arc<C::Compiled>, Fault> {
        let config = &exchange.context.config;
        let header = self.chosen_by(&C::HEADER, exchange);
        match (header.map_or(Ok(None), |header| exchange.text(header))?, &self.content) {
            (Some(name), _) if names_resource(&name) => self.read(&name, config),
            (Some(text), _) => self.compile(&C::HEADER, &text, config),
            (None, Content::Fixed(compiled)) => Ok(compiled.clone()),
            (None, Content::Reread(name, last)) => {
                let text = read(name, self.compiler.charset(), config)?;
                match &mut *last.lock() {
                    Some((same, compiled)) if *same == text => Ok(compiled.clone()),
                    last => {
                        let compiled = self.compile(name, &text, config)?;
                        *last = Some((text, compiled.clone()));
                        Ok(compiled)
                    }
                }
            }
        }
    }

    /// The value of a header that replaces the template, if one may and the route has set it.
    pub(crate) fn chosen_by<'a>(&self, header: &Name, exchange: &'a Exchange) -> Option<&'a Value> {
        let headers = &exchange.message.headers;
        if !self.from_header || headers.get(header).is_none() {
            return None;
        }
        let own = headers.get_if_set_by_route(header);
        difference::TEMPLATE_FROM_HEADER.announce_if(|| own.is_none());
        own
    }

    /// Removes the header once it has been used, so that the next template does not see it.
    pub(crate) fn forget_header(&self, exchange: &mut Exchange) {
        if self.from_header {
            exchange.message.headers.remove(&C::HEADER);
        }
    }

    /// Reads and compiles another file.
    pub(crate) fn read(&self, name: &str, config: &Config) -> Result<Arc<C::Compiled>, Fault> {
        self.compile(name, &read(name, self.compiler.charset(), config)?, config)
    }

    fn compile(&self, name: &str, text: &str, config: &Config) -> Result<Arc<C::Compiled>, Fault> {
        compile_file(&self.compiler, name, text, config)
            .map_err(|error| fault!("java.lang.IllegalArgumentException", "{}", error.message))
    }
}

/// The `escape` of a resource's name: data may pick a file, but only below the folder written.
pub(crate) fn escape(path: &mut String, data: &str) -> Result<(), Fault> {
    let segment_start = path.rfind(['/', ':']).map_or(0, |at| at + 1);
    let is_first = path.is_empty() || path.ends_with(':');
    path.push_str(data);
    if data.contains([':', '\\', '\0'])
        || (is_first && (data.is_empty() || data.starts_with('/')))
        || path[segment_start..].split('/').any(|segment| segment == "..")
        || &path[segment_start..] == "."
    {
        difference::DATA_IN_RESOURCE.announce();
        return Err(fault!(
            "java.lang.IllegalArgumentException",
            "Message data in the name of a resource must stay inside the folder that the route names"
        ));
    }
    Ok(())
}

fn read(name: &str, charset: Charset, config: &Config) -> Result<String, Fault> {
    let text = config.read_resource(name, charset);
    text.map_err(|error| fault!("java.io.FileNotFoundException", "Cannot read {name}: {error}"))
}

/// Compiles text that is in no route file, so that a mistake's message must say where it is.
fn compile_file<C: Compiler>(
    compiler: &C,
    name: &str,
    text: &str,
    config: &Config,
) -> Result<Arc<C::Compiled>, Diagnostic> {
    let compiled = compiler.compile(&Text::of_resource(text), config);
    compiled.map(Arc::new).map_err(|error| error.in_resource(name, text))
}

#[cfg(test)]
mod tests {
    use super::escape;

    #[test]
    fn data_picks_a_file_only_below_the_written_folder() {
        let allows = |path: &str, data| escape(&mut path.to_owned(), data).is_ok();
        assert!(allows("templates/", "edi/850.v1") && allows("../templates/", "a..b"));
        for (path, data) in [
            ("templates/", "../secret"),
            ("templates/", "a/../../secret"),
            ("templates/", "..\\secret"),
            ("templates/.", "./secret"),
            ("file:", "/secret"),
            ("file:", ""),
            ("", "file:secret"),
        ] {
            assert!(!allows(path, data), "{path} + {data}");
        }
    }
}
