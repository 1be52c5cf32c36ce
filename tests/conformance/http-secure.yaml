# Calls that log in, go through a proxy or check certificates.

- name: a bearer token
  peer: [body: ok]
  cases:
    - { name: up front, differs: http-bearer, steps: [to: &bearer "http://<peer>/a?authMethod=Bearer&authBearerToken=t0k&authenticationPreemptive=true"] }
    - { name: beside a header, steps: [to: *bearer], message: { headers: { Authorization: Bearer own } } }
    - { name: for another server, steps: [to: "http://<closed>/a?authMethod=Bearer&authBearerToken=t0k"], message: { headers: { CamelHttpUri: "http://<peer>/b" } } }
    - { name: not up front, differs: http-bearer, steps: [to: "http://<peer>/a?authMethod=Bearer&authBearerToken=t0k"], peer: [{ status: 401, headers: { WWW-Authenticate: Bearer } }, body: ok] }
    - { name: with no method, differs: http-bearer, steps: [to: "http://<peer>/a?authBearerToken=t0k"] }
    - { name: that is missing, differs: ignored-mistakes, steps: [to: "http://<peer>/a?authMethod=Bearer"] }

- name: OAuth2
  properties: { client: "oauth2ClientId=shop&oauth2ClientSecret=s3cret&oauth2TokenEndpoint=http://<peer>/token" }
  peer: [&t1 { body: '{"access_token":"t1","token_type":"Bearer","expires_in":300}' }, body: ok]
  steps: [to: &plain "http://<peer>/a?{{client}}"]
  cases:
    - { name: asks for a token }
    - { name: for each call, steps: [to: *plain, to: *plain], peer: [*t1, body: ok, &t2 { body: '{"access_token":"t2"}' }, body: ok] }
    - { name: replaces a header, message: { headers: { Authorization: Bearer own, X-Order: 1 } } }
    - { name: with a scope and a resource, steps: [to: "http://<peer>/a?n=1&{{client}}&oauth2Scope=read write&oauth2ResourceIndicator=https://shop/api"] }
    - { name: in the body, steps: [to: "http://<peer>/a?{{client}}&oauth2BodyAuthentication=true&oauth2Scope=read&oauth2ResourceIndicator=r"] }
    - { name: in the body with signs, differs: oauth2-request, steps: [to: "http://<peer>/a?oauth2ClientId=shop&oauth2ClientSecret=RAW(a+b&c)&oauth2TokenEndpoint=http://<peer>/token&oauth2BodyAuthentication=true"] }
    - { name: in a dynamic address, steps: [toD: "http://<peer>/a/${header.id}?{{client}}"], message: { headers: { id: 7 } } }
    - { name: for another server, steps: [to: "http://<closed>/a?{{client}}"], message: { headers: { CamelHttpUri: "http://<peer>/b" } }, peer: [body: ok] }
    - { name: again for a retry, peer: [*t1, status: 503, *t2, body: ok] }
    - { name: refused, peer: [{ status: 401, body: '{"error":"invalid_client"}' }], keep: [messages] }
    - { name: unavailable at first, peer: [status: 503, *t1, body: ok] }
    - { name: answered with no JSON, peer: [body: hello] }
    - { name: answered with no token, differs: oauth2-request, peer: [body: "{}", body: ok] }
    - { name: from a server that is down, steps: [to: "http://<peer>/a?oauth2ClientId=shop&oauth2ClientSecret=s&oauth2TokenEndpoint=http://<closed>/token"] }
    - { name: with no secret, differs: ignored-mistakes, steps: [to: "http://<peer>/a?oauth2ClientId=shop&oauth2TokenEndpoint=http://<peer>/token"] }
    - { name: not accepted, peer: [*t1, status: 401] }
    - name: cached
      steps: [to: &cached "http://<peer>/a?{{client}}&oauth2CacheTokens=true", setBody: { simple: "${null}" }, to: *cached]
      cases:
        - { name: until it ends }
        - { name: with an end as text, peer: [body: '{"access_token":"t1","expires_in":"300"}', body: ok] }
        - { name: with no end, peer: [*t2, body: ok] }
        - { name: within the margin, peer: [body: '{"access_token":"t1","expires_in":4}', body: ok, *t2, body: ok] }
        - { name: for another path, differs: oauth2-cache, steps: [to: *cached, to: "http://<peer>/b?{{client}}&oauth2CacheTokens=true"], peer: [*t1, body: ok, *t2] }
        - { name: and then revoked, differs: oauth2-cache, peer: [*t1, body: ok, status: 401, *t2, body: ok] }

