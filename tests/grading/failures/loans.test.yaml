# Each way to fail, for the reports' snapshots.
name: Loans
stubs:
  http://shelves/*: {error: refused}
cases:
  - name: passes
    points: 0.1
    steps:
      - {send: "direct:lend", body: rare}
      - reply: {body: {$contains: never}}
  - name: a wrong <reply>
    points: 0.2
    steps:
      - {send: "direct:lend", body: rare}
      - reply: {body: lent}
        hint:
          - {if: {body: {$contains: always}}, say: Not this one.}
          - {if: {body: {$contains: never}}, say: Rare books are lent too.}
  - name: a failure that nobody asked about
    steps:
      - {send: "direct:lend", body: common}
      - reply: {body: common}
  - name: still busy
    steps:
      - {send: "direct:lend", body: common}
      - {wait: idle, within: 10s, hint: Give up sooner.}
      - calls: "*"
  - name: too many calls
    visibility: after_due_date
    steps:
      - {send: "direct:lend", body: common}
      - wait: 1m1s
      - {calls: "*", count: {$max: 1}, is: {body: common}}
  - name: no such route
    steps:
      - send: direct:return
      - log: Returned
