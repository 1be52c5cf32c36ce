# Stores an order and its event in one transaction, then relays the events to Kafka in order.
# An event leaves the table only once the broker has it: it may arrive twice, but is never lost.
#
#   arriero run . --prop=brokers=localhost:9092
#   curl localhost:8080/orders --json '{"id": 7}'

- beans:
    - name: shop
      type: org.springframework.jdbc.datasource.DriverManagerDataSource
      properties: {url: "jdbc:sqlite:shop.db"}
    - name: transactions
      type: org.springframework.jdbc.datasource.DataSourceTransactionManager
      properties: {dataSource: "#shop"}

- route:
    id: tables
    from:
      uri: timer:tables?delay=0&repeatCount=1
      steps:
        - to: sql:CREATE TABLE IF NOT EXISTS orders (id INTEGER PRIMARY KEY)
        - to: sql:CREATE TABLE IF NOT EXISTS outbox (id INTEGER PRIMARY KEY, order_id INTEGER, event TEXT)

- route:
    id: orders
    from:
      uri: platform-http:/orders?httpMethodRestrict=POST
      steps:
        - transacted: {}
        - convertBodyTo: {type: String}
        - setVariable: {name: id, jsonpath: $.id}
        - to: sql:INSERT INTO orders VALUES (:#${variable.id}) ON CONFLICT DO NOTHING
        # A caller that got no reply sends the order again, and its event is already there.
        - filter:
            simple: ${header.CamelSqlUpdateCount} == 1
            steps:
              - to: sql:INSERT INTO outbox (order_id, event) VALUES (:#${variable.id}, :#${body})
        - setHeader: {name: CamelHttpResponseCode, constant: 202}

- route:
    id: relay
    from:
      uri: timer:relay?period=1000
      steps:
        - to: sql:SELECT * FROM outbox ORDER BY id LIMIT 100
        - split:
            simple: ${body}
            stopOnException: true # so that no event overtakes one that failed
            steps:
              - setVariable: {name: row, simple: "${body[id]}"}
              - setHeader: {name: CamelKafkaKey, simple: "order-${body[order_id]}"}
              - setBody: {simple: "${body[event]}"}
              - to: kafka:orders?brokers={{brokers:localhost:9092}}
              - to: sql:DELETE FROM outbox WHERE id = :#${variable.row}
