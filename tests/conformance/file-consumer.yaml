# Reading local files.

- name: headers
  files: { in/sub/a.txt: año }
  routes:
    - from:
        uri: file:<dir>/in?initialDelay=0&delay=10&recursive=true
        steps:
          - &name { log: "${file:name} ${body}" }
          - &headers
            log: >-
              ${header.CamelFileName}
              ${header.CamelFileNameOnly}
              ${header.CamelFileNameConsumed}
              ${header.CamelFileAbsolute}
              ${header.CamelFileAbsolutePath}
              ${header.CamelFilePath}
              ${header.CamelFileRelativePath}
              ${header.CamelFileParent}
              ${header.CamelFileLength}
              ${header.CamelFileLastModified}
              ${header.CamelMessageTimestamp}
          - log: ${exchangeProperty.CamelBatchIndex} ${exchangeProperty.CamelBatchSize} ${exchangeProperty.CamelBatchComplete}
  script: [wait: { gone: in/sub/a.txt }]

- name: afterwards
  files: { in/a.txt: one }
  cases:
    - name: a file moves to .camel, over an earlier one
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10", steps: [*name] } }]
      script: [wait: { gone: in/a.txt }]
      files: { in/a.txt: one, in/.camel/a.txt: earlier }
    - name: delete
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&delete=true", steps: [*name] } }]
      script: [wait: { gone: in/a.txt }]
    - name: delete with move
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&delete=true&move=done", steps: [*name] } }]
    - name: move to a folder
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&move=done/", steps: [*name] } }]
      script: [wait: { gone: in/a.txt }]
    - name: move to a folder above
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&move=../done", steps: [*name] } }]
      script: [wait: { gone: in/a.txt }]
    - name: move to an absolute folder
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&move=<dir>/done", steps: [*name] } }]
      script: [wait: { gone: in/a.txt }]
    - name: move to a path
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&move=done/${file:name.noext}.bak", steps: [*name] } }]
      script: [wait: { gone: in/a.txt }]
    - name: move to a path above
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&move=../done/${file:name}", steps: [*name] } }]
      script: [wait: { gone: in/a.txt }]
    - name: move to an absolute path
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&move=<dir>/done/${file:name}", steps: [*name] } }]
      script: [wait: { gone: in/a.txt }]
    - name: move from the parent
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&move=${file:parent}/../done/${file:onlyname}", steps: [*name] } }]
      script: [wait: { gone: in/a.txt }]
    - name: move with no headers left
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&move=.done/${file:name}", steps: [removeHeaders: { pattern: "*" }] } }]
      script: [wait: { gone: in/a.txt }]
    - name: move by a header
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&move=${header.to}/${file:name}", steps: [setHeader: { name: to, constant: north }, setHeader: { name: CamelFileName, constant: b }] } }]
      script: [wait: { gone: in/a.txt }]
    - name: move by a name that leaves the folder
      files: { in/a...: one }
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&repeatCount=1&move=${file:name.ext}/b", steps: [*name] } }]
      script: [wait: { logs: 1 }, wait: { millis: 150 }]
      differs: file-escape
    - name: move by a header that leaves the folder
      files: { in/a.txt: one, in/.done/earlier: "" }
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&move=.done/${header.to}/${file:name}&repeatCount=1", steps: [*name, setHeader: { name: to, constant: ../.. }] } }]
      script: [wait: { logs: 1 }, wait: { millis: 150 }]
      differs: file-escape
    - name: preMove
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&preMove=work", steps: [*name, *headers] } }]
      script: [wait: { file: in/work/.camel/a.txt }]
    - name: preMove and move
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&preMove=work&move=../done", steps: [*name] } }]
      script: [wait: { file: in/done/a.txt }]
    - name: preMove after a crash
      files: { in/work/a.txt: one, in/b.txt: two }
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&preMove=work", steps: [*name] } }]
      script: [wait: { file: in/work/.camel/b.txt }]
      differs: file-stranded
    - name: noop reads once
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&noop=true", steps: [*name] } }]
      script: [wait: { logs: 1 }, wait: { millis: 150 }]
    - name: noop without idempotent
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&noop=true&idempotent=false&repeatCount=3", steps: [*name] } }]
      script: [wait: { logs: 3 }, wait: { millis: 150 }]
    - name: idempotent skips a name that returns
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&idempotent=true", steps: [*name] } }]
      script: [wait: { gone: in/a.txt }, write: { in/a.txt: two }, wait: { millis: 150 }]
    - name: idempotentKey
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&noop=true&idempotentKey=${file:name}-${file:size}", steps: [*name] } }]
      script: [wait: { logs: 1 }, write: { in/a.txt: longer }, wait: { logs: 2 }, wait: { millis: 150 }]
    - name: a name returns
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10", steps: [*name] } }]
      script: [wait: { gone: in/a.txt }, wait: { millis: 150 }, write: { in/a.txt: two }, wait: { gone: in/a.txt }]
    - name: a file is replaced in flight
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10", steps: [*name, delay: { constant: 2000, asyncDelayed: false }] } }]
      script: [wait: { logs: 1 }, write: { in/a.txt: newer }, wait: { gone: in/a.txt }]
      differs: file-changed-in-flight
    - name: the route writes over its own file
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10", steps: [*name, setBody: { constant: longer }, to: "file:<dir>/in"] } }]
      script: [wait: { gone: in/a.txt }]

