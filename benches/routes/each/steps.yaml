- { name: to, steps: [to: "direct:to"], routes: [from: { uri: "direct:to", steps: [&mark { setVariable: { name: result, constant: done } }] }] }
- { name: toD, steps: [toD: "direct:to${header.number}"], routes: [from: { uri: "direct:to42", steps: [*mark] }] }
- { name: setBody, steps: [setBody: { constant: new }] }
- { name: transform, steps: [transform: { constant: new }] }
- { name: setHeader, steps: [setHeader: { name: result, constant: new }] }
- { name: setHeaders, steps: [setHeaders: { headers: [{ name: other, constant: one }, { name: result, constant: two }] }] }
- { name: setVariable, steps: [*mark] }
- { name: setVariables, steps: [setVariables: { variables: [{ name: other, constant: one }, { name: result, constant: two }] }] }
- { name: setProperty, steps: [setProperty: { name: result, constant: new }] }
- { name: removeHeader, steps: [setHeader: { name: result, constant: new }, removeHeader: result] }
- { name: removeHeaders, steps: [setHeader: { name: result, constant: new }, removeHeaders: "res*"] }
- { name: removeProperty, steps: [setProperty: { name: result, constant: new }, removeProperty: result] }
- { name: removeProperties, steps: [setProperty: { name: result, constant: new }, removeProperties: "res*"] }
- { name: removeVariable, steps: [*mark, removeVariable: result] }
- { name: convertBodyTo, body: "4001", steps: [convertBodyTo: java.lang.Integer] }
- { name: setExchangePattern, steps: [setExchangePattern: InOut] }
- { name: script, steps: [script: { simple: "${setVariable(result,done)}" }] }
- name: choice
  steps: [choice: { when: [{ simple: "${header.number} < 10", steps: [stop: {}] }], otherwise: { steps: [*mark] } }]
- { name: filter, steps: [filter: { simple: "${header.number} > 10", steps: [*mark] }] }
- { name: split, steps: [split: { header: list, steps: [*mark] }] }
- { name: split in parallel, steps: [split: { header: list, parallelProcessing: true, steps: [*mark] }] }
- name: split and gather
  steps:
    - split:
        header: list
        aggregationStrategy: "#class:org.apache.camel.processor.aggregate.GroupedBodyAggregationStrategy"
        steps: [*mark]
    - setBody: { simple: "${size()}" }
- { name: multicast, steps: [multicast: { steps: [*mark, *mark] }] }
- { name: multicast in parallel, steps: [multicast: { parallelProcessing: true, steps: [*mark, *mark] }] }
- { name: doTry, steps: [doTry: { steps: [*mark], doCatch: [&catch { exception: [java.io.IOException], steps: [*mark] }] }] }
- name: throwException
  steps: [doTry: { steps: [throwException: { exceptionType: java.io.IOException, message: no answer }], doCatch: [*catch] }]
- { name: circuitBreaker, steps: [circuitBreaker: { steps: [*mark] }] }
- { name: throttle, steps: [throttle: { constant: 10000, timePeriodMillis: 1 }] }
- { name: log, steps: [log: "Got ${body}"] }
- { name: delay, steps: [delay: { constant: 0 }] }
- { name: stop, steps: [split: { constant: one, steps: [stop: {}] }] }
- { name: step, steps: [step: { steps: [*mark] }] }
- { name: pipeline, steps: [pipeline: { steps: [*mark] }] }
- name: pollEnrich
  steps:
    - to: file:polled?fileName=order.txt&fileExist=Ignore
    # Camel keeps the file from others until the exchange ends, so each poll has one of its own.
    - split:
        constant: not read
        steps:
          - pollEnrich: { constant: "file:polled?noop=true&idempotent=false", timeout: 1000 }
          - validate: { simple: "${bodyAs(String)} == ${header.text}" }
- name: transacted
  steps: [to: "direct:transacted"]
  routes:
    - beans:
        - { name: ledger, type: com.zaxxer.hikari.HikariDataSource, properties: { jdbcUrl: "jdbc:sqlite:ledger.db" } }
        - { name: manager, type: org.springframework.jdbc.datasource.DataSourceTransactionManager, properties: { dataSource: "#ledger" } }
        - { name: PROPAGATION_REQUIRED, type: org.apache.camel.spring.spi.SpringTransactionPolicy, properties: { transactionManager: "#manager" } }
    - from: { uri: "direct:transacted", steps: [transacted: {}, to: "sql:SELECT 1?dataSource=#ledger&outputType=SelectOne"] }
- name: policy
  steps: [to: "direct:policy"]
  routes:
    - beans:
        - { name: accounts, type: com.zaxxer.hikari.HikariDataSource, properties: { jdbcUrl: "jdbc:sqlite:accounts.db" } }
        - { name: accountant, type: org.springframework.jdbc.datasource.DataSourceTransactionManager, properties: { dataSource: "#accounts" } }
        - { name: required, type: org.apache.camel.spring.spi.SpringTransactionPolicy, properties: { transactionManager: "#accountant" } }
    - from: { uri: "direct:policy", steps: [policy: { ref: required, steps: [to: "sql:SELECT 1?dataSource=#accounts&outputType=SelectOne"] }] }
- name: aggregate
  steps:
    - aggregate:
        correlationExpression: { header: number }
        aggregationStrategy: "#class:org.apache.camel.processor.aggregate.GroupedBodyAggregationStrategy"
        completionSize: 10
        steps: [*mark]
- name: resequence
  steps: [resequence: { header: number, batchConfig: { allowDuplicates: true }, steps: [*mark] }]
- name: idempotentConsumer
  steps: [idempotentConsumer: { simple: "${exchangeId}", idempotentRepository: seen, steps: [*mark] }]
  routes: [beans: [{ name: seen, type: org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository }]]
- { name: claimCheck, steps: [claimCheck: { operation: Push }, setBody: { constant: new }, claimCheck: { operation: Pop }] }
- { name: sample, steps: [sample: { messageFrequency: 1 }] }
- { name: sort, steps: [sort: { tokenize: " " }, setBody: { simple: "${body[0]}" }] }
- { name: threads, steps: [threads: {}] }
- name: saga
  steps: [to: "direct:saga"]
  routes:
    - beans: [{ name: sagas, type: org.apache.camel.saga.InMemorySagaService, initMethod: start }]
    - from: { uri: "direct:saga", steps: [saga: { completion: "direct:sagaDone" }, *mark] }
    - from: { uri: "direct:sagaDone", steps: [*mark] }
