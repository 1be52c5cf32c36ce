# claimCheck.

- name: a filter
  message: { body: old, headers: { foo: old, fool: old, bar: old, gone: old } }
  routes:
    - from:
        uri: direct:change
        steps:
          - claimCheck: { operation: Push }
          - setBody: { constant: new }
          - removeHeader: gone
          - setHeaders: { headers: [{ name: foo, constant: new }, { name: fool, constant: new }, { name: bar, constant: new }, { name: added, constant: new }] }
  cases:
    - { name: absent, steps: [&change { to: "direct:change" }, { claimCheck: { operation: Pop } }] }
    - { name: "*", steps: [*change, { claimCheck: { operation: Pop, filter: "*" } }] }
    - { name: body, steps: [*change, { claimCheck: { operation: Pop, filter: body } }] }
    - { name: +headers, steps: [*change, { claimCheck: { operation: Pop, filter: +headers } }] }
    - { name: -body, steps: [*change, { claimCheck: { operation: Pop, filter: -body } }] }
    - { name: -headers, steps: [*change, { claimCheck: { operation: Pop, filter: -headers } }] }
    - { name: a prefix, steps: [*change, { claimCheck: { operation: Pop, filter: "body,header:FOO*" } }] }
    - { name: a regular expression, steps: [*change, { claimCheck: { operation: Pop, filter: "header:(foo|gone)" } }] }
    - { name: -header, steps: [*change, { claimCheck: { operation: Pop, filter: "-header:foo" } }] }
    - { name: body and -header, steps: [*change, { claimCheck: { operation: Pop, filter: "body,-header:foo" } }] }
    - { name: headers and -header, steps: [*change, { claimCheck: { operation: Pop, filter: "headers,-header:foo" } }] }
    - { name: body and -headers, steps: [*change, { claimCheck: { operation: Pop, filter: "body,-headers" } }] }
    - { name: --body, steps: [*change, { claimCheck: { operation: Pop, filter: "--body" } }] }
    - { name: --headers, steps: [*change, { claimCheck: { operation: Pop, filter: "body,--headers" } }] }
    - { name: --header, steps: [*change, { claimCheck: { operation: Pop, filter: "--header:foo*" } }] }
    - { name: body and -body, steps: [*change, { claimCheck: { operation: Pop, filter: "body,-body" } }] }
    - { name: header and -header, steps: [*change, { claimCheck: { operation: Pop, filter: "header:a,-header:b" } }] }
    - { name: with a space, differs: ignored-mistakes, steps: [*change, { claimCheck: { operation: Pop, filter: "body, headers" } }] }

- name: operations
  message: { body: one, headers: { id: k } }
  cases:
    - { name: Get keeps it, steps: [&set { claimCheck: { operation: Set, key: k } }, &two { setBody: { constant: two } }, &get { claimCheck: { operation: Get, key: "${header.id}" } }, &show { log: "${body}" }, *two, *get] }
    - { name: GetAndRemove, steps: [*set, *two, { claimCheck: { operation: GetAndRemove, key: k } }, *show, *two, *get] }
    - { name: Set replaces, steps: [*set, *two, *set, { setBody: { constant: three } }, *get] }
    - { name: a stack, steps: [&push { claimCheck: { operation: Push } }, *two, *push, &pop { claimCheck: { operation: pop } }, *show, *pop, *show, *two, *pop] }
    - { name: no key, steps: [{ claimCheck: { operation: Set } }, *two, { claimCheck: { operation: Get } }] }
    - { name: variables and properties stay, steps: [*push, { setVariable: { name: v, constant: 1 } }, { setProperty: { name: p, constant: 1 } }, *pop] }
    - { name: parts share what is stored, steps: [*set, { split: { constant: "a,b", steps: [*get, *show, *two, *set] } }, *get] }
    - { name: each exchange has its own, steps: [*get, *set], script: [{ send: { body: a, headers: { id: k } } }, { send: { body: b, headers: { id: k } } }] }
    - { name: no operation, steps: [{ claimCheck: { key: k } }] }
    - { name: a strategy, unsupported: true, steps: [{ claimCheck: { operation: Pop, aggregationStrategy: "#class:org.apache.camel.processor.aggregate.UseLatestAggregationStrategy" } }] }
