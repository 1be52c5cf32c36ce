//! Camel's faults in HTTP and REST.

differences! {
    HTTP_ADDRESS_DATA = "http-address-data" {
        camel: "Data in a `toD` address can change the host, climb with `..`, and add parameters \
            or options",
        arriero: "In the host part it must be a host name or a port, and cannot lengthen a written \
            domain or port. `?`, `&` and brackets stay text. A `.` or `..` segment fails, in \
            `CamelHttpPath` too. Data may be names or a whole query, but no option and no parameter \
            that is written",
        instead: "Write the host and each parameter's name in the route. Put a path or a query \
            that is data in `CamelHttpPath` or `CamelHttpQuery`, or a whole address in \
            `CamelHttpUri`",
    }
    HTTP_DYNAMIC_PATH = "http-dynamic-path" {
        camel: "`toD` with `skipControlHeaders=true` loses its path and query",
        arriero: "It keeps them",
        instead: "Leave out `skipControlHeaders`, and remove the headers `CamelHttp*` before the \
            call",
    }
    HTTP_QUERY_ESCAPES = "http-query-escapes" {
        camel: "`%26` and `%2B` in an endpoint's query become `&` and a space",
        arriero: "They stay escaped",
        instead: "Put the query in the header `CamelHttpQuery`",
    }
    HTTP_COOKIES = "http-cookies" {
        camel: "A cookie from one call goes out with later calls, those of other messages \
            included",
        arriero: "No cookie is kept; a route that needs one sets `Cookie`",
        instead: "Write `cookieManagementDisabled=true` on the component, and set `Cookie` in the \
            route",
    }
    HTTP_BROKEN_REPLY = "http-broken-reply" {
        camel: "A reply that breaks off wipes the message and leaves its status",
        arriero: "The call fails and the message stays as it was",
        instead: "Keep what the handler needs in a variable, or write `useOriginalMessage`",
    }
    HTTP_RETRY_WAIT = "http-retry-wait" {
        camel: "With no `responseTimeout`, the client's own retry waits as long as `Retry-After` \
            says",
        arriero: "It is not made if the wait is longer than `soTimeout`",
        instead: "Write `automaticRetriesDisabled=true` on the component, and retry with a \
            `redeliveryPolicy`",
    }
    HTTP_FAILURE_STATUS = "http-failure-status" {
        camel: "A failed exchange is answered with the 2xx of an earlier call",
        arriero: "500",
        instead: "Remove `CamelHttpResponseCode` after the call, or set it in an `onException`",
    }
    HTTP_ECHO = "http-echo" {
        camel: "A reply echoes API keys and passwords, and a parameter can set its `Set-Cookie` or \
            `Content-Type`",
        arriero: "`Authorization` and `Cookie` never go into a reply. Secret-named request \
            headers, and parameters named like headers that steer a browser, go in only if the \
            route sets them. Keys and passwords that it sets need \
            `returnHttpRequestHeaders=true`",
        instead: "Remove such headers before the route ends, with `removeHeaders`",
    }
    HTTP_FORWARD = "http-forward" {
        camel: "A call sends the caller's credentials to the other server and its parameters as \
            headers, the caller's query replaces the endpoint's, and that server's cookies go into \
            the reply",
        arriero: "[Credentials cross](running.md#credentials-in-headers) only with \
            `bridgeEndpoint=true` or when the route sets them. A parameter is no header, and \
            replaces none of the endpoint's",
        instead: "Remove such headers before the call and after it, with `removeHeaders`, and set \
            those that should cross",
    }
    HTTP_PATH_PARAMETER = "http-path-parameter" {
        camel: "A header or query parameter named like a path parameter makes it a list",
        arriero: "The path's value stands alone",
        instead: "Give the path parameter a name that no header or query parameter has",
    }
    HTTP_CHARSET = "http-charset" {
        camel: "A body in another character set than UTF-8 stays bytes, and such a form is read as \
            UTF-8",
        arriero: "A form, and a body whose media type is text, JSON, XML or YAML, become the right \
            text on arrival. Other bodies stay bytes",
        instead: "Put `convertBodyTo: String` first in the route, or after the call",
    }
    HTTP_ACCEPT_ENCODING = "http-accept-encoding" {
        camel: "An `Accept-Encoding` is passed on with codings that cannot be unpacked, such as \
            `br`, and a reply in one fails",
        arriero: "Only `gzip` and `deflate` are asked for. A reply in `br` or `zstd` fails with an \
            `IOException`, except with `bridgeEndpoint` or `contentCompressionDisabled`",
        instead: "Remove the header `Accept-Encoding` before the call",
    }
    HTTP_HEADER_TEXT = "http-header-text" {
        camel: "Characters beyond Latin-1 become `?`, bytes become numbers, a JSON array is cut at \
            its commas, and a line break or a bad name gives 500 or a broken request",
        arriero: "UTF-8, text, the array whole, spaces for control characters; a header with a bad \
            name is left out",
        instead: "Remove such a header, or encode its value as ASCII",
    }
    HTTP_BEARER = "http-bearer" {
        camel: "An endpoint's `authBearerToken` is never sent, and with \
            `authenticationPreemptive=true` the call fails",
        arriero: "It goes with each call to that endpoint's server",
        instead: "Set the header `Authorization` in the route",
    }
    OAUTH2_REQUEST = "oauth2-request" {
        camel: "A `+`, `%` or `&` in the credentials changes the form that asks for a token. A \
            reply with no token leads to a call with `Bearer null`",
        arriero: "They are escaped. Such a reply fails the call",
        instead: "Leave out `oauth2BodyAuthentication`, and check the token endpoint's address",
    }
    OAUTH2_CACHE = "oauth2-cache" {
        camel: "A token is cached for each path and query, and is used until it ends even if the \
            server answers 401",
        arriero: "One token serves all calls with those credentials. After a 401 it is renewed, \
            and the call is made once more",
        instead: "Leave out `oauth2CacheTokens`",
    }
    OPEN_SERVER = "open-server" {
        camel: "With [authentication](security.md#callers) on, anybody gets in if no users or keys \
            are named, if the key store has no key of a known name, or with an `OPTIONS` request \
            that looks like a browser's preflight",
        arriero: "The first two stop the start. A preflight gets in only to a `rest` operation, \
            which answers it without its route, or to an endpoint for `OPTIONS` alone",
        instead: "Name the users or the keys, and give each endpoint an `httpMethodRestrict`",
    }
    REST_EMPTY_BODY = "rest-empty-body" {
        camel: "With JSON binding, an empty body that the route leaves alone gives 500",
        arriero: "It is a null body",
        instead: "Set a body in the route",
    }
    REST_INLINED = "rest-inlined" {
        camel: "A `direct` route that a REST operation sends to is removed, so every other call to \
            it fails",
        arriero: "It can still be called",
        instead: "Write `inlineRoutes: false` in `restConfiguration`",
    }
    REST_ADDRESS = "rest-address" {
        camel: "In a `rest` call, a value can add segments and parameters, a missing one is sent \
            as `{name}`, a request's own path is appended, and options of `http` go into the \
            query",
        arriero: "A value is the text of one segment or parameter, and a missing one fails. The \
            address is only what the endpoint says",
        instead: "Remove the headers `CamelHttp*` before the call, set each value, and call such \
            an address with `http`",
    }
    HTTP_REPLY_BODY = "http-reply-body" {
        camel: "A number is answered as binary, and text as UTF-8 whatever its `Content-Type` \
            says",
        arriero: "A number is answered as text, and text in the character set announced",
        instead: "End the route with `convertBodyTo`: to `String` for a number, and to `byte[]` \
            with a `charset` for text",
    }
    HTTP_MISSING_TYPE = "http-missing-type" {
        camel: "An endpoint with `consumes` answers 415 to a request with no `Content-Type`, even \
            to a GET",
        arriero: "It takes the request",
        instead: "Send `Content-Type`, and write `consumes` only on operations that take a body",
    }
    HTTP_DASHED_PARAMETER = "http-dashed-parameter" {
        camel: "A path with a parameter such as `{order-id}` answers 404",
        arriero: "It is served",
        instead: "Name the parameter with letters, digits and `_` only",
    }
}
