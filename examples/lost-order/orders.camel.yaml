# Stores an order, and only then answers 202. An order that is sent again is stored once.
# faulty/ answers first. That passes every check until the suite searches for a fault.
#
#   arriero test .
#   arriero test . --submission faulty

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
        - to: sql:INSERT INTO orders VALUES (:#${variable.id}) ON CONFLICT DO NOTHING
        - setHeader: {name: CamelHttpResponseCode, constant: 202}
