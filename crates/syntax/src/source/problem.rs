//! The kinds of diagnostic. Code decides by these, and never by the wording of a message.

/// What a [`Diagnostic`](super::Diagnostic) is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    /// Text that is not YAML.
    YamlSyntax,
    /// Text that is not well-formed XML.
    XmlSyntax,
    /// A file or a folder that cannot be read.
    UnreadableFile,
    /// A file that looks like a part of the application, and was passed over.
    UnreadFile,
    /// An application with no route in it.
    NoRoutes,
    /// A key or an option that is written twice.
    DuplicateKey,
    /// An id, or the consumer of a name, that stands twice in one application.
    DuplicateId,
    /// A list, a map or text where another of the three belongs.
    WrongShape,
    /// A step, or a part of one, at the wrong level.
    MisplacedSteps,
    /// A step, language or other name that Camel does not have.
    UnknownName,
    /// A scheme that is no component of Camel.
    UnknownComponent,
    /// A key that an element, a bean or a group of properties does not have.
    UnknownOption,
    /// An option that an endpoint does not have, or that stands in the wrong place.
    EndpointOption,
    /// An option that cannot change a result.
    UnusedOption,
    /// A required key that is absent.
    MissingOption,
    /// A required option of an endpoint that a `camel.component` property could also give.
    MissingComponentOption,
    /// Two options that exclude each other.
    ConflictingOptions,
    /// A value that is not of the kind that its option takes.
    InvalidValue,
    /// A value that should name a Java class and names none that is known.
    InvalidClassName,
    /// An exception class that neither Java nor Camel has.
    UnknownClass,
    /// A URI that is malformed, or a component on a side that it does not have.
    EndpointUri,
    /// A bare name where a URI belongs.
    IncompleteEndpoint,
    /// Simple in the folder of an endpoint.
    DynamicDirectory,
    /// A placeholder that is malformed, or that expands without end.
    Placeholder,
    /// A placeholder whose property is not defined.
    UndefinedProperty,
    /// A placeholder whose environment variable or mounted file is absent.
    UnsetEnvironment,
    /// The name of a bean or a route that does not exist.
    DanglingReference,
    /// A template, mapping or statement file that cannot be read.
    MissingResource,
    /// A `doCatch` or `onException` that names no exception class.
    HandlerWithoutClass,
    /// An `onException` or an interceptor below a route of its file.
    HandlerAfterRoute,
    /// An `onException` with both `handled` and `continued`.
    HandledAndContinued,
    /// A Simple expression that does not parse.
    SimpleSyntax,
    /// A function that Simple does not have, though Java code could add it.
    UnknownSimpleFunction,
    /// A JSONPath that does not parse.
    JsonpathSyntax,
    /// A jq filter that does not parse.
    JqSyntax,
    /// An XPath that does not parse.
    XpathSyntax,
    /// A JSONata mapping that does not parse.
    JsonataSyntax,
    /// A Mustache template that does not parse.
    MustacheSyntax,
    /// A statement whose parameters cannot be filled in.
    SqlStatement,
    /// Something valid in Camel that arriero does not run.
    Unsupported,
    /// Something valid in Camel that is Java code, or needs some.
    NeedsJvm,
    /// An endpoint or a database whose client was left out of this build.
    MissingClient,
    /// The finding of the lint rule with this name.
    Lint(&'static str),
}

impl Problem {
    /// The name of its lint rule, which reports, comments and `.arriero-lint.yaml` use.
    pub const fn rule(self) -> &'static str {
        match self {
            Problem::YamlSyntax => "yaml-syntax",
            Problem::XmlSyntax => "xml-syntax",
            Problem::UnreadableFile => "unreadable-file",
            Problem::UnreadFile => "unread-file",
            Problem::NoRoutes => "no-routes",
            Problem::DuplicateKey => "duplicate-key",
            Problem::DuplicateId => "duplicate-id",
            Problem::WrongShape => "wrong-shape",
            Problem::MisplacedSteps => "misplaced-steps",
            Problem::UnknownName | Problem::UnknownComponent | Problem::UnknownOption => {
                "unknown-name"
            }
            Problem::EndpointOption => "endpoint-option",
            Problem::UnusedOption => "unused-option",
            Problem::MissingOption | Problem::MissingComponentOption => "missing-option",
            Problem::ConflictingOptions => "conflicting-options",
            Problem::InvalidValue | Problem::InvalidClassName => "invalid-value",
            Problem::UnknownClass => "unknown-class",
            Problem::EndpointUri | Problem::IncompleteEndpoint => "endpoint-uri",
            Problem::DynamicDirectory => "dynamic-directory",
            Problem::Placeholder | Problem::UndefinedProperty => "placeholder",
            Problem::UnsetEnvironment => "unset-environment",
            Problem::DanglingReference => "dangling-reference",
            Problem::MissingResource => "missing-resource",
            Problem::HandlerWithoutClass => "handler-without-class",
            Problem::HandlerAfterRoute => "handler-after-route",
            Problem::HandledAndContinued => "handled-and-continued",
            Problem::SimpleSyntax | Problem::UnknownSimpleFunction => "simple-syntax",
            Problem::JsonpathSyntax => "jsonpath-syntax",
            Problem::JqSyntax => "jq-syntax",
            Problem::XpathSyntax => "xpath-syntax",
            Problem::JsonataSyntax => "jsonata-syntax",
            Problem::MustacheSyntax => "mustache-syntax",
            Problem::SqlStatement => "sql-statement",
            Problem::Unsupported | Problem::NeedsJvm | Problem::MissingClient => "unsupported",
            Problem::Lint(rule) => rule,
        }
    }

    /// Whether Camel accepts what arriero refuses here.
    pub fn is_unsupported(self) -> bool {
        matches!(self, Problem::Unsupported | Problem::NeedsJvm | Problem::MissingClient)
    }

    /// Whether it is about a name that neither Camel nor arriero knows.
    pub fn is_unknown_name(self) -> bool {
        matches!(self, Problem::UnknownName | Problem::UnknownComponent | Problem::UnknownOption)
    }

    /// Whether it is a mistake in a Simple expression.
    pub fn is_in_simple(self) -> bool {
        matches!(self, Problem::SimpleSyntax | Problem::UnknownSimpleFunction)
    }

    /// Whether some steps of the route may have been left out because of it.
    pub fn may_drop_steps(self) -> bool {
        self.is_unknown_name()
            || matches!(
                self,
                Problem::WrongShape
                    | Problem::MisplacedSteps
                    | Problem::DuplicateKey
                    | Problem::MissingOption
                    | Problem::MissingComponentOption
            )
    }
}
