# Character sets: the `charset` options, CamelCharsetName, and bytes that are not text.
- name: convertBodyTo
  cases:
    - { name: from Latin-1, message: { body: { Latin1: "Jos\xe9 \x80" } }, steps: [convertBodyTo: { type: String, charset: ISO-8859-1 }] }
    - { name: from windows-1252 by an alias, message: { body: { Latin1: "Jos\xe9 \x80" } }, steps: [convertBodyTo: { type: String, charset: Cp1252 }] }
    - { name: from the code page of DOS, message: { body: { Latin1: "a\xa4o \xb5" } }, steps: [convertBodyTo: { type: String, charset: cp850 }] }
    - { name: from UTF-16 with no mark, message: { body: { Latin1: "\0a\0\xf1" } }, steps: [convertBodyTo: { type: String, charset: UTF-16 }] }
    - { name: from UTF-16 with a mark, message: { body: { Latin1: "\xff\xfea\0\xf1\0" } }, steps: [convertBodyTo: { type: String, charset: UTF-16 }] }
    - { name: to a number, message: { body: { Latin1: "4\02\0" } }, steps: [convertBodyTo: { type: Integer, charset: UTF-16LE }] }
    - { name: to UTF-16, message: { body: añ😀 }, steps: [convertBodyTo: { type: "byte[]", charset: UTF-16 }] }
    - { name: to Shift_JIS, announces: asian-charsets, message: { body: 注文 }, steps: [convertBodyTo: { type: "byte[]", charset: sjis }] }
    - { name: a header, message: { headers: { who: { Latin1: José } } }, steps: [convertHeaderTo: { name: who, type: String, charset: latin1 }] }
    - { name: a variable, message: { variables: { who: { Latin1: José } } }, steps: [convertVariableTo: { name: who, type: String, charset: latin1 }] }
    - { name: not UTF-8, differs: strict-text, message: { body: { Latin1: José } }, steps: [convertBodyTo: { type: String }] }
    - { name: not ASCII, differs: strict-text, message: { body: { Latin1: José } }, steps: [convertBodyTo: { type: String, charset: US-ASCII }] }
    - { name: a gap of windows-1252, differs: strict-text, message: { body: { Latin1: "a\x81" } }, steps: [convertBodyTo: { type: String, charset: windows-1252 }] }
    - { name: a character that Latin-1 lacks, differs: strict-text, message: { body: 5 € }, steps: [convertBodyTo: { type: "byte[]", charset: ISO-8859-1 }] }
    - { name: an unknown name, steps: [convertBodyTo: { type: String, charset: latin-uno }], script: [] }
    - { name: EBCDIC, unsupported: true, steps: [convertBodyTo: { type: String, charset: IBM037 }], script: [] }

- name: CamelCharsetName
  message: { body: { Latin1: "José,Íñigo" }, properties: { CamelCharsetName: ISO-8859-1 } }
  cases:
    - { name: in Simple, steps: [log: "${body}", setHeader: { name: loud, simple: "${uppercase()}" }, setBody: { simple: "<${body}>" }] }
    - { name: in a condition, differs: strict-text, steps: [filter: { simple: "${body} startsWith 'José'", steps: [log: found] }, setBody: { constant: done }] }
    - { name: as a resultType, steps: [setBody: { simple: { expression: "${body}", resultType: String } }] }
    - { name: in tokenize, steps: [split: { tokenize: ",", steps: [log: "${body}"] }, setBody: { constant: done }] }
    - { name: in CSV, steps: [unmarshal: { csv: {} }, log: "${body}", marshal: { csv: {} }] }
    - { name: in Base64, steps: [convertBodyTo: { type: String }, marshal: { base64: {} }, convertBodyTo: { type: String }] }
    - { name: as a header, message: { body: { Latin1: "\x80" }, headers: { CamelCharsetName: windows-1252 }, properties: { CamelCharsetName: UTF-8 } }, steps: [convertBodyTo: { type: String }] }
    - { name: after JSON is written, differs: charset-follows-body, steps: [convertBodyTo: { type: String }, marshal: { json: {} }, convertBodyTo: { type: String }] }

