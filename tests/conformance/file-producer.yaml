# Writing local files.

- name: names
  keep: [messages]
  message: { body: año, headers: { CamelFileName: in.txt, order: 7 } }
  cases:
    - { name: from the header, steps: [{ to: "file:<dir>/out" }] }
    - { name: the option wins, steps: [{ to: "file:<dir>/out?fileName=order-${header.order}.edi" }] }
    - { name: from the old name, steps: [{ to: "file:<dir>/out?fileName=a/b/${file:name.noext}.bak" }] }
    - { name: a folder with a last slash, steps: [{ to: "file:<dir>/out/" }] }
    - { name: a folder with escapes, steps: [{ to: "file:<dir>/a%20b" }] }
    - { name: a folder with Simple, steps: [{ to: "file:<dir>/${header.order}" }] }
    - name: overruled once
      message: { body: x, headers: { CamelFileName: in.txt, CamelOverruleFileName: other.txt } }
      steps: [{ to: "file:<dir>/first" }, { to: "file:<dir>/second" }]
    - name: overruled under an option
      message: { body: x, headers: { CamelOverruleFileName: other.txt } }
      steps: [{ to: "file:<dir>/out?fileName=copy-${file:name}" }]
    - { name: generated, message: { body: x }, steps: [{ to: "file:<dir>/out" }], ignore: [files] }
    - name: generated for a null name
      steps: [{ to: "file:<dir>/out?fileName=${header.missing}" }]
      ignore: [files]
    - name: flattened
      message: { body: x, headers: { CamelFileName: a/b/c.txt } }
      steps: [{ to: "file:<dir>/out?flatten=true" }]
    - name: backslashes are folders
      message: { body: x, headers: { CamelFileName: 'a\b.txt' } }
      steps: [{ to: "file:<dir>/out" }]
    - name: Simple in a header stays text
      message: { body: x, headers: { CamelFileName: "${body}.txt" } }
      steps: [{ to: "file:<dir>/out" }, { to: "file:<dir>/again?fileName=${header.CamelFileName}" }]

- name: bodies
  steps: [{ to: "file:<dir>/out?fileName=a.txt" }]
  cases:
    - { name: line ends are kept, message: { body: "a\r\nb\n" } }
    - { name: bytes, message: { body: { Latin1: año } } }
    - { name: a number, message: { body: 12 } }
    - { name: a map, message: { body: { Map: { a: 1 } } } }
    - { name: none, message: { body: null }, keep: [messages] }
    - name: none allowed
      files: { out/a.txt: old }
      steps: [{ to: "file:<dir>/out?fileName=a.txt&allowNullBody=true" }]
      message: { body: null }
    - { name: UTF-8, steps: [{ to: "file:<dir>/out?fileName=a.txt&charset=utf-8" }], message: { body: año } }
    - name: another charset
      steps: [{ to: "file:<dir>/out?fileName=a.txt&charset=ISO-8859-1" }]
      message: { body: año }

- name: an existing file
  files: { out/a.txt: older }
  keep: [messages]
  message: { body: new, headers: { CamelFileName: a.txt } }
  cases:
    - { name: is replaced, steps: [{ to: "file:<dir>/out" }] }
    - { name: Append, steps: [{ to: "file:<dir>/out?fileExist=Append" }] }
    - { name: appendChars, steps: [{ to: 'file:<dir>/out?fileExist=Append&appendChars=;\n' }] }
    - { name: appendChars alone, steps: [{ to: "file:<dir>/out?appendChars=;" }] }
    - { name: Fail, steps: [{ to: "file:<dir>/out?fileExist=Fail" }] }
    - { name: Fail elsewhere, steps: [{ to: "file:<dir>/other?fileExist=Fail" }] }
    - { name: Ignore, steps: [{ to: "file:<dir>/out?fileExist=Ignore&doneFileName=done" }] }
    - { name: Move, steps: [{ to: "file:<dir>/out?fileExist=Move&moveExisting=old" }] }
    - { name: is replaced by a draft, steps: [{ to: "file:<dir>/out?tempPrefix=." }] }
    - { name: Fail with a draft, steps: [{ to: "file:<dir>/out?fileExist=Fail&tempPrefix=." }] }
    - { name: Ignore with a draft, steps: [{ to: "file:<dir>/out?fileExist=Ignore&tempPrefix=.&doneFileName=done" }] }
    - { name: Append with a draft, steps: [{ to: "file:<dir>/out?fileExist=Append&tempPrefix=." }] }
    - name: outlives a failed draft
      steps: [{ to: "file:<dir>/out?tempPrefix=." }]
      message: { body: null, headers: { CamelFileName: a.txt } }
      ignore: [messages]
      keep: []
      differs: file-replacement

