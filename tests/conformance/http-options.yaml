# Polls of `http`, and data as the whole of a query.

- name: a poll
  message: { body: in, headers: { mine: 1, CamelHttpMethod: PUT } }
  peer: [{ body: año, headers: { Content-Type: text/plain, X-Own: 1 } }]
  cases:
    - steps: [pollEnrich: { constant: "http://<peer>/a?q=1" }]
    - steps: [poll: "http://<peer>/a/${header.mine}?q=1"]
    - { name: that gets an error, steps: [pollEnrich: { constant: "http://<peer>/a" }], peer: [{ status: 500, body: broken }] }
    - { name: that is too slow, steps: [pollEnrich: { constant: "http://<peer>/a", timeout: 100 }], peer: [{ delay: 3000 }] }
    - { name: of nothing, steps: [pollEnrich: { constant: "http://<closed>/a" }] }
    - { name: into a variable, steps: [pollEnrich: { constant: "http://<peer>/a", variableReceive: v }] }
    - { name: with a method, steps: [pollEnrich: { constant: "http://<peer>/a?httpMethod=POST" }] }
    - { name: with a login, steps: [pollEnrich: { constant: "http://<peer>/a?authUsername=u&authPassword=p&authenticationPreemptive=true" }] }

- name: data as a query
  peer: [{ body: ok }]
  steps: [toD: "http://<peer>/a?z=1&${variable.q}&skipRequestHeaders=true"]
  cases:
    - message: { variables: { q: "b=1&a=2" } }
    - message: { variables: { q: "c=1+2&flag" } }
    - { message: { variables: { q: "a=x%20y" } }, differs: http-address-data }
    - { message: { variables: { q: "" } }, differs: http-address-data }
    - { message: { variables: { q: "httpMethod=DELETE" } }, differs: http-address-data }
    - { message: { variables: { q: "z=2" } }, differs: http-address-data }
    - { name: a name, steps: [toD: "http://<peer>/a?${variable.q}=1"], message: { variables: { q: page } } }
