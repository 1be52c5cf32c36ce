# The http producer.

- name: the method
  steps: [to: "http://<peer>/a"]
  cases:
    - { name: with no body, message: {} }
    - { name: with a body, message: { body: x } }
    - { name: with empty text, message: { body: "" } }
    - { name: with no bytes, message: { body: { Bytes: "" } } }
    - { name: with a query, steps: [to: "http://<peer>/a?n=1"], message: { body: x } }
    - { name: with a query header, message: { body: x, headers: { CamelHttpQuery: n=1 } } }
    - { name: with a raw query header, message: { body: x, headers: { CamelHttpRawQuery: n=1 } } }
    - { name: from a header, message: { body: x, headers: { CamelHttpMethod: put } } }
    - { name: from a header that names none, message: { body: x, headers: { CamelHttpMethod: FETCH } } }
    - { name: the option wins, steps: [to: "http://<peer>/a?httpMethod=PATCH"], message: { body: x, headers: { CamelHttpMethod: PUT } } }
    - { name: an unknown one, steps: [to: "http://<peer>/a?httpMethod=FETCH"] }
    - { name: POST with no body, steps: [to: "http://<peer>/a?httpMethod=POST"], message: { headers: { Content-Type: text/plain } }, keep: [content-length] }
    - { name: DELETE drops the body, steps: [to: "http://<peer>/a?httpMethod=DELETE"], message: { body: x, headers: { Content-Type: text/plain } } }
    - { name: deleteWithBody, steps: [to: "http://<peer>/a?httpMethod=DELETE&deleteWithBody=true"], message: { body: x } }
    - { name: getWithBody, steps: [to: "http://<peer>/a?httpMethod=GET&getWithBody=true"], message: { body: x } }
    - { name: HEAD, steps: [to: "http://<peer>/a?httpMethod=HEAD"], message: { body: x } }

- name: the address
  steps: [to: "http://<peer>/a?n=1"]
  cases:
    - { name: with no path, steps: [to: "http://<peer>"] }
    - { name: with no slashes, steps: [to: "http:<peer>/a"] }
    - { name: with two schemes, steps: [to: "http:http://<peer>/a"] }
    - { name: with odd characters, steps: [to: "http://<peer>/a b/año/x%20y/~#z"] }
    - { name: with brackets, steps: [to: "http://<peer>/a[1]"] }
    - { name: with several parameters, steps: [to: "http://<peer>/a?z=1&a=x y&m=año&z=2&e=&f&throwExceptionOnFailure=false"] }
    - { name: with escapes in parameters, steps: [to: "http://<peer>/a?b=x+y&c=RAW(x+y&z)&d=a/b:c,d@e*~"] }
    - { name: with an escaped plus and ampersand, differs: http-query-escapes, steps: [to: "http://<peer>/a?a=x%26y&b=x%2By"] }
    - { name: with a misspelt option, steps: [to: "http://<peer>/a?httpMetod=POST"], message: { body: x } }
    - { name: with an option in another case, steps: [to: "http://<peer>/a?httpmethod=PUT"], message: { body: x } }
    - { name: with a component option, steps: [to: "http://<peer>/a?automaticRetriesDisabled=true"] }
    - { name: with an unsupported option, steps: [to: "http://<peer>/a?multipartUploadName=x"], unsupported: true }
    - { name: with a login, steps: [to: "http://ana:pw@<peer>/a"], unsupported: true }
    - { name: and a path header, message: { headers: { CamelHttpPath: /b c/d } } }
    - { name: and a path header that is a slash, steps: [to: "http://<peer>/a"], message: { headers: { CamelHttpPath: / } } }
    - { name: and a path header that climbs, differs: http-address-data, message: { headers: { CamelHttpPath: ../b } } }
    - { name: and a path header with a question mark, steps: [to: "http://<peer>/a"], message: { headers: { CamelHttpPath: "b?c=1" } } }
    - { name: and a query header, message: { headers: { CamelHttpQuery: "m=a b&o=%26#ñ" } } }
    - { name: and an empty query header, message: { headers: { CamelHttpQuery: "" } } }
    - { name: and both query headers, message: { headers: { CamelHttpQuery: m=1, CamelHttpRawQuery: r=1 } } }
    - { name: and a URI header, message: { headers: { CamelHttpUri: "http://<peer>/b?m=2" } } }
    - { name: and a URI header alone, steps: [to: "http://<closed>/a"], message: { body: x, headers: { CamelHttpUri: "http://<peer>/b?m=2", CamelHttpPath: c } } }
    - { name: and a URI header with a placeholder, properties: { key: hidden }, message: { headers: { CamelHttpUri: "http://<peer>/{{key}}" } } }
    - { name: and a URI header with no host, message: { headers: { CamelHttpUri: /b } } }
    - { name: as a bridge, steps: [to: "http://<peer>/a?bridgeEndpoint=true"], message: { headers: { CamelHttpUri: /b, CamelHttpPath: /b, CamelHttpQuery: m=1, m: "1", o: "2" } } }
    - { name: skipping control headers, steps: [to: "http://<peer>/a?skipControlHeaders=true"], message: { body: x, headers: { CamelHttpUri: /b, CamelHttpPath: /b, CamelHttpQuery: m=1, CamelHttpMethod: PUT } } }