- name: a failure
  files: { in/a.txt: one }
  cases:
    - name: is tried on each poll
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&repeatCount=3", steps: [*name, &fail { throwException: { exceptionType: java.io.IOException, message: "no" } }] } }]
      script: [wait: { logs: 3 }, wait: { millis: 150 }]
    - name: is tried again with noop
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&noop=true&repeatCount=2", steps: [*name, *fail] } }]
      script: [wait: { logs: 2 }, wait: { millis: 150 }]
    - name: moveFailed
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&moveFailed=.error/${file:name}", steps: [removeHeaders: { pattern: "*" }, *fail] } }]
      script: [wait: { gone: in/a.txt }]
    - name: moveFailed with delete
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&delete=true&moveFailed=.error", steps: [*name, *fail] } }]
      script: [wait: { gone: in/a.txt }]
    - name: that is handled is a success
      routes:
        - onException: { exception: [java.io.IOException], handled: { constant: true }, steps: [log: handled] }
        - from: { uri: "file:<dir>/in?initialDelay=0&delay=10&moveFailed=.error", steps: [*fail] }
      script: [wait: { gone: in/a.txt }]
    - name: behind a queue
      routes:
        - from: { uri: "file:<dir>/in?initialDelay=0&delay=10&moveFailed=.error", steps: [to: "seda:next"] }
        - from: { uri: "seda:next", steps: [delay: { constant: 100 }, *name, *fail] }
      script: [wait: { gone: in/a.txt }]

