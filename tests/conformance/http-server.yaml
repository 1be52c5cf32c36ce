# The platform-http consumer.

- name: what a route sees
  routes:
    - from:
        uri: platform-http:/in
        steps:
          - log: "${header.CamelHttpMethod} path=${header.CamelHttpPath} uri=${header.CamelHttpUri} url=${header.CamelHttpUrl}"
          - log: "query=${header.CamelHttpQuery} raw=${header.CamelHttpRawQuery} charset=${header.CamelHttpCharacterEncoding} auth=${header.CamelAuthentication}"
          - log: "a=${header.a} b=${header.b} file=${header.CamelFileName} body=${body}"
  cases:
    - { name: a bare GET, script: [request: { path: /in }] }
    - { name: a POST, script: [request: { path: /in, body: año, headers: { Content-Type: text/plain } }] }
    - { name: an empty POST, script: [request: { path: /in, body: "" }] }
    - { name: a blank POST, script: [request: { path: /in, body: " " }] }
    - { name: a GET with a body, script: [request: { method: GET, path: /in, body: x }] }
    - { name: a HEAD, script: [request: { method: HEAD, path: /in }] }
    - { name: an unknown method, script: [request: { method: PURGE, path: /in }] }
    - { name: a query, script: [request: { path: "/in?a=x+y%26z&b=2" }] }
    - { name: a query with accents, script: [request: { path: "/in?a=a%C3%B1o" }] }
    - { name: a query beyond Latin-1, differs: http-header-text, script: [request: { path: "/in?a=%E2%82%AC5" }] }
    - { name: an empty query, script: [request: { path: "/in?" }] }
    - { name: parameters with no value, script: [request: { path: "/in?a&b=" }] }
    - { name: a repeated parameter, script: [request: { path: "/in?a=1&a=2&A=3" }] }
    - { name: a semicolon in a query, script: [request: { path: "/in?a=1;b=2" }] }
    - { name: a broken escape in a query, script: [request: { path: "/in?a=100%" }] }
    - { name: a header and a parameter of one name, script: [request: { path: "/in?a=1", headers: { A: 0 } }] }
    - { name: a header with commas, script: [request: { path: /in, headers: { A: "1, 2" } }] }
    - { name: a header in brackets, script: [request: { path: /in, headers: { A: "[1, 2]" } }] }
    - { name: a header with accents, script: [request: { path: /in, headers: { A: año } }] }
    - { name: Camel headers are dropped, script: [request: { path: "/in?camelfilename=y", headers: { CamelFileName: x, CamelHttpResponseCode: 418, org.apache.camel.x: 1 } }] }
    - { name: a charset, script: [request: { path: /in, body: año, headers: { Content-Type: "text/plain; charset=UTF-8" } }] }
    - { name: a Latin-1 body, announces: "http-charset, http-reply-body", script: [request: { path: /in, body: { Latin1: año }, headers: { Content-Type: "text/plain; charset=ISO-8859-1" } }] }
    - { name: credentials are not echoed, script: [request: { path: /in, body: x, headers: { authorization: Basic YTpi, Cookie: a=1, Proxy-Authorization: x, Accept: "*/*", Origin: o, X-Own: 1 } }] }
    - { name: hop headers are not echoed, script: [request: { path: /in, body: x, headers: { Cache-Control: no-cache, Pragma: p, Via: v, Warning: w } }] }
    - { name: a line break in a parameter, differs: http-header-text, script: [request: { path: "/in?a=1%0D%0AX-Evil:%201", body: x }] }
    - { name: a parameter that cannot name a header, differs: http-header-text, script: [request: { path: "/in?a%20b=1&c%5B%5D=2", body: x }] }
    - { name: a parameter named Content-Type, differs: http-echo, script: [request: { path: "/in?Content-Type=text/html", body: x }] }
    - { name: a parameter named Set-Cookie, differs: http-echo, script: [request: { path: "/in?Set-Cookie=a%3D1", body: x }] }
    - { name: an API key, differs: http-echo, script: [request: { path: "/in?access_token=t", body: x, headers: { X-Api-Key: k } }] }

