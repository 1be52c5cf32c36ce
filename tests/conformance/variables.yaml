# Variables, their stores, and calls that send or receive one.

- name: stores
  message: { body: order, variables: { old: 1 } }
  cases:
    - steps: [setVariable: { name: v, simple: "${body}" }, removeVariable: { name: old }]
    - steps: [setVariable: { name: old, simple: "${null}" }]
    - steps: [setVariable: { name: "v${body}", constant: x }]
    - steps: [setVariable: { name: "exchange:v", constant: x }]
    - steps: [setVariable: { name: "nowhere:v", constant: x }]
    - name: global outlives the exchange
      steps: [setVariable: { name: "global:v", simple: "${variable.global:v}x" }, log: "${variable.global:v}"]
      script: [send: {}, send: {}]
    - { name: global is removed, steps: [setVariable: { name: "global:v", constant: x }, removeVariable: { name: "global:v" }, log: "[${variable.global:v}]"] }
    - name: each route has its own
      routes: [route: { id: other, from: { uri: direct:other, steps: [log: "[${variable.route:v}] ${variable.route:in:v}"] } }]
      steps: [setVariable: { name: "route:v", constant: x }, to: direct:other, log: "${variable.route:v}"]
    - { name: group, steps: [setVariable: { name: "group:team:v", constant: x }, log: "${variable.group:team:v}"] }
    - name: preset
      properties: { camel.variable.n: 5, camel.variable.global.flag: true, camel.variable.text: five, camel.variable.route.in.own: x }
      steps:
        - setHeader: { name: n, variable: "global:n" }
        - setHeader: { name: flag, variable: "global:flag" }
        - setHeader: { name: text, variable: "global:text" }
        - setHeader: { name: own, variable: "route:own" }

- name: a call
  message: { body: order, headers: { h: mine }, variables: { out: sent, reply: old } }
  routes:
    - onException: { exception: [java.sql.SQLException], handled: { constant: "true" } }
    - from: { uri: direct:echo, steps: [setHeader: { name: Status, constant: ok }, setBody: { simple: "got ${body}" }] }
    - from: { uri: direct:empty, steps: [setBody: { simple: "${null}" }] }
    - from: { uri: direct:stop, steps: [to: direct:echo, stop: {}] }
    - from: { uri: direct:fail, steps: [to: direct:echo, throwException: { exceptionType: java.io.IOException, message: io }] }
    - from: { uri: direct:handled, steps: [to: direct:echo, throwException: { exceptionType: java.sql.SQLException, message: sql }] }
    - from: { uri: direct:receives, variableReceive: incoming, steps: [log: "[${body}] ${header.h} ${variable.incoming}"] }
  cases:
    - steps: [to: { uri: direct:echo, variableSend: out }]
    - steps: [to: { uri: direct:echo, variableSend: absent }]
    - steps: [to: { uri: direct:echo, variableReceive: reply }, log: "${variable.header:reply.Status}"]
    - steps: [to: { uri: direct:echo, variableSend: out, variableReceive: reply }]
    - steps: [toD: { uri: direct:echo, variableSend: out, variableReceive: reply }]
    - steps: [toD: { uri: direct:echo, variableSend: out }]
    - steps: [to: { uri: direct:empty, variableReceive: reply }]
    - steps: [to: { uri: direct:stop, variableReceive: reply }]
    - steps: [to: { uri: direct:fail, variableSend: out, variableReceive: reply }]
    - steps: [to: { uri: direct:handled, variableReceive: reply }]
    - steps: [to: { uri: direct:echo, variableReceive: "global:reply" }, log: "${variable.global:reply} ${variable.global:header:reply.Status}"]
    - steps: [to: direct:receives]
    - { name: earlier headers stay, steps: [to: { uri: direct:echo, variableReceive: reply }, to: { uri: direct:empty, variableReceive: reply }] }
    - { name: removing the variable, steps: [to: { uri: direct:echo, variableReceive: reply }, removeVariable: { name: reply }] }