- name: bytes that are not text
  differs: strict-text
  message: { body: { Latin1: "José,Íñigo" } }
  cases:
    - { name: in a template, steps: [setBody: { simple: "<${body}>" }] }
    - { name: in a function, steps: [setBody: { simple: "${uppercase()}" }] }
    - { name: in a condition, steps: [filter: { simple: "${body} contains 'José'", steps: [log: found] }] }
    - { name: in tokenize, steps: [split: { tokenize: ",", steps: [log: "${body}"] }] }
    - { name: in the log, steps: [log: "got ${body}", filter: { simple: "${body} != null && ${body} != ''", steps: [log: passed on] }] }

- name: files
  cases:
    - name: read as windows-1252
      files: { in/a.csv: { Latin1: "Jos\xe9\n5 \x80\n" } }
      routes: [from: { uri: "file:<dir>/in?charset=windows-1252&noop=true&initialDelay=0", steps: [split: { tokenize: "\n", steps: [log: "${body}"] }] }]
      script: [wait: { logs: 2 }]
    - name: read as UTF-16 and written as Latin-1
      files: { in/a.txt: { Latin1: "\xff\xfea\0\xf1\0o\0" } }
      routes: [from: { uri: "file:<dir>/in?charset=UTF-16&noop=true&initialDelay=0", steps: [to: "file:<dir>/out?charset=ISO-8859-1", log: done] }]
      script: [wait: { log: done }]
    - name: read as Latin-1 and written as UTF-8
      files: { in/a.txt: { Latin1: año } }
      routes: [from: { uri: "file:<dir>/in?charset=ISO-8859-1&noop=true&initialDelay=0", steps: [to: "file:<dir>/out?charset=UTF-8", log: done] }]
      script: [wait: { log: done }]
    - name: read as Latin-1 and copied
      files: { in/a.txt: { Latin1: año } }
      routes: [from: { uri: "file:<dir>/in?charset=ISO-8859-1&noop=true&initialDelay=0", steps: [to: "file:<dir>/out", log: done] }]
      script: [wait: { log: done }]
    - name: read as Latin-1 and written as text
      files: { in/a.txt: { Latin1: año } }
      routes: [from: { uri: "file:<dir>/in?charset=ISO-8859-1&noop=true&initialDelay=0", steps: [setBody: { simple: "¡${body}!" }, to: "file:<dir>/out", log: done] }]
      script: [wait: { log: done }]
    - name: read as Latin-1 and converted to other bytes
      files: { in/a.txt: { Latin1: año } }
      routes: [from: { uri: "file:<dir>/in?charset=ISO-8859-1&noop=true&initialDelay=0", steps: [convertBodyTo: { type: "byte[]", charset: UTF-16BE }, to: "file:<dir>/out", log: done] }]
      script: [wait: { log: done }]
    - { name: written as UTF-8 whatever CamelCharsetName says, message: { body: año, properties: { CamelCharsetName: ISO-8859-1 } }, steps: [to: "file:<dir>/out?fileName=a.txt"] }
    - { name: written as UTF-16, message: { body: año }, steps: [to: "file:<dir>/out?fileName=a.txt&charset=UTF-16"] }
    - name: appended as UTF-16LE
      message: { body: ñ }
      steps: [loop: { constant: 2, steps: [to: "file:<dir>/out?fileName=a.txt&charset=UTF-16LE&fileExist=Append&appendChars=;"] }]
    - { name: a character that ASCII lacks, differs: strict-text, message: { body: año }, steps: [to: "file:<dir>/out?fileName=a.txt&charset=US-ASCII"] }

- name: stream
  cases:
    - name: read as UTF-16
      files: { in.txt: { Latin1: "\xff\xfea\0\r\0\n\0\xf1\0" } }
      routes: [from: { uri: "stream:file?fileName=<dir>/in.txt&encoding=UTF-16", steps: [log: "${body}"] }]
      script: [wait: { logs: 2 }]
    - name: a line that is not UTF-8
      differs: strict-text
      files: { in.txt: { Latin1: "a\nJos\xe9\nb\n" } }
      routes: [from: { uri: "stream:file?fileName=<dir>/in.txt", steps: [doTry: { steps: [setBody: { simple: "<${body}>" }, log: "${body}"], doCatch: [{ exception: [java.io.IOException], steps: [log: failed] }] }] }]
      script: [wait: { logs: 3 }]
    - { name: written as UTF-16, differs: appended-utf-16, message: { body: ñ }, steps: [loop: { constant: 2, steps: [to: "stream:file?fileName=<dir>/a.txt&encoding=UTF-16"] }] }