- name: a form
  routes:
    - from: { uri: "platform-http:/in", steps: [{ setBody: { simple: "a=${header.a} body=${body}" } }] }
  cases:
    - { name: one field, script: [request: { path: /in, body: a=x+y%26z, headers: &form { Content-Type: application/x-www-form-urlencoded } }] }
    - { name: in Latin-1, differs: http-charset, script: [request: { path: /in, body: a=a%F1o, headers: { Content-Type: "application/x-www-form-urlencoded; charset=ISO-8859-1" } }], ignore: [body] }
    - { name: a repeated field, script: [request: { path: /in, body: a=1&a=2&CamelX=3, headers: *form }] }
    - { name: with a query, script: [request: { path: "/in?a=0", body: a=1, headers: *form }] }
    - { name: empty, script: [request: { path: /in, body: "", headers: *form }] }
    - { name: JSON sent as a form, differs: http-header-text, script: [request: { path: /in, body: '{"a": 1}', headers: *form }] }
    - { name: a password, differs: http-echo, script: [request: { path: /in, body: password=x, headers: *form }] }
    - name: not as the body
      routes: [from: { uri: "platform-http:/in?populateBodyWithForm=false", steps: [{ setBody: { simple: "a=${header.a} body=${body}" } }] }]
      script: [request: { path: /in, body: a=1, headers: *form }]
    - name: multipart
      script: [request: { path: /in, body: "--b\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\n1\r\n--b--\r\n", headers: { Content-Type: "multipart/form-data; boundary=b" } }]

- name: an upload
  routes:
    - from:
        uri: platform-http:/in
        steps: [setBody: { simple: "${header.a} ${header.CamelFileName} ${header.CamelFileLength} ${header.CamelFileContentType} ${body}" }]
  cases:
    - name: of one file
      script:
        - request:
            path: /in
            headers: &multipart { Content-Type: "multipart/form-data; boundary=b" }
            body: "--b\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\n1\r\n--b\r\nContent-Disposition: form-data; name=\"f\"; filename=\"../x.csv\"\r\nContent-Type: text/csv\r\n\r\naño\r\n--b--\r\n"
    - name: of two files
      script:
        - request:
            path: /in
            headers: *multipart
            body: "--b\r\nContent-Disposition: form-data; name=\"f\"; filename=\"x\"\r\n\r\n1\r\n--b\r\nContent-Disposition: form-data; name=\"g\"; filename=\"y\"\r\n\r\n2\r\n--b--\r\n"
    - name: with its headers
      routes: [from: { uri: "platform-http:/in", steps: [setBody: { simple: "${header.CamelAttachmentsSize} ${header.CamelFileName} ${header.CamelFileContentType} ${body}" }] }]
      script:
        - request: { path: /in, headers: *multipart, body: "--b\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\n1\r\n--b--\r\n" }
        - request: { path: /in, headers: *multipart, body: &json "--b\r\nContent-Disposition: form-data; name=\"f\"; filename=\"x.json\"\r\nContent-Type: text/x-own\r\n\r\n1\r\n--b--\r\n" }
        - request: { path: /in, headers: *multipart, body: "--b\r\nContent-Disposition: form-data; name=\"f\"; filename=\"x.own\"\r\n\r\n1\r\n--b--\r\n" }
        - request: { path: /in, headers: *multipart, body: "--b\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\n1\r\n--b\r\nContent-Disposition: form-data; name=\"f\"; filename=\"x\"\r\n\r\n1\r\n--b\r\nContent-Disposition: form-data; name=\"g\"; filename=\"y\"\r\n\r\n2\r\n--b--\r\n" }
    - name: whose path is read
      routes: [from: { uri: "platform-http:/in", steps: [setBody: { simple: "${iif(${header.CamelFilePath} startsWith '/',absolute,none)} ${body}" }] }]
      script: [request: { path: /in, headers: *multipart, body: *json }]

