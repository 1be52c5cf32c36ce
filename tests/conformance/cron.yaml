- name: ticks
  routes:
    - from:
        uri: cron:tab
        parameters: { schedule: "* * * * * ?" }
        steps:
          - filter:
              simple: ${header.previousFireTime} == null
              steps: [{ log: "[${body}] ${header.triggerName} ${header.triggerGroup} ${date:header.scheduledFireTime:SSS}" }]
  script: [{ wait: { logs: 1 } }]

- name: schedules
  script: []
  cases:
    - { name: in a URI, routes: [{ from: { uri: "cron:tab?schedule=0+0+12+1+1+?+2090", steps: [{ log: tick }] } }] }
    - { name: five fields, routes: [{ from: { uri: "cron:tab?schedule=0 12 29 2 ?", steps: [{ log: tick }] } }] }
    - { name: names, routes: [{ from: { uri: "cron:tab?schedule=0 30 9 ? FEB MON%235", steps: [{ log: tick }] } }] }
    - { name: no question mark, routes: [{ from: { uri: "cron:tab?schedule=0 0 12 * * *", steps: [{ log: tick }] } }] }
    - { name: two question marks, routes: [{ from: { uri: "cron:tab?schedule=0 0 12 ? * ?", steps: [{ log: tick }] } }] }
    - { name: too few fields, routes: [{ from: { uri: "cron:tab?schedule=0 12 ?", steps: [{ log: tick }] } }] }
    - { name: out of range, routes: [{ from: { uri: "cron:tab?schedule=0 61 * * * ?", steps: [{ log: tick }] } }] }
    - { name: weekday zero, routes: [{ from: { uri: "cron:tab?schedule=0 0 0 ? * 0", steps: [{ log: tick }] } }] }
    - { name: in the past, routes: [{ from: { uri: "cron:tab?schedule=0 0 0 1 1 ? 2001", steps: [{ log: tick }] } }] }
    - { name: no schedule, routes: [{ from: { uri: "cron:tab", steps: [{ log: tick }] } }] }
    - { name: counted back from the last day, routes: [{ from: { uri: "cron:tab?schedule=0+0+0+L-2+2+?+2090", steps: [{ log: tick }] } }], unsupported: true }
    - { name: in to, steps: [{ to: "cron:tab?schedule=0+0+12+*+*+?" }] }

- name: only Quartz's own objects are missing
  routes:
    - from:
        uri: cron:tab?schedule=*+*+*+*+*+?
        steps:
          - filter: { simple: "${header.previousFireTime} == null", steps: [{ log: "${header.jobRunTime} ${header.refireCount}" }] }
  script: [{ wait: { logs: 1 } }]
  differs: cron-headers