- name: toD
  steps: [toD: "http://<peer>/a/${variable.v}/z"]
  cases:
    - { name: a segment, message: { body: x, variables: { v: 7 } } }
    - { name: two segments, message: { variables: { v: b/c } } }
    - { name: a space and an accent, message: { variables: { v: a ñ } } }
    - { name: dots in a name, message: { variables: { v: a..b.txt } } }
    - { name: an escape, message: { variables: { v: a%20b } } }
    - { name: a percent sign, message: { variables: { v: 100% } } }
    - { name: a question mark, differs: http-address-data, message: { variables: { v: "b?httpMethod=DELETE&c=" } } }
    - { name: brackets, differs: http-address-data, message: { variables: { v: "b[1]" } } }
    - { name: a hash, message: { variables: { v: "b#c" } } }
    - { name: a climb, differs: http-address-data, message: { variables: { v: ../admin } } }
    - { name: an escaped climb, differs: http-address-data, message: { variables: { v: "%2e%2e/admin" } } }
    - { name: a host, steps: [toD: "http://${variable.v}/a"], message: { variables: { v: <peer> } } }
    - { name: a host with a path, differs: http-address-data, steps: [toD: "http://${variable.v}/a"], message: { variables: { v: <peer>/admin } } }
    - { name: a path after the host, steps: [toD: "http://<peer>${variable.v}"], message: { variables: { v: /b/c } } }
    - { name: another host after the host, differs: http-address-data, steps: [toD: "http://<closed>${variable.v}"], message: { variables: { v: "@<peer>/b" } } }
    - { name: a dot, differs: http-address-data, message: { variables: { v: . } } }
    - { name: a parameter, steps: [toD: "http://<peer>/a?n=${variable.v}"], message: { variables: { v: a b } } }
    - { name: a parameter with an ampersand, differs: http-address-data, steps: [toD: "http://<peer>/a?n=${variable.v}"], message: { variables: { v: 1&m=2 } } }
    - { name: with control headers, message: { variables: { v: 7 }, headers: { CamelHttpPath: /old, CamelHttpQuery: m=1 } } }
    - { name: with control headers and a query, steps: [toD: "http://<peer>/a/${variable.v}?n=1"], message: { variables: { v: 7 }, headers: { CamelHttpQuery: m=1 } } }
    - { name: skipping control headers, differs: http-dynamic-path, steps: [toD: "http://<peer>/a/${variable.v}?skipControlHeaders=true"], message: { variables: { v: 7 } } }