- name: a template in Latin-1
  files: { t: { Latin1: "Señor {{body}}" } }
  message: { body: Muñoz }
  steps: [to: "mustache:file:<dir>/t?encoding=ISO-8859-1"]

- name: XML
  steps: [setBody: { xpath: { expression: /a, resultType: String } }]
  cases:
    - { name: in UTF-16, message: { body: { Latin1: "\xff\xfe<\0a\0>\0\xf1\0<\0/\0a\0>\0" } } }
    - { name: declared as Latin-1, message: { body: { Latin1: "<?xml version='1.0' encoding='ISO-8859-1'?><a>\x80</a>" } } }

- name: HTTP
  cases:
    - name: a binary reply with a charset
      peer: [{ body: { Latin1: "%PDF\x80\xe9\xff" }, headers: { Content-Type: "application/pdf;charset=ISO-8859-1" } }]
      steps: [to: "http://<peer>/a", to: "file:<dir>/out?fileName=a.pdf", setBody: { constant: done }]
    - name: a binary request with a charset
      routes: [from: { uri: "platform-http:/in", steps: [to: "file:<dir>/out?fileName=a.pdf", setBody: { constant: done }] }]
      script: [request: { path: /in, body: { Latin1: "%PDF\x80\xe9\xff" }, headers: { Content-Type: "application/pdf;charset=ISO-8859-1" } }]
    - name: a reply in raw deflate
      peer: [{ body: { Latin1: "\xcb\xc8\xcf\x49\x04\x00" }, headers: { Content-Encoding: deflate } }]
      steps: [to: "http://<peer>/a", convertBodyTo: { type: String }]
    - name: the Accept-Encoding of a browser
      differs: http-accept-encoding
      keep: [accept-encoding]
      peer: [{ body: done }]
      message: { headers: { Accept-Encoding: "gzip, deflate, br, zstd" } }
      steps: [to: "http://<peer>/a"]
    - name: a reply in a coding that was not asked for
      differs: http-accept-encoding
      peer: [{ body: { Latin1: "\x8b\x01\x80hola\x03" }, headers: { Content-Encoding: br } }]
      steps: [to: "http://<peer>/a"]
    - name: a query that is not UTF-8
      differs: strict-text
      routes: [from: { uri: "platform-http:/in/{who}", steps: [log: "${header.who} ${header.also}", setBody: { constant: done }] }]
      script: [request: { path: "/in/a?also=Jos%E9" }, request: { path: "/in/Jos%E9" }]

- name: CSV with another delimiter
  differs: csv-delimiter
  steps: [unmarshal: { csv: { useMaps: true } }]
  cases:
    - { name: semicolons, message: { body: "id;name;qty\r\n1;tea;2\r\n" } }
    - { name: tabs, message: { body: "id\tname\r\n1\ttea\r\n" } }

- name: line breaks in regular expressions
  message: { body: "a\r\nb\rc\nd\r\n" }
  expressions:
    - ${body.replaceAll('(?m)$','E')}
    - ${body.replaceAll('(?m)^','S')}
    - ${body.replaceAll('$','E')}
    - ${body.replaceAll('\Z','E')}
    - ${body.replaceAll('(?m)^.$','x')}

- name: cron
  script: []
  cases:
    - { routes: [from: { uri: "cron:t?schedule=0+0/90+*+*+*+?", steps: [log: tick] }] }
    - { routes: [from: { uri: "cron:t?schedule=*/60+*+*+*+*+?", steps: [log: tick] }] }
    - { routes: [from: { uri: "cron:t?schedule=0+0+0/24+*+*+?", steps: [log: tick] }] }
    - { routes: [from: { uri: "cron:t?schedule=0+0+0+1/32+*+?", steps: [log: tick] }] }
    - { routes: [from: { uri: "cron:t?schedule=0+0+0+1+1/13+?", steps: [log: tick] }] }
    - { routes: [from: { uri: "cron:t?schedule=0+0+0+?+*+1/8", steps: [log: tick] }] }
    - { routes: [from: { uri: "cron:t?schedule=0+0+0+?+*+6L,2", steps: [log: tick] }] }
    - { routes: [from: { uri: "cron:t?schedule=0+0+0+1+*/12+?", steps: [log: tick] }] }
    - { routes: [from: { uri: "cron:t?schedule=0+0+0+?+*+MON/2", steps: [log: tick] }], unsupported: true }
