//! Options and their values: each is declared once, in a table that loading, linting and the
//! reference all read.

mod beans;
mod defaults;
mod deferral;
mod facts;
mod foreign;
mod groups;
mod inert;
mod jvm;
mod kamelets;
mod kinds;
mod loader;
mod nearest;
mod placeholders;
mod properties;
mod server_address;
mod settings;
mod stubbed;
mod system;
mod unknown;
mod uri;
mod yaml_properties;

use arriero_syntax::limits::Limits;
use arriero_syntax::source::Files;
pub use beans::{Bean, BeanClass, BeanRef, Beans};
pub use defaults::EndpointDefaults;
pub use deferral::{DeferredExpression, ExpressionStubs, Tolerance};
pub use facts::Facts;
pub use foreign::check_value;
pub use inert::{INERT_OPTIONS, InertOptions, no_effect};
pub use jvm::INSTEAD_OF_CODE;
pub use kamelets::{KameletTable, KameletUse, Kamelets, Port, Purpose, Within};
pub use kinds::{Millis, OptionKind, OptionValue, Secret, invalid_value, same_name, within};
pub use loader::Loader;
pub(crate) use properties::read_pairs;
pub use properties::{Properties, PropertyTest};
pub use server_address::ServerAddress;
pub use settings::Settings;
pub use stubbed::StubPattern;
pub use unknown::{unknown_name, unknown_option};
pub use uri::{Uri, escapes, unescape};

use crate::endpoint::{Component, MissingFeatures, Registry, Traits};

/// What an application has besides its routes.
#[derive(Debug, Default)]
pub struct Config {
    pub registry: Registry,
    pub properties: Properties,
    pub files: Files,
    pub limits: Limits,
    pub beans: Beans,
    /// It is filled in last, once every route is loaded.
    pub facts: Facts,
    pub kamelets: Kamelets,
    pub missing_features: MissingFeatures,
    pub stubbed: Vec<StubPattern>,
    pub tolerance: Tolerance,
}

impl Config {
    /// Whether `run --stub` puts a queue in the place of this endpoint.
    pub fn stubs(&self, uri: &Uri) -> bool {
        self.stubbed.iter().any(|pattern| pattern.takes(uri, &self.registry))
    }

    /// The component that runs this endpoint, which is `stub` if it is [stubbed](Config::stubs).
    pub fn component(&self, uri: &Uri) -> Option<&'static Component> {
        self.registry.component(self.scheme_of(uri))
    }

    /// The traits of the [component](Config::component) that runs this endpoint, here or on Camel.
    pub fn traits(&self, uri: &Uri) -> &'static Traits {
        self.registry.traits(self.scheme_of(uri))
    }

    /// The scheme of the [component](Config::component) that runs this endpoint.
    pub fn scheme_of<'a>(&self, uri: &'a Uri) -> &'a str {
        if self.stubs(uri) { "stub" } else { &uri.scheme }
    }
}

/// One option of a step, an endpoint, a bean, a language or a data format.
#[derive(Clone, Copy, Debug)]
pub struct OptionSpec {
    /// Camel's name for it.
    pub name: &'static str,
    pub kind: OptionKind,
    pub default: Option<&'static str>,
    pub help: &'static str,
}

/// The tables of options that one thing takes.
pub type OptionTables = &'static [&'static [OptionSpec]];

/// Declares a struct of options, its `OPTIONS` table, and a `read` that fills it from [`Settings`].
///
/// A row is `"camelName" => field: Type = "default"`. With no default, an `Option<T>` may be left
/// out and anything else is required. The doc comment is the row's help. `with { field: Type }` adds
/// a field that is no option, and starts as its default.
#[macro_export]
#[doc(hidden)]
macro_rules! options {
    (
        $(#[$meta:meta])* $visibility:vis struct $name:ident {
            $($(#[doc = $help:literal])+ $key:literal => $field:ident: $kind:ty $(= $default:literal)?),* $(,)?
        }
        $(with { $(#[$extra_meta:meta])* $extra:ident: $extra_kind:ty })?
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug)]
        $visibility struct $name {
            $($(#[doc = $help])+ $visibility $field: $kind,)*
            $($(#[$extra_meta])* $visibility $extra: $extra_kind,)?
        }

        impl $name {
            /// The table of these options.
            $visibility const OPTIONS: &[$crate::options::OptionSpec] = &[$($crate::options::OptionSpec {
                name: $key,
                kind: <$kind as $crate::options::OptionValue>::KIND,
                default: $crate::options!(@default $($default)?),
                help: concat!($($help),+).trim_ascii(),
            },)*];

            /// Takes these options out of `settings`, reporting each bad one.
            $visibility fn read(settings: &mut $crate::options::Settings) -> Option<Self> {
                $(let $field = settings.option::<$kind>($key, $crate::options!(@default $($default)?));)*
                Some(Self { $($field: $field?,)* $($extra: Default::default())? })
            }
        }
    };
    (@default) => { None };
    (@default $default:literal) => { Some($default) };
}

/// Declares an enum that an option can hold: `Variant = "CamelName"`.
#[macro_export]
#[doc(hidden)]
macro_rules! choices {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident {
        $($(#[$variant_meta:meta])* $variant:ident = $text:literal),* $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        $visibility enum $name {
            $($(#[$variant_meta])* $variant,)*
        }

        impl $name {
            /// The choice with this name, whatever its case.
            $visibility fn named(name: &str) -> Option<Self> {
                $(if $crate::options::same_name(name, $text) { return Some(Self::$variant); })*
                None
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                formatter.pad(match self { $(Self::$variant => $text,)* })
            }
        }

        impl $crate::options::OptionValue for $name {
            const KIND: $crate::options::OptionKind = $crate::options::OptionKind::Choice(&[$($text),*]);

            fn parse(text: &$crate::source::Text, _: $crate::options::Loader) -> Result<Self, $crate::source::Diagnostic> {
                Self::named(text).ok_or_else(|| $crate::options::invalid_value(text, Self::KIND))
            }
        }
    };
}