- name: request headers
  steps: [to: "http://<peer>/a"]
  cases:
    - { name: of every kind, message: { headers: { Text: a, Number: 1, Real: 1.5, Flag: true, None: null, Empty: "", Many: [a, b], One: [a], Zero: [] } } }
    - { name: of bytes, differs: http-header-text, message: { headers: { Raw: { Bytes: b } } } }
    - { name: with no Accept, differs: http-accept, unannounced: true, keep: [accept] }
    - { name: with no Accept to a server that reads it, differs: http-accept, keep: [accept], peer: &varies [{ headers: { Vary: "Origin, Accept" } }] }
    - { name: with an Accept to a server that reads it, keep: [accept], peer: *varies, message: { headers: { Accept: text/csv } } }
    - { name: that are filtered, message: { headers: { CamelX: 1, camely: 1, Host: h, Content-Length: 99, Cache-Control: c, Date: d, Pragma: p, Via: v, Warning: w, Upgrade: u, Accept: a, Authorization: z, Cookie: c=1, If-Match: m } } }
    - { name: with accents, differs: http-header-text, message: { headers: { A: año € } } }
    - { name: with a line break, message: { headers: { A: "1\r\nX-Evil: 1" } } }
    - { name: with a space in the name, differs: http-header-text, message: { headers: { a b: 1 } } }
    - { name: skipped, steps: [to: "http://<peer>/a?skipRequestHeaders=true"], message: { body: x, headers: { A: 1, Content-Type: text/plain } } }
    - { name: a user agent, steps: [to: "http://<peer>/a?userAgent=mule"], keep: [user-agent] }
    - { name: a user agent of the message, steps: [to: "http://<peer>/a?userAgent=mule"], message: { headers: { User-Agent: curl } }, keep: [user-agent] }
    - { name: a custom host, steps: [to: "http://<peer>/a?customHostHeader=shop"] }
    - { name: a preserved host, steps: [to: "http://<peer>/a?preserveHostHeader=true"], message: { headers: { Host: shop } } }
    - { name: connectionClose, steps: [to: "http://<peer>/a?connectionClose=true"], keep: [connection] }
    - { name: no compression, properties: { camel.component.http.contentCompressionDisabled: true }, keep: [accept-encoding] }

- name: the request body
  steps: [to: "http://<peer>/a"]
  cases:
    - { name: text with no type, message: { body: año } }
    - { name: text with a type, message: { body: año, headers: { Content-Type: application/json } } }
    - { name: text with a charset, message: { body: año, headers: { Content-Type: "text/plain;charset=iso-8859-1" } } }
    - { name: text with a charset property, message: { body: año, headers: { Content-Type: text/plain }, properties: { CamelCharsetName: ISO-8859-1 } } }
    - { name: text with the charset left out, steps: [to: "http://<peer>/a?contentTypeCharsetEnabled=false"], message: { body: año, headers: { Content-Type: text/plain }, properties: { CamelCharsetName: UTF-8 } } }
    - { name: text on a second call, steps: [to: "http://<peer>/a", setBody: { constant: año }, to: "http://<peer>/b"], peer: [{ body: "{}", headers: { Content-Type: application/json } }] }
    - { name: bytes with a type, message: { body: { Latin1: año }, headers: { Content-Type: "Text/Plain;a=B" } } }
    - { name: a number, message: { body: 7 } }
    - { name: a map, message: { body: { Map: { a: 1 } } } }

- name: the type of a file
  routes: [from: { uri: "file:<dir>/in?initialDelay=0&delay=10", steps: [to: "http://<peer>/a"] }]
  ignore: [files]
  cases:
    - { name: JSON, script: [write: { in/a.JSON: "{}" }, wait: { gone: in/a.JSON }] }
    - { name: CSV, script: [write: { in/a.csv: x }, wait: { gone: in/a.csv }] }
    - { name: XML, script: [write: { in/a.xml: x }, wait: { gone: in/a.xml }] }
    - { name: unknown, script: [write: { in/a.edi: x }, wait: { gone: in/a.edi }] }
    - { name: named like an extension, script: [write: { in/csv: x }, wait: { gone: in/csv }] }
    - { name: rare, script: [write: { in/a.7z: x }, wait: { gone: in/a.7z }] }

- name: the reply
  steps: [to: "http://<peer>/a"]
  message: { body: x, headers: { Own: 1, Shared: old, Content-Type: text/plain, Location: l, User-Agent: u, Accept: a, CamelX: 1 } }
  cases:
    - { name: replaces the message, peer: [{ status: 201, body: año, headers: { Shared: new, Content-Type: application/json, Cache-Control: no-store, CamelY: 1 } }], keep: [CamelCharsetName] }
    - { name: with repeated headers, peer: [{ headers: { Many: [a, b], Listed: "[a, b]", Commas: "a, b" } }] }
    - { name: with JSON in a header, differs: http-header-text, peer: [{ headers: { Json: '[{"a":1,"b":2}]' } }] }
    - { name: with an odd spelling, differs: http-header-spelling, unannounced: true, peer: &odd [{ headers: { x-OWN: 1 } }] }
    - { name: whose headers are listed, differs: http-header-spelling, peer: *odd, ignore: [headers], steps: [to: "http://<peer>/a", removeHeaders: { pattern: "*", excludePattern: x-own }, setBody: { simple: "${headers}" }] }
    - { name: whose header is read by name, peer: *odd, ignore: [headers], steps: [to: "http://<peer>/a", removeHeaders: { pattern: "*", excludePattern: x-own }, setBody: { simple: "${header.x-own}" }] }
    - { name: with no content, peer: [status: 204] }
    - { name: in Latin-1, differs: http-charset, steps: [to: "http://<peer>/a", log: "${body}"], peer: [{ body: { Latin1: año }, headers: { Content-Type: "text/plain; charset=iso-8859-1" } }], keep: [CamelCharsetName] }
    - { name: in gzip, peer: [{ body: { Latin1: "\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\xcb\xc8\xcf\x49\x04\x00\x88\xf9\xa0\x6f\x04\x00\x00\x00" }, headers: { Content-Encoding: gzip } }] }
    - { name: in broken gzip, differs: http-broken-reply, peer: [{ body: this is not gzip, headers: { Content-Encoding: gzip } }] }
    - { name: without the old headers, steps: [to: "http://<peer>/a?copyHeaders=false"], peer: [{ headers: { New: 1 } }] }
    - { name: without its headers, steps: [to: "http://<peer>/a?skipResponseHeaders=true"], peer: [{ headers: { New: 1 } }] }
    - { name: without its body, steps: [to: "http://<peer>/a?ignoreResponseBody=true"], peer: [body: ok] }

