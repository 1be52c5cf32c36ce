- name: enrich
  steps: [enrich: { constant: "direct:routed" }]
  routes: [from: { uri: "direct:routed", steps: [&mark { setVariable: { name: result, constant: done } }] }]
- name: wireTap
  steps: [wireTap: { uri: "direct:tapped" }]
  routes: [from: { uri: "direct:tapped", steps: [*mark] }]
- name: recipientList
  steps: [recipientList: { constant: "direct:recipient,direct:recipient" }]
  routes: [from: { uri: "direct:recipient", steps: [*mark] }]
- name: routingSlip
  steps: [routingSlip: { constant: "direct:slip,direct:slip" }]
  routes: [from: { uri: "direct:slip", steps: [*mark] }]
- name: dynamicRouter
  steps: [setHeader: { name: next, constant: "direct:next" }, dynamicRouter: { header: next }]
  routes: [from: { uri: "direct:next", steps: [*mark, removeHeader: { name: next }] }]
- { name: loop, steps: [loop: { constant: 4, steps: [*mark] }] }
- { name: loadBalance, steps: [loadBalance: { roundRobinLoadBalancer: {}, steps: [*mark, *mark] }] }
- { name: loadBalance with failover, steps: [loadBalance: { failoverLoadBalancer: {}, steps: [*mark, *mark] }] }
- { name: validate, steps: [validate: { simple: "${header.number} > 1" }] }
- { name: rollback, steps: [split: { constant: one, steps: [rollback: { markRollbackOnly: true }] }] }
- { name: convertHeaderTo, steps: [convertHeaderTo: { name: number, toName: result, type: String }] }
- name: convertVariableTo
  steps: [setVariable: { name: result, header: number }, convertVariableTo: { name: result, type: String }]
- { name: transformDataType, steps: [transformDataType: { toType: text-plain }] }
- name: poll
  steps:
    - to: file:polled?fileName=order.txt&fileExist=Ignore
    # Camel keeps the file from others until the exchange ends, so each poll has one of its own.
    - split:
        constant: not read
        steps:
          - poll: file:polled?noop=true&idempotent=false
          - validate: { simple: "${bodyAs(String)} == ${header.text}" }
- name: intercept
  steps: [to: "direct:intercepted"]
  routes:
    - routeConfiguration: { id: intercepted, intercept: [intercept: { steps: [*mark] }] }
    - route: { routeConfigurationId: intercepted, from: { uri: "direct:intercepted", steps: [*mark] } }
- name: interceptFrom
  steps: [to: "direct:arrived"]
  routes:
    - routeConfiguration: { id: arrived, interceptFrom: [interceptFrom: { steps: [*mark] }] }
    - route: { routeConfigurationId: arrived, from: { uri: "direct:arrived", steps: [*mark] } }
- name: interceptSendToEndpoint
  steps: [to: "direct:sent"]
  routes:
    - routeConfiguration: { id: sent, interceptSendToEndpoint: [interceptSendToEndpoint: { uri: "direct:sent", steps: [*mark] }] }
    - route: { routeConfigurationId: sent, from: { uri: "direct:sent", steps: [*mark] } }
- name: onCompletion
  steps: [enrich: { constant: "direct:completed" }]
  routes:
    - routeConfiguration: { id: completed, onCompletion: [onCompletion: { steps: [*mark] }] }
    - route: { routeConfigurationId: completed, from: { uri: "direct:completed", steps: [*mark] } }