- name: drafts
  message: { body: x }
  cases:
    - name: a stale one is named after the target
      files: { out/850-7.tmp: a stale draft }
      steps: [{ to: "file:<dir>/out?fileName=850-7.edi&tempFileName=${file:onlyname.noext}.tmp" }]
    - name: or after the header
      files: { out/850-7.tmp: kept, out/order.tmp: a stale draft }
      message: { body: x, headers: { CamelFileName: order.json } }
      steps: [{ to: "file:<dir>/out?fileName=850-7.edi&tempFileName=${file:onlyname.noext}.tmp" }]
    - name: in a folder that the author chose
      files: { drafts/a.txt: a stale draft }
      steps: [{ to: "file:<dir>/out?fileName=a.txt&tempFileName=../drafts/${file:name}" }]

- name: done files
  message: { body: x, headers: { CamelFileName: sub/a.tar.gz } }
  cases:
    - steps: [{ to: "file:<dir>/out?doneFileName=ready" }]
    - steps: [{ to: "file:<dir>/out?doneFileName=${file:name}.done" }]
    - steps: [{ to: "file:<dir>/out?doneFileName=done-${file:name.noext}" }]

- name: a missing folder is not created
  steps: [{ to: "file:<dir>/out?fileName=a.txt&autoCreate=false" }]
  message: { body: x }

- name: leaving the folder
  files: { private/a.txt: private }
  message: { body: x, headers: { to: ../private/a.txt, up: ../private } }
  cases:
    - { name: by name, steps: [{ to: "file:<dir>/out?fileName=${header.to}" }] }
    - name: by backslashes
      message: { body: x, headers: { CamelFileName: '..\private\a.txt' } }
      steps: [{ to: "file:<dir>/out" }]
    - name: not by a first slash
      message: { body: x, headers: { CamelFileName: /b.txt } }
      steps: [{ to: "file:<dir>/out" }]
    - { name: when allowed, steps: [{ to: "file:<dir>/private?fileName=../b.txt&jailStartingDirectory=false" }] }
    - name: by a draft
      steps: [{ to: "file:<dir>/out?fileName=b.txt&tempFileName=${header.to}" }]
      differs: file-escape
    - name: by a draft in toD
      steps: [{ toD: "file:<dir>/out?fileName=b.txt&tempFileName=${header.to}" }]
      differs: file-escape
    - name: by the folder in toD
      steps: [{ toD: "file:<dir>/private/${header.up}?fileName=a.txt" }]
      differs: file-escape

- name: toD
  message: { body: x, headers: { shop: north/7, name: "${body}.txt" } }
  cases:
    - { name: fills the folder, steps: [{ toD: "file:<dir>/out/${header.shop}?fileName=a.txt" }] }
    - { name: evaluates a name once, steps: [{ toD: "file:<dir>/out?fileName=${header.name}" }] }
    - name: leaves a draft's name to the endpoint
      files: { out/a.tmp: a stale draft }
      steps: [{ toD: "file:<dir>/out?fileName=a.txt&tempFileName=${file:onlyname.noext}.tmp" }]