- name: a status
  steps: [to: "http://<peer>/a"]
  message: { body: x }
  cases:
    - { name: that fails, peer: [{ status: 404, body: none, headers: { Why: gone } }], keep: [messages] }
    - { name: that fails with a secret in the query, steps: [to: "http://<peer>/a?password=abcdef&n=1"], peer: [status: 500], keep: [messages] }
    - { name: that is let through, steps: [to: "http://<peer>/a?throwExceptionOnFailure=false"], peer: [{ status: 422, body: bad }] }
    - { name: in range, steps: [to: "http://<peer>/a?okStatusCodeRange=200-204,404"], peer: [status: 404] }
    - { name: out of range, steps: [to: "http://<peer>/a?okStatusCodeRange=201"] }
    - { name: with a broken range, steps: [to: "http://<peer>/a?okStatusCodeRange=ok"] }
    - name: on the exception
      steps:
        - doTry:
            steps: [to: "http://<peer>/a"]
            doCatch:
              - exception: [org.apache.camel.http.base.HttpOperationFailedException]
                steps:
                  - log: "${exception.statusCode} ${exception.statusText} ${exception.responseBody} ${exception.responseHeaders[Retry-After]} ${exception.uri}"
                  - log: "${exception.redirectError} ${exception.redirectLocation} ${exception.httpResponseCode} ${exception.httpResponseStatus}"
      peer: [{ status: 409, body: año, headers: { Retry-After: 7 } }]

- name: a redirect
  steps: [to: "http://<peer>/a?followRedirects=true"]
  message: { body: x, headers: { Content-Type: text/plain, Own: 1 } }
  cases:
    - { name: is not followed, steps: [to: "http://<peer>/a"], peer: [{ status: 302, headers: { Location: /b } }], keep: [messages] }
    - { name: "302", peer: [{ status: 302, headers: { Location: "b?n=1" } }, body: ok] }
    - { name: "303", peer: [{ status: 303, headers: { Location: "http://<peer>/b" } }, body: ok] }
    - { name: "307", peer: [{ status: 307, headers: { Location: /b } }, body: ok] }
    - { name: in a circle, peer: [{ status: 307, headers: { Location: /b } }] }
    - { name: to nowhere, peer: [status: 302] }
    - { name: to another server with credentials, message: { headers: { Authorization: Bearer t } }, peer: [{ status: 302, headers: { Location: "http://<closed>/b" } }] }

- name: a login
  message: { body: x }
  peer: [{ status: 401, headers: { WWW-Authenticate: Basic realm="shop" } }, body: ok]
  cases:
    - { name: when asked, steps: [to: "http://<peer>/a?authUsername=ana&authPassword=pw"] }
    - { name: with its method named, steps: [to: "http://<peer>/a?authMethod=Basic&authUsername=ana&authPassword=pw"] }
    - { name: that is wrong, steps: [to: "http://<peer>/a?authUsername=ana&authPassword=pw"], peer: [{ status: 401, headers: { WWW-Authenticate: Basic realm="shop" } }], keep: [messages] }
    - { name: with no challenge, steps: [to: "http://<peer>/a?authUsername=ana&authPassword=pw"], peer: [status: 401] }
    - { name: up front, steps: [to: "http://<peer>/a?authUsername=ana&authPassword=pw&authenticationPreemptive=true"], peer: [body: ok] }
    - { name: up front with a header, steps: [to: "http://<peer>/a?authUsername=ana&authPassword=pw&authenticationPreemptive=true"], message: { headers: { Authorization: Bearer t } }, peer: [body: ok] }
    - { name: for another server, steps: [to: "http://<closed>/a?authUsername=ana&authPassword=pw"], message: { headers: { CamelHttpUri: "http://<peer>/b" } } }

