# The server's check of its callers. The stores are described in tests/fixtures/keys.

- name: basic
  files:
    users.txt: |
      # The shop's users.
      user.ana=añil,admin
      user.bo = a:b , clerk
      role.admin=*
  properties: &basic
    camel.server.authenticationEnabled: true
    camel.server.basicPropertiesFile: <dir>/users.txt
  routes:
    - from: { uri: "platform-http:/in", steps: [setBody: { constant: <server> }] }
    - from: { uri: "platform-http:/admin/a", steps: [setBody: { constant: admin }] }
    - from:
        uri: platform-http:/who
        steps:
          - setBody:
              simple: >-
                ${header.CamelVertxPlatformHttpAuthenticatedUser.get('username')}
                ${header.CamelVertxPlatformHttpAuthenticatedUser.subject()}
                ${header.CamelVertxPlatformHttpAuthenticatedUser.principal().getString('username')}
  cases:
    - { name: with no login, script: [request: { path: /in }, request: { path: /none }, request: { path: /in, method: OPTIONS }] }
    - { name: with a right password, script: [request: { path: /who, headers: { Authorization: Basic YW5hOmHDsWls } }, request: { path: /in, headers: { Authorization: basic Ym86YTpi } }] }
    - { name: with a wrong password, script: [request: { path: /in, headers: { Authorization: Basic YW5hOng= } }] }
    - { name: with a role for a password, script: [request: { path: /in, headers: { Authorization: Basic YW5hOmFkbWlu } }] }
    - { name: with no password, script: [request: { path: /in, headers: { Authorization: Basic YW5h } }] }
    - { name: with another scheme, script: [request: { path: /in, headers: { Authorization: Bearer abc } }] }
    - { name: with a broken header, script: [request: { path: /in, headers: { Authorization: Basic } }, request: { path: /in, headers: { Authorization: "Basic ***" } }] }
    - name: in a browser's preflight
      script: [request: { path: /in, method: OPTIONS, headers: { Access-Control-Request-Headers: authorization } }]
      cases:
        - { name: to a route for any method, differs: open-server }
        - { name: to a route for it alone, routes: [from: { uri: "platform-http:/in?httpMethodRestrict=OPTIONS", steps: [setBody: { constant: <server> }] }] }
        - { name: to an operation, routes: [restConfiguration: { enableCORS: true }, rest: { get: [{ path: /in, to: "log:<server>" }] }] }
    - name: of one path
      properties: { <<: *basic, camel.server.authenticationPath: /admin/*, camel.server.authenticationRealm: shop }
      script:
        - request: { path: /in }
        - request: { path: /admin/a }
        - request: { path: /x/../admin/a }
        - request: { path: //%61dmin/a }
        - request: { path: /admin/a, headers: { Authorization: Basic Ym86YTpi } }
    - { name: turned off, properties: { <<: *basic, camel.server.authenticationEnabled: false }, script: [request: { path: /in }] }
    - { name: with no file, properties: { <<: *basic, camel.server.basicPropertiesFile: <dir>/none.txt }, script: [] }
    - { name: with no users named, differs: open-server, properties: { camel.server.authenticationEnabled: true }, script: [request: { path: /in }] }

- name: a token
  properties: &jwt
    camel.server.authenticationEnabled: true
    camel.server.jwtKeystoreType: pkcs12
    camel.server.jwtKeystorePath: tests/fixtures/keys/jwt.p12
    camel.server.jwtKeystorePassword: secret
    camel.server.jwtAllowMissingIssuerAndAudience: true
  routes:
    - from:
        uri: platform-http:/in
        steps:
          - setBody: { simple: "<server> ${header.CamelVertxPlatformHttpAuthenticatedUser.subject()} ${header.CamelVertxPlatformHttpAuthenticatedUser.get('sub')}" }
  cases:
    - { name: that is missing, script: [request: { path: /in }] }
    - { name: that is missing in a realm, properties: { <<: *jwt, camel.server.authenticationRealm: shop }, script: [request: { path: /in }] }
    - { name: HS256, script: [request: { path: /in, headers: { Authorization: "Bearer eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbmEiLCJleHAiOjQxMDI0NDQ4MDB9.GiEPzPnEqOgutsPzWljzXT6bB2x9f9sSFHn7qOs0l7A" } }] }
    - { name: RS256, script: [request: { path: /in, headers: { Authorization: "Bearer eyJhbGciOiJSUzI1NiJ9.eyJzdWIiOiJhbmEiLCJleHAiOjQxMDI0NDQ4MDB9.K90vmaAME1tRSfPPZGgxcAvYLIP_OJBDbwg9XECVZebCW3XJyN0goeir57P5CcmhD9YLxemiPmPJkoCCgTu-Qc4nyZR9yh-UFqLh5Bk-m3DPhTtgPap-kR5Hj5JawrRecPetjqG2JIyaSEFsijKyhvLgp96Z-IKjwtI4a7bbH8diRq5aXMSz5DY_vY_vuQFVRKkxmePL1RjT7ocfAdL6Emorv89KalayfOwUVAFvyOcxT2X2MyOmRv-w7mBhLxj70u3_--Y6glNXg6tEzlGfbhHmkmlRdWnfs7woqkVHTifpkIv79jq47W-HAEuAwOKBmUljFTJ94McZXg1HNXloQg" } }] }
    - { name: ES256, script: [request: { path: /in, headers: { Authorization: "Bearer eyJhbGciOiJFUzI1NiJ9.eyJzdWIiOiJhbmEiLCJleHAiOjQxMDI0NDQ4MDB9.9zPvn5JuFSM92UQEQ5Mof7XT9Wiz7509SWOgZg1RkICqEAEU_jVaR_nd-_a_fSGLIldBhZeTihIY-Ypyqeu-9Q" } }] }
    - { name: with no end, script: [request: { path: /in, headers: { Authorization: "Bearer eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbmEifQ._7tGTfq6sLJrfeFRpbs8qOrzw2N3qhcMx39Lq7pcGZ0" } }] }
    - { name: expired, script: [request: { path: /in, headers: { Authorization: "Bearer eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbmEiLCJleHAiOjk0NjY4NDgwMH0.PnOHz4WR2ag3WjyPxtxpkDsRhDG9Sqs_oDTnZavQui8" } }] }
    - { name: not valid yet, script: [request: { path: /in, headers: { Authorization: "Bearer eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbmEiLCJuYmYiOjQxMDI0NDQ4MDB9.3re6TtZH-8Bhw9AEgsdn8aPOMKyYmzNggDB6u93zSiM" } }] }
    - { name: issued later, script: [request: { path: /in, headers: { Authorization: "Bearer eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbmEiLCJpYXQiOjQxMDI0NDQ4MDB9.R33k9F9WAUoaEiqzXSLf0zPmtN8JRuyTRUGiGjb85k4" } }] }
    - { name: signed with another key, script: [request: { path: /in, headers: { Authorization: "Bearer eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbmEiLCJleHAiOjQxMDI0NDQ4MDB9.AClWPYow9cIFIMJ41hDsOkHAMNW_1zqQeoVa0ARv908" } }] }
    - { name: signed with a method that has no key, script: [request: { path: /in, headers: { Authorization: "Bearer eyJhbGciOiJIUzUxMiJ9.eyJzdWIiOiJhbmEiLCJleHAiOjQxMDI0NDQ4MDB9.nZqyVNyDZJnxCSu-tzmAboA8Jf4HRcoAQ_nPCUkVSKs-Z4Tyq1KAoKpEgcxTb2t5Ynic7m_z9aRcMIDMWiw76g" } }] }
    - { name: unsigned, script: [request: { path: /in, headers: { Authorization: "Bearer eyJhbGciOiJub25lIn0.eyJzdWIiOiJhbmEiLCJleHAiOjQxMDI0NDQ4MDB9." } }] }
    - { name: that is no token, script: [request: { path: /in, headers: { Authorization: "Bearer abc" } }] }
    - { name: from JKS, properties: { <<: *jwt, camel.server.jwtKeystoreType: jks, camel.server.jwtKeystorePath: tests/fixtures/keys/jwt.jks }, script: [request: { path: /in, headers: { Authorization: "Bearer eyJhbGciOiJSUzI1NiJ9.eyJzdWIiOiJhbmEiLCJleHAiOjQxMDI0NDQ4MDB9.K90vmaAME1tRSfPPZGgxcAvYLIP_OJBDbwg9XECVZebCW3XJyN0goeir57P5CcmhD9YLxemiPmPJkoCCgTu-Qc4nyZR9yh-UFqLh5Bk-m3DPhTtgPap-kR5Hj5JawrRecPetjqG2JIyaSEFsijKyhvLgp96Z-IKjwtI4a7bbH8diRq5aXMSz5DY_vY_vuQFVRKkxmePL1RjT7ocfAdL6Emorv89KalayfOwUVAFvyOcxT2X2MyOmRv-w7mBhLxj70u3_--Y6glNXg6tEzlGfbhHmkmlRdWnfs7woqkVHTifpkIv79jq47W-HAEuAwOKBmUljFTJ94McZXg1HNXloQg" } }] }
    - { name: with a wrong password of the store, properties: { <<: *jwt, camel.server.jwtKeystorePassword: wrong }, script: [] }
    - { name: unsigned with no key of a known name, differs: open-server, properties: { <<: *jwt, camel.server.jwtKeystorePath: tests/fixtures/keys/server.p12 }, script: [request: { path: /in, headers: { Authorization: "Bearer eyJhbGciOiJub25lIn0.eyJzdWIiOiJhbmEiLCJleHAiOjQxMDI0NDQ4MDB9" } }] }