- name: filters
  files:
    { in/a.json: "1", in/B.JSON: "22", in/c.json.tmp: "3", in/.d.json: "4", in/e.xml: "555",
      in/sub/f.json: "6", in/sub/deep/g.json: "7", in/.hidden/h.json: "8" }
  unordered: [logs]
  cases:
    - name: none
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&noop=true", steps: [*name] } }]
      script: [wait: { logs: 4 }, wait: { millis: 150 }]
    - name: include
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&noop=true&include=.*[.]json", steps: [*name] } }]
      script: [wait: { logs: 2 }, wait: { millis: 150 }]
    - name: exclude
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&noop=true&exclude=.*json", steps: [*name] } }]
      script: [wait: { logs: 2 }, wait: { millis: 150 }]
    - name: includeExt
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&noop=true&includeExt=json,XML", steps: [*name] } }]
      script: [wait: { logs: 3 }, wait: { millis: 150 }]
    - name: excludeExt
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&noop=true&excludeExt=tmp", steps: [*name] } }]
      script: [wait: { logs: 3 }, wait: { millis: 150 }]
    - name: fileName
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&noop=true&fileName=e.xml", steps: [*name] } }]
      script: [wait: { logs: 1 }, wait: { millis: 150 }]
    - name: filterFile
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&noop=true&filterFile=${file:size} > 1", steps: [*name] } }]
      script: [wait: { logs: 2 }, wait: { millis: 150 }]
    - name: recursive
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&noop=true&recursive=true&include=[afg].json", steps: [*name] } }]
      script: [wait: { logs: 3 }, wait: { millis: 150 }]
    - name: depths
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&noop=true&recursive=true&minDepth=2&maxDepth=2", steps: [*name] } }]
      script: [wait: { logs: 1 }, wait: { millis: 150 }]
    - name: antInclude
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&noop=true&recursive=true&antInclude=**/*.json&antExclude=sub/deep/**", steps: [*name] } }]
      script: [wait: { logs: 2 }, wait: { millis: 150 }]
    - name: flatten
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&noop=true&recursive=true&flatten=true&fileName=g.json", steps: [*name] } }]
      script: [wait: { logs: 1 }, wait: { millis: 150 }]
    - name: a glob is no regular expression
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&include=*.json", steps: [*name] } }]

- name: order
  files: { in/a.txt: "333", in/B.txt: "1", in/c.txt: "4444444444", in/d.txt: "1" }
  script: [wait: { logs: 4 }]
  cases:
    - name: "file:name"
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&noop=true&sortBy=file:name", steps: [*name] } }]
    - name: "reverse:file:name"
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&noop=true&sortBy=reverse:file:name", steps: [*name] } }]
    - name: "ignoreCase:file:name"
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&noop=true&sortBy=ignoreCase:file:name", steps: [*name] } }]
    - name: "file:length;reverse:file:name"
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&noop=true&sortBy=file:length;reverse:file:name", steps: [*name] } }]
    - name: "reverse:file:length;file:name"
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&noop=true&sortBy=reverse:file:length;file:name", steps: [*name] } }]
    - name: maxMessagesPerPoll
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&sortBy=file:name&maxMessagesPerPoll=3&eagerMaxMessagesPerPoll=false&noop=true", steps: [log: "${file:name} of ${exchangeProperty.CamelBatchSize}"] } }]

- name: done files
  unordered: [logs]
  cases:
    - name: one each
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&doneFileName=${file:name.noext}.ok", steps: [*name] } }]
      script: [wait: { gone: in/a.txt }, wait: { millis: 150 }]
      files: { in/a.txt: one, in/a.ok: "", in/b.txt: two }
    - name: one for all
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&doneFileName=ready", steps: [*name] } }]
      script: [wait: { millis: 150 }, write: { in/ready: "" }, wait: { gone: in/a.txt }, wait: { gone: in/b.txt }, wait: { gone: in/ready }]
      files: { in/a.txt: one, in/b.txt: two }

- name: read locks
  files: { in/a.txt: one }
  cases:
    - name: an orphaned marker is deleted
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&readLock=markerFile", steps: [*name] } }]
      script: [wait: { gone: in/a.txt }, wait: { millis: 150 }]
      files: { in/a.txt: one, in/a.txt.camelLock: "" }
    - name: another's marker is respected
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&readLock=markerFile&readLockDeleteOrphanLockFiles=false", steps: [*name] } }]
      script: [wait: { gone: in/b.txt }, wait: { millis: 150 }]
      files: { in/a.txt: one, in/a.txt.camelLock: "", in/b.txt: two }
    - name: a failure leaves no marker
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&readLock=markerFile&repeatCount=1", steps: [*name, *fail] } }]
      script: [wait: { logs: 1 }, wait: { millis: 150 }]
    - name: changed skips an empty file
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&readLock=changed&readLockCheckInterval=20&readLockTimeout=2000&repeatCount=1", steps: [*name] } }]
      script: [wait: { gone: in/a.txt }, wait: { millis: 2500 }]
      files: { in/a.txt: one, in/empty.txt: "" }
    - name: changed waits for an age
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&readLock=changed&readLockCheckInterval=20&readLockTimeout=100&readLockMinAge=60000&repeatCount=1", steps: [*name] } }]
      script: [wait: { millis: 150 }, wait: { millis: 150 }]
    - name: a timeout under the interval
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&readLock=changed&readLockTimeout=500", steps: [*name] } }]
    - name: another kind
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10&readLock=rename", steps: [*name] } }]
      script: [wait: { gone: in/a.txt }]

- name: noop over a thousand files
  routes:
    - from:
        uri: direct:fill
        steps:
          - split: { simple: "${range(1,1100)}", steps: [convertBodyTo: { type: String }, to: "file:<dir>/in?fileName=${body}"] }
          - setBody: { constant: "" }
          - to: file:<dir>/in?fileName=ready
    - from:
        uri: file:<dir>/in?initialDelay=0&delay=200&noop=true&doneFileName=ready
        steps:
          - setVariable: { name: "global:read", simple: "${sum(${variable.global:read},1)}" }
          - filter: { simple: "${variable.global:read} == 1099", steps: [log: each was read] }
  steps:
    - filter: { simple: "${variable.global:read} > 1099", steps: [log: some were read again] }
  properties: { camel.variable.read: 0 }
  script: [send: { to: "direct:fill" }, wait: { logs: 1 }, wait: { millis: 2000 }, send: {}]
  ignore: [files]
  differs: file-noop-limit

- name: the initial offset
  files: { in/a.txt: one }
  routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&delay=10", steps: [log: "${iif(${header.CamelFileInitialOffset} == null,absent,set)}"] } }]
  script: [wait: { gone: in/a.txt }]
  unsupported: true