- name: a cookie
  steps: [to: "http://<peer>/a"]
  peer: [{ headers: { Set-Cookie: session=ana } }, {}]
  cases:
    - { name: and the next message, differs: http-cookies, script: [send: {}, send: {}] }
    - { name: and the same message, differs: http-cookies, steps: [to: "http://<peer>/a", to: "http://<peer>/a"] }
    - { name: and another endpoint, differs: http-forward, steps: [to: "http://<peer>/a", to: "http://<peer>/b"] }
    - { name: with no cookie management, properties: { camel.component.http.cookieManagementDisabled: true }, script: [send: {}, send: {}] }

- name: the client's own retry
  steps: [to: "http://<peer>/a"]
  message: { body: x }
  cases:
    - { name: after a 503, peer: [status: 503, body: ok] }
    - { name: of bytes, message: { body: { Bytes: x } }, peer: [status: 503, body: ok] }
    - { name: not for longer than the socket timeout, differs: http-retry-wait, steps: [to: "http://<peer>/a?soTimeout=900"], peer: [status: 503, body: ok] }
    - { name: of a marshalled body, steps: [marshal: { json: {} }, to: "http://<peer>/a"], peer: [status: 503, body: ok], ignore: [replies] }
    - { name: of an earlier reply, steps: [to: "http://<peer>/a", to: "http://<peer>/b"], peer: [body: one, status: 503, body: ok] }
    - name: of a file
      routes: [from: { uri: "file:<dir>/in?initialDelay=0&delay=10&moveFailed=.camel", steps: [to: "http://<peer>/a"] }]
      script: [write: { in/a.txt: x }, wait: { gone: in/a.txt }]
      peer: [status: 503, body: ok]
      ignore: [files]
    - { name: only once, peer: [{ status: 429, headers: { Retry-After: 1 } }] }
    - { name: not after a 502, peer: [status: 502, body: ok] }
    - { name: not past the response timeout, steps: [to: "http://<peer>/a?responseTimeout=900"], peer: [status: 503, body: ok] }
    - { name: disabled by a property, properties: { camel.component.http.automaticRetriesDisabled: true }, peer: [status: 503, body: ok] }
    - name: disabled by a bean
      routes: [beans: [{ name: http, type: org.apache.camel.component.http.HttpComponent, properties: { automaticRetriesDisabled: true } }]]
      peer: [status: 503, body: ok]
    - { name: of a GET with no reply, message: {}, peer: [cut: close, body: ok] }
    - { name: of a GET that is reset, message: {}, peer: [cut: reset, body: ok] }
    - { name: of a PUT with no reply, steps: [to: "http://<peer>/a?httpMethod=PUT"], peer: [cut: close, body: ok] }
    - { name: not of a POST with no reply, peer: [cut: close, body: ok] }
    - { name: not of a GET that is cut short, differs: http-broken-reply, message: {}, peer: [{ cut: body, body: ok }, body: ok] }

- name: a timeout
  message: { body: x }
  peer: [{ delay: 2500, body: late }]
  cases:
    - { name: responseTimeout, steps: [to: "http://<peer>/a?responseTimeout=100"], keep: [messages] }
    - { name: soTimeout, steps: [to: "http://<peer>/a?soTimeout=100"] }
    - { name: responseTimeout wins, steps: [to: "http://<peer>/a?soTimeout=100&responseTimeout=60000"] }
    - { name: of the client, steps: [to: "http://<peer>/a?httpClient.responseTimeout=100"] }
    - { name: of the component, properties: { camel.component.http.responseTimeout: 100 }, steps: [to: "http://<peer>/a"] }
    - { name: with a unit, steps: [to: "http://<peer>/a?responseTimeout=5s"] }
    - { name: connectTimeout is not for the reply, steps: [to: "http://<peer>/a?connectTimeout=2000&connectionRequestTimeout=2000"] }

- name: nobody listens
  steps: [to: "http://<closed>/a?throwExceptionOnFailure=false"]
  keep: [messages]
