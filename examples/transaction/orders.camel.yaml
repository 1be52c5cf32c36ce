# Stores an order and its lines in SQLite: all of them, or none if one line is bad.
#
#   arriero run .
#   curl localhost:8080/orders --json '{"id": 7, "lines": [{"sku": "TEA", "quantity": 2}]}'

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
        - to: sql:CREATE TABLE IF NOT EXISTS lines (order_id INTEGER, sku TEXT, quantity INTEGER CHECK (quantity > 0))

- route:
    id: orders
    from:
      uri: platform-http:/orders?httpMethodRestrict=POST
      steps:
        - transacted: {}
        - setVariable: {name: id, jsonpath: $.id}
        - to: sql:INSERT INTO orders VALUES (:#${variable.id}) ON CONFLICT DO NOTHING
        # A caller that got no reply sends the order again, and its lines are already there.
        - filter:
            simple: ${header.CamelSqlUpdateCount} == 1
            steps:
              - split:
                  jsonpath: $.lines[*]
                  stopOnException: true
                  steps:
                    - to: sql:INSERT INTO lines VALUES (:#${variable.id}, :#${body[sku]}, :#${body[quantity]})
        - setHeader: {name: CamelHttpResponseCode, constant: 201}
