- name: seda, waiting for the reply
  steps: [to: "seda:asked?waitForTaskToComplete=Always"]
  routes: [from: { uri: "seda:asked", steps: [setBody: { constant: answered }] }]
- { name: log, steps: [to: "log:orders"] }
- { name: language, steps: [to: "language:simple:resource:classpath:greeting.simple"] }
- { name: mustache, steps: [to: "mustache:greeting.mustache"] }
- name: jsonata
  body: '{"lines":[{"units":2},{"units":9}]}'
  steps: [to: "jsonata:units.jsonata?inputType=JsonString&outputType=JsonString"]
- name: json-validator
  body: '{"order":"4001","lines":[{"sku":"A-1","units":2},{"sku":"B-2","units":9}]}'
  steps: [to: "json-validator:order.schema.json"]
- name: http with a cached OAuth2 token, and the route that answers it
  steps:
    - to: "http://127.0.0.1:{{camel.server.port}}/stock?skipControlHeaders=true&skipRequestHeaders=true&oauth2CacheTokens=true&oauth2ClientId=shop&oauth2ClientSecret=secret&oauth2TokenEndpoint=http://127.0.0.1:{{camel.server.port}}/token"
  routes:
    - from: { uri: "platform-http:/token", steps: [setBody: { constant: '{"access_token":"t1","expires_in":3600}' }] }
    - from: { uri: "platform-http:/stock", steps: [setBody: { simple: "${header.Authorization}" }] }
- { name: file, steps: [to: "file:written?fileName=order.txt"] }
- name: sql on SQLite
  steps: [to: "sql:SELECT :#${header.number} AS n?dataSource=#scratch&outputType=SelectOne"]
  routes: [beans: [{ name: scratch, type: com.zaxxer.hikari.HikariDataSource, properties: { jdbcUrl: "jdbc:sqlite:scratch.db" } }]]
- { name: kamelet, steps: [to: "kamelet:insert-header-action?name=result&value=set"] }
- name: jdbc on SQLite
  body: SELECT 42 AS n
  steps: [to: "jdbc:plain?outputType=SelectOne"]
  routes: [beans: [{ name: plain, type: com.zaxxer.hikari.HikariDataSource, properties: { jdbcUrl: "jdbc:sqlite:plain.db" } }]]
- { name: stream to a file, steps: [to: "stream:file?fileName=written/lines.txt"] }
- { name: mock, steps: [to: "mock:orders?retainFirst=0&retainLast=0"] }
- name: stub, waiting for the reply
  steps: [to: { uri: "stub:jms:asked", pattern: InOut }]
  routes: [from: { uri: "stub:jms:asked", steps: [setBody: { constant: answered }] }]
- { name: controlbus status, steps: [to: "controlbus:route?routeId=current&action=status&loggingLevel=OFF"] }