- name: a proxy
  properties: { proxy: "proxyHost=127.0.0.1&proxyPort=<peer.port>" }
  ignore: [upgrade]
  peer: [body: ok]
  cases:
    - { name: takes the call, steps: [to: "http://<closed>/a?n=1&{{proxy}}"] }
    - { name: by its other names, steps: [to: "http://<closed>/a?proxyAuthHost=127.0.0.1&proxyAuthPort=<peer.port>&proxyAuthScheme=http"] }
    - { name: of the component, properties: { camel.component.http.proxyHost: 127.0.0.1, camel.component.http.proxyPort: <peer.port> }, steps: [to: "http://<closed>/a"] }
    - { name: is passed by, steps: [to: "http://<peer>/a?{{proxy}}&nonProxyHosts=localhost,127.*"] }
    - { name: is not passed by, steps: [to: "http://<peer>/a?{{proxy}}&nonProxyHosts=127.0.0,*.0.0.2"] }
    - { name: with no port, differs: ignored-mistakes, steps: [to: "http://<peer>/a?proxyHost=127.0.0.1"] }
    - { name: takes the request for a token, steps: [to: "http://<closed>/a?{{proxy}}&oauth2ClientId=shop&oauth2ClientSecret=s&oauth2TokenEndpoint=http://<closed>/token"], peer: [*t1, body: ok] }
    - { name: asks for a login, steps: [to: "http://<closed>/a?{{proxy}}"], peer: [{ status: 407, headers: { Proxy-Authenticate: Basic realm="p" } }] }
    - { name: with a login, differs: http-proxy-login, steps: [to: "http://<closed>/a?{{proxy}}&proxyAuthMethod=Basic&proxyAuthUsername=ana&proxyAuthPassword=pw"] }

- name: certificates
  properties: &tls
    camel.ssl.enabled: true
    camel.ssl.keyStore: file:tests/fixtures/keys/server.p12
    camel.ssl.keystorePassword: secret
    camel.ssl.trustStore: file:tests/fixtures/keys/client.p12
    camel.ssl.trustStorePassword: secret
    camel.server.useGlobalSslContextParameters: true
  routes:
    - from: { uri: "platform-http:/a", steps: [setBody: { constant: ok }] }
    - beans:
        - { name: theirs, type: org.apache.camel.support.jsse.KeyStoreParameters, properties: { resource: "file:tests/fixtures/keys/server.p12", password: secret, type: PKCS12 } }
        - { name: ours, type: org.apache.camel.support.jsse.KeyStoreParameters, properties: { resource: "file:tests/fixtures/keys/client.p12", password: secret } }
        - { name: absent, type: org.apache.camel.support.jsse.KeyStoreParameters, properties: { resource: "file:none.p12", password: secret } }
        - { name: trust, type: org.apache.camel.support.jsse.TrustManagersParameters, properties: { keyStore: "#bean:theirs" } }
        - { name: otherTrust, type: org.apache.camel.support.jsse.TrustManagersParameters, properties: { keyStore: "#bean:ours" } }
        - { name: absentTrust, type: org.apache.camel.support.jsse.TrustManagersParameters, properties: { keyStore: "#bean:absent" } }
        - { name: key, type: org.apache.camel.support.jsse.KeyManagersParameters, properties: { keyStore: "#bean:ours", keyPassword: secret } }
        - { name: trusting, type: org.apache.camel.support.jsse.SSLContextParameters, properties: { trustManagers: "#bean:trust" } }
        - { name: other, type: org.apache.camel.support.jsse.SSLContextParameters, properties: { trustManagers: "#bean:otherTrust" } }
        - { name: broken, type: org.apache.camel.support.jsse.SSLContextParameters, properties: { trustManagers: "#bean:absentTrust" } }
        - { name: mutual, type: org.apache.camel.support.jsse.SSLContextParameters, properties: { trustManagers: "#bean:trust", keyManagers: "#bean:key" } }
    - from:
        uri: direct:in
        steps:
          - doTry:
              steps:
                - to: direct:call
                - doCatch: { exception: [java.io.IOException], steps: [setBody: { constant: failed }] }
    - from: { uri: "direct:call", steps: [to: "{{address}}"] }
  message: {}
  ignore: [headers, properties]
  cases:
    - { name: trusted, properties: { <<: *tls, address: "https://<server>/a?sslContextParameters=#trusting" } }
    - { name: not among those of the system, properties: { <<: *tls, address: "https://<server>/a" } }
    - { name: not in the store, properties: { <<: *tls, address: "https://<server>/a?sslContextParameters=#other" } }
    - { name: turn http into https, properties: { <<: *tls, address: "http://<server>/a?sslContextParameters=#trusting" } }
    - { name: of the component, properties: { <<: *tls, address: "https://<server>/a", camel.component.https.sslContextParameters: "#trusting" } }
    - { name: in a store that is missing, properties: { <<: *tls, address: "https://<server>/a?sslContextParameters=#broken" } }
    - { name: of the client, properties: { <<: *tls, camel.ssl.clientAuthentication: REQUIRE, address: "https://<server>/a?sslContextParameters=#mutual" } }
    - { name: of the client that it lacks, properties: { <<: *tls, camel.ssl.clientAuthentication: REQUIRE, address: "https://<server>/a?sslContextParameters=#trusting" } }
    - name: of the application
      properties: { <<: *tls, camel.ssl.trustStore: "file:tests/fixtures/keys/server.p12", camel.ssl.clientAuthentication: REQUIRE, camel.component.https.useGlobalSslContextParameters: true, address: "https://<server>/a" }
    - name: of the application that are not asked for
      properties: { <<: *tls, camel.ssl.trustStore: "file:tests/fixtures/keys/server.p12", address: "https://<server>/a" }
