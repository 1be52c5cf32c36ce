# Answers 202 while the order is only in a queue in memory. ../orders.camel.yaml mends that.

- beans:
    - name: shop
      type: org.springframework.jdbc.datasource.DriverManagerDataSource
      properties: {url: "jdbc:sqlite:shop.db"}

- route:
    id: tables
    from:
      uri: timer:tables?delay=0&repeatCount=1
      steps:
        - to: sql:CREATE TABLE IF NOT EXISTS orders (id INTEGER PRIMARY KEY)

- route:
    id: orders
    from:
      uri: platform-http:/orders
      steps:
        - setVariable: {name: id, jsonpath: $.id}
        - to: seda:store?waitForTaskToComplete=Never
        - setHeader: {name: CamelHttpResponseCode, constant: 202}

- route:
    id: store
    from:
      uri: seda:store
      steps:
        - to: sql:INSERT INTO orders VALUES (:#${variable.id}) ON CONFLICT DO NOTHING
