- name: seda, waiting for the reply
  steps: [to: "seda:asked?waitForTaskToComplete=Always"]
  routes: [from: { uri: "seda:asked", steps: [setBody: { constant: answered }] }]
- { name: log, steps: [to: "log:orders"] }
- { name: language, steps: [to: "language:simple:resource:classpath:greeting.simple"] }
- { name: mustache, steps: [to: "mustache:greeting.mustache"] }
- name: jsonata
  body: '{"lines":[{"units":2},{"units":9}]}'
  steps: [to: "jsonata:units.jsonata?inputType=JsonString&outputType=JsonString"]
- { name: file, steps: [to: "file:written?fileName=order.txt"] }
- name: sql on SQLite
  steps: [to: "sql:SELECT :#${header.number} AS n?dataSource=#scratch&outputType=SelectOne"]
  routes: [beans: [{ name: scratch, type: com.zaxxer.hikari.HikariDataSource, properties: { jdbcUrl: "jdbc:sqlite:scratch.db" } }]]
- { name: kamelet, steps: [to: "kamelet:insert-header-action?name=result&value=set"] }
