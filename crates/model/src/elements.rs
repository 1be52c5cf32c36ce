//! The elements that are not steps, as the reference and the editor describe them.

use arriero_core::options::OptionTables;
use arriero_rest::{BindingOptions, MediaOptions, RestOptions, ServingOptions};

use super::{
    CompletionOptions, DeadLetterOptions, InterceptFromOptions, InterceptSendOptions,
    OriginalOptions, Parameter, ParameterOptions, PathOptions, RedeliveryPolicy, RouteOptions,
    TemplatedOptions, VerbOptions,
};

/// Each one's name, help and options.
pub static ELEMENTS: &[(&str, &str, OptionTables)] = &[
    (
        "route",
        "A route. It also takes `from`, `errorHandler` and `precondition`: a Simple condition on properties, without which the route is left out. A `routeConfiguration` takes one too.",
        &[RouteOptions::OPTIONS],
    ),
    (
        "onException",
        "What to do about some failures. It also takes `exception`, `onWhen`, `handled`, `continued`, `retryWhile`, `redeliveryPolicy`, `redeliveryPolicyRef` and `steps`. Among the steps of a route, it is for that route alone.",
        &[OriginalOptions::OPTIONS],
    ),
    (
        "errorHandler",
        "One of `refErrorHandler`, `noErrorHandler`, `defaultErrorHandler` and `deadLetterChannel`. The last two also take `redeliveryPolicy` or `redeliveryPolicyRef`.",
        &[OriginalOptions::OPTIONS, DeadLetterOptions::OPTIONS],
    ),
    (
        "redeliveryPolicy",
        "How often a failed step is tried again, and when.",
        &[RedeliveryPolicy::OPTIONS],
    ),
    ("intercept", "Runs its `steps` before each step, and before each redelivery of one.", &[]),
    (
        "interceptFrom",
        "Runs its `steps` before the first step of a route.",
        &[InterceptFromOptions::OPTIONS],
    ),
    (
        "interceptSendToEndpoint",
        "Runs its `steps` before a send, from its routes and from those loaded after them. Of several that pick an endpoint, only the last runs.",
        &[InterceptSendOptions::OPTIONS],
    ),
    (
        "onCompletion",
        "Runs its `steps` when an exchange ends, once for each route that it has been in.",
        &[CompletionOptions::OPTIONS],
    ),
    (
        "dataFormats",
        "A list of data formats, each with an `id`. `marshal` and `unmarshal` name one with `custom: <id>`.",
        &[],
    ),
    (
        "restConfiguration",
        "The settings that all REST operations share. It also takes the lists `corsHeaders`, `dataFormatProperty`, `endpointProperty` and `apiProperty`. Each option can be a `camel.rest.*` property.",
        &[RestOptions::OPTIONS, BindingOptions::OPTIONS],
    ),
    (
        "rest",
        "A group of REST operations. It also takes the lists `get`, `post`, `put`, `patch`, `delete` and `head`, or else `openApi`; and for the API document `tag`, `securityDefinitions` and `securityRequirements`.",
        &[PathOptions::OPTIONS, MediaOptions::OPTIONS, BindingOptions::OPTIONS],
    ),
    (
        "get",
        "An operation, as are `post`, `put`, `patch`, `delete` and `head`. It takes the options of `rest`, and also `to`, `param`, `responseMessage` and `security`.",
        &[VerbOptions::OPTIONS],
    ),
    (
        "param",
        "A parameter of a REST operation. It also takes `allowableValues`, and the keys that describe it in the API document.",
        &[ParameterOptions::OPTIONS],
    ),
    (
        "openApi",
        "Serves the operations of an OpenAPI document. It also takes `specification`, `routeId` and `disabled`.",
        &[ServingOptions::OPTIONS],
    ),
    (
        "routeTemplate",
        "A route with parameters, from which routes are made. It takes `id`, `beans`, `route` or `from`, and `parameters`, each of which has these options.",
        &[Parameter::OPTIONS],
    ),
    (
        "templatedRoute",
        "Makes one route from a `routeTemplate`. It also takes `beans`, and `parameters`, each with `name` and `value`.",
        &[TemplatedOptions::OPTIONS],
    ),
];
