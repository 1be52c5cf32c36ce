- from:
    uri: kafka:{{side}}-read?groupId={{side}}-read&autoOffsetReset=earliest
    steps:
      - to: log:progress?groupSize={{read}}

# Camel's default would have it wait 5 ms before each record.
- from:
    uri: kafka:{{side}}-relay?groupId={{side}}-relay&autoOffsetReset=earliest
    steps:
      - to: kafka:{{side}}-out?lingerMs=0
      - to: log:progress?groupSize={{relayed}}
