- beans:
    - name: books
      type: org.postgresql.ds.PGSimpleDataSource
      properties: {url: "jdbc:postgresql://books/books"}
    - name: manager
      type: org.springframework.jdbc.datasource.DataSourceTransactionManager
      properties: {dataSource: "#books"}

- from:
    uri: platform-http:/orders
    steps:
      - convertBodyTo: String
      - removeHeaders: "*"
      - to: http://stock:8080/reserve?httpMethod=POST&shop={{shop}}

- from:
    uri: direct:pay
    steps:
      - to: http://bank/pay?responseTimeout=2000

- from:
    uri: direct:lend
    steps:
      - transacted: {}
      - to: sql:INSERT INTO loan VALUES (:#${body})
      - delay: {constant: 5000}

- from:
    uri: direct:search
    steps:
      - setVariable: {name: title, simple: "${body}"}
      - to: sql:SELECT data ->> 'author' AS author FROM book WHERE data @> CAST(:#${body} AS jsonb)
      - setBody: {simple: "${body[0][author]}"}

- from:
    uri: file:inbox
    steps:
      - setBody: {simple: "${uppercase()} on ${date:now:yyyy-MM-dd} at {{env:BRANCH}}"}
      - to: file:outbox

- from:
    uri: sftp://partner/orders
    steps:
      - to: sftp://partner/receipts