- name: paths
  routes:
    - from: { uri: "platform-http:/orders", steps: [{ setBody: { simple: "orders ${header.CamelHttpPath}" } }] }
    - from: { uri: "platform-http:/orders/{id}/trail", steps: [{ setBody: { simple: "trail ${header.id} ${header.CamelHttpPath}" } }] }
    - from: { uri: "platform-http:/folder/", steps: [{ setBody: { constant: folder } }] }
    - from: { uri: "platform-http:/files?matchOnUriPrefix=true", steps: [{ setBody: { simple: "files ${header.CamelHttpPath} ${header.*}" } }] }
    - from: { uri: "platform-http:/docs/*", steps: [{ setBody: { constant: docs } }] }
    - from: { uri: "platform-http:/users/{user}?matchOnUriPrefix=true", steps: [{ setBody: { simple: "user ${header.user}" } }] }
    - from: { uri: "platform-http:/report/{name}.{kind}", steps: [{ setBody: { simple: "${header.name} as ${header.kind}" } }] }
    - from: { uri: "platform-http:/colon/:id", steps: [{ setBody: { simple: "colon ${header.id}" } }] }
  cases:
    - { name: unknown, script: [request: { path: /other }, request: { path: /Orders }, request: { path: /orders/1 }, request: { method: HEAD, path: /other }] }
    - { name: a last slash, script: [request: { path: /orders/ }, request: { path: /folder/ }, request: { path: /folder }, request: { path: /orders/1/trail/ }] }
    - { name: normalised, script: [request: { path: //orders }, request: { path: /x/../orders }, request: { path: /./%6Frders }, request: { path: /files/%2e%2e/orders }] }
    - { name: a parameter, script: [request: { path: /orders/7/trail }, request: { path: /orders/a%20b+c%2Fd/trail }, request: { path: /orders//trail }] }
    - { name: a parameter and a header of one name, differs: http-path-parameter, script: [request: { path: "/orders/7/trail?id=9", headers: { Id: 8 } }] }
    - { name: a broken escape, script: [request: { path: /orders/%zz/trail }] }
    - { name: a prefix, script: [request: { path: /files }, request: { path: /files/a/b }, request: { path: /filesx }] }
    - { name: a star, script: [request: { path: /docs }, request: { path: /docs/ }, request: { path: /docs/a }, request: { path: /docsx }] }
    - { name: a prefix with a parameter, script: [request: { path: /users/ana }, request: { path: /users/ana/x }] }
    - { name: two parameters in a segment, script: [request: { path: /report/a.b.csv }] }
    - { name: a colon, script: [request: { path: /colon/1 }] }

- name: the first route that fits
  routes:
    - from: { uri: "platform-http:/a/{x}", steps: [{ setBody: { constant: any } }] }
    - from: { uri: "platform-http:/a/b", steps: [{ setBody: { constant: exact } }] }
  script: [request: { path: /a/b }]

- name: addresses
  script: [request: { path: /a }]
  cases:
    - routes: [from: { uri: "platform-http:a", steps: [{ setBody: { constant: ok } }] }]
    - routes: [from: { uri: "platform-http:///a", steps: [{ setBody: { constant: ok } }] }]
    - routes: [from: { uri: "platform-http:/?matchOnUriPrefix=true", steps: [{ setBody: { constant: ok } }] }]
    - routes: [from: { uri: "platform-http:/a?httpMethodRestrict=FETCH", steps: [{ setBody: { constant: ok } }] }]
    - routes: [from: { uri: "platform-http:/a?method=GET", steps: [{ setBody: { constant: ok } }] }]
    - { routes: [from: { uri: "platform-http:/a?useStreaming=true", steps: [{ setBody: { constant: ok } }] }], unsupported: true }
    - { routes: [from: { uri: "platform-http:proxy", steps: [{ setBody: { constant: ok } }] }], unsupported: true }

- name: methods
  routes:
    - from: { uri: "platform-http:/a?httpMethodRestrict=get", steps: [{ setBody: { constant: read } }] }
    - from: { uri: "platform-http:/a?httpMethodRestrict=POST", steps: [{ setBody: { constant: written } }] }
    - from: { uri: "platform-http:/b?httpMethodRestrict=PUT", steps: [{ setBody: { constant: put } }] }
    - from: { uri: "platform-http:/c?httpMethodRestrict=PUT, PATCH", steps: [{ setBody: { constant: changed } }] }
  cases:
    - { name: each has its route, script: [request: { path: /a }, request: { path: /a, body: x }, request: { method: PATCH, path: /c }] }
    - { name: another is refused, script: [request: { path: /b }, request: { method: OPTIONS, path: /b }] }
    - { name: HEAD is not GET, script: [request: { method: HEAD, path: /a }] }

- name: media types
  routes:
    - from: { uri: "platform-http:/in?consumes=application/json,text/*", steps: [{ setBody: { constant: ok } }] }
    - from: { uri: "platform-http:/out?produces=application/json", steps: [{ setBody: { constant: ok } }] }
  cases:
    - { name: consumed, script: [request: { path: /in, body: x, headers: { Content-Type: "Application/JSON; charset=utf-8" } }, request: { path: /in, body: x, headers: { Content-Type: text/csv } }] }
    - { name: not consumed, script: [request: { path: /in, body: x, headers: { Content-Type: application/xml } }] }
    - { name: no type, script: [request: { path: /in, body: x }, request: { path: /in }] }
    - { name: produced, script: [request: { path: /out }, request: { path: /out, headers: { Accept: "text/html, application/*;q=0.5" } }, request: { path: /out, headers: { Accept: "*/*" } }] }
    - { name: not produced, script: [request: { path: /out, headers: { Accept: text/html } }] }

- name: a reply
  script: [request: { path: /a, body: "[1]" }]
  cases:
    - { name: blank text, routes: [from: { uri: "platform-http:/a", steps: [setBody: { constant: " " }] }] }
    - { name: a number, differs: http-reply-body, routes: [from: { uri: "platform-http:/a", steps: [setBody: { simple: { expression: "7", resultType: java.lang.Integer } }] }] }
    - { name: a list, routes: [from: { uri: "platform-http:/a", steps: [unmarshal: { json: {} }] }] }
    - { name: a status as text, routes: [from: { uri: "platform-http:/a", steps: [setHeader: { name: CamelHttpResponseCode, constant: "201" }] }] }
    - { name: a status that is no number, routes: [from: { uri: "platform-http:/a", steps: [setHeader: { name: CamelHttpResponseCode, constant: ok }] }] }
    - { name: 204 with a body, routes: [from: { uri: "platform-http:/a", steps: [setHeader: { name: CamelHttpResponseCode, constant: "204" }] }] }
    - { name: a Latin-1 type, differs: http-reply-body, routes: [from: { uri: "platform-http:/a", steps: [setHeader: { name: Content-Type, constant: "text/plain; charset=ISO-8859-1" }, setBody: { constant: año }] }] }
    - { name: a token of its own, routes: [from: { uri: "platform-http:/a", steps: [setHeader: { name: X-Next-Token, constant: t }] }] }
    - { name: own headers, routes: [from: { uri: "platform-http:/a", steps: [setHeader: { name: Location, constant: /a/1 }, setHeader: { name: Cache-Control, constant: no-store }, setHeader: { name: X-Empty, constant: "" }, setHeader: { name: X-Null, simple: "${header.none}" }] }] }

- name: request headers are returned when asked
  routes: [from: { uri: "platform-http:/a?returnHttpRequestHeaders=true", steps: [setBody: { constant: ok }] }]
  cases:
    - { name: ordinary ones, script: [request: { path: /a, headers: { Accept: "*/*", Origin: o } }] }
    - { name: credentials, differs: http-echo, script: [request: { path: /a, headers: { Authorization: Bearer t, Cookie: a=1 } }] }

- name: a failure
  script: [request: { path: /a, body: x, headers: { X-Own: 1 } }]
  cases:
    - name: is muted
      routes: [from: { uri: "platform-http:/a", steps: [&fail { throwException: { exceptionType: java.lang.IllegalStateException, message: broken } }] }]
    - name: is shown
      routes: [from: { uri: "platform-http:/a?muteException=false", steps: [*fail] }]
      mask: ["(?s)\n.*"]
    - name: is handled
      routes:
        - onException: { exception: [java.lang.Exception], handled: { constant: "true" }, steps: [setBody: { constant: sorry }] }
        - from: { uri: "platform-http:/a", steps: [*fail] }
    - name: keeps an error status
      routes: [from: { uri: "platform-http:/a", steps: [to: "http://<peer>/b?skipControlHeaders=true"] }]
      peer: [status: 404]
    - name: after a call that went well
      differs: http-failure-status
      routes: [from: { uri: "platform-http:/a", steps: [to: "http://<peer>/b?skipControlHeaders=true", *fail] }]
      peer: [body: ok]

- name: a body over the limit
  properties: { camel.server.maxBodySize: 4 }
  routes: [from: { uri: "platform-http:/a", steps: [log: "${body}"] }]
  script: [request: { path: /a, body: "1234" }, request: { path: /a, body: "12345" }]

- name: passing a request on
  peer: [{ status: 201, body: made, headers: { Location: /x/1, Content-Type: text/plain } }]
  script: [request: { path: "/a?n=1", body: order, headers: { Content-Type: application/json, Authorization: Bearer t, X-Own: 1 } }]
  cases:
    - { name: with its control headers, routes: [from: { uri: "platform-http:/a", steps: [to: "http://<peer>/b"] }] }
    - { name: as a bridge, routes: [from: { uri: "platform-http:/a", steps: [to: "http://<peer>/b?bridgeEndpoint=true"] }] }
    - { name: without control headers, differs: http-forward, routes: [from: { uri: "platform-http:/a", steps: [removeHeaders: { pattern: CamelHttp* }, to: "http://<peer>/b"] }] }
    - { name: as a dynamic bridge, routes: [from: { uri: "platform-http:/a", steps: [toD: "http://<peer>/b/${header.n}?bridgeEndpoint=true"] }] }
    - { name: as a bridge with a parameter of its own, differs: http-forward, routes: [from: { uri: "platform-http:/a", steps: [to: "http://<peer>/b?n=mine&bridgeEndpoint=true"] }] }
    - name: with a cookie in the reply
      differs: http-forward
      routes: [from: { uri: "platform-http:/a", steps: [removeHeaders: { pattern: "*" }, to: "http://<peer>/b"] }]
      peer: [{ body: ok, headers: { Set-Cookie: session=theirs } }]
    - name: with a key that the route adds
      differs: http-echo
      routes: [from: { uri: "platform-http:/a", steps: [setHeader: { name: X-Api-Key, constant: k }, to: "http://<peer>/b?skipControlHeaders=true"] }]
    - name: to the same server
      announces: http-forward
      routes:
        - from: { uri: "platform-http:/a", steps: [removeHeaders: { pattern: CamelHttp* }, to: "http://<server>/b"] }
        - from: { uri: "platform-http:/b", steps: [setBody: { simple: "got ${body}" }] }
    - name: retried after a 503
      differs: http-forward
      routes: [from: { uri: "platform-http:/a", steps: [removeHeaders: { pattern: CamelHttp* }, to: "http://<peer>/b"] }]
      peer: [{ status: 503 }, { body: ok }]

