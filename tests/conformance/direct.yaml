# Calls between routes.

- name: a call
  message: { body: order }
  routes:
    - route: { id: other, from: { uri: direct:other, steps: [&where { log: "${routeId} ${fromRouteId}" }, setBody: { simple: "${body}!" }] } }
    - route: { id: stops, from: { uri: direct:stops, steps: [stop: {}] } }
    - route: { id: asleep, autoStartup: false, from: { uri: direct:asleep, steps: [log: awake] } }
  cases:
    - steps: [to: direct:other, *where]
    - steps: [to: "direct://other"]
    - steps: [to: { uri: direct, parameters: { name: other } }]
    - steps: [to: "direct:other?synchronous=true"]
    - steps: [to: direct:stops, log: skipped]
    - steps: [to: "direct:Other?block=false"]
    - steps: [to: "direct:absent?timeout=10"]
    - steps: [to: "direct:absent?block=false&failIfNoConsumers=false", log: after]
    - steps: [to: "direct:asleep?block=false"]
    - { name: recursion, steps: [filter: { simple: "${body} !contains '!!!'", steps: [to: direct:other, to: direct:in] }, log: "${body}"] }

- name: two consumers of one name
  routes: [from: { uri: direct:in, steps: [log: second] }]
  steps: [log: first]
