# The rarer options of `file`.

- name: fileExist=Move
  files: { out/a.txt: old }
  message: { body: new }
  cases:
    - steps: [to: "file:<dir>/out?fileName=a.txt&fileExist=Move&moveExisting=old"]
    - steps: [to: "file:<dir>/out?fileName=a.txt&fileExist=Move&moveExisting=${file:onlyname.noext}-1.${file:ext}"]
    - steps: [to: "file:<dir>/out?fileName=a.txt&fileExist=Move&moveExisting=old/${file:name}"]
    - steps: [to: "file:<dir>/out?fileName=a.txt&fileExist=Move&moveExisting=${file:parent}/old/${file:onlyname}&tempPrefix=t"]
    - steps: [to: "file:<dir>/out?fileName=a.txt&fileExist=Move&moveExisting=${file:name}.bak"]
    - steps: [to: "file:<dir>/out?fileName=b.txt&fileExist=Move&moveExisting=old"]
    - steps: [to: "file:<dir>/out?fileName=a.txt&fileExist=Move"]
    - steps: [to: "file:<dir>/out?fileName=a.txt&moveExisting=old"]
    - name: over an earlier one
      files: { out/a.txt: old, out/old/a.txt: older }
      cases:
        - steps: [to: "file:<dir>/out?fileName=a.txt&fileExist=Move&moveExisting=old"]
        - steps: [to: "file:<dir>/out?fileName=a.txt&fileExist=Move&moveExisting=old&eagerDeleteTargetFile=false"]

- name: writing
  message: { body: new }
  cases:
    - steps: [to: "file:<dir>/out?fileName=a.txt&checksumFileAlgorithm=md5"]
    - steps: [to: "file:<dir>/out?fileName=a.txt&checksumFileAlgorithm=SHA-256&checksumWriteFile=false"]
    - { steps: [to: "file:<dir>/out?fileName=a.txt&checksumFileAlgorithm=SHA-1&fileExist=Append"], files: { out/a.txt: old } }
    - steps: [to: "file:<dir>/out?fileName=a.txt&chmod=640&chmodDirectory=750"]
    - steps: [to: "file:<dir>/out?fileName=a.txt&chmod=999"]
    - { steps: [to: "file:<dir>/out?fileName=a.txt&fileExist=TryRename&tempPrefix=t"], files: { out/a.txt: old } }
    - { steps: [to: "file:<dir>/out?fileName=a.txt&eagerDeleteTargetFile=false&tempPrefix=t"], files: { out/a.txt: old } }
    - name: keepLastModified
      steps:
        - setHeader: { name: CamelFileLastModified, constant: { expression: "86400000", resultType: Long } }
        - to: "file:<dir>/out?fileName=a.txt&keepLastModified=true"
        - removeHeaders: "*"
        - pollEnrich: { constant: "file:<dir>/out?noop=true", timeout: 2000 }
        - setBody: { simple: "${header.CamelFileLastModified}" }
        - removeHeaders: "*"

- name: reading
  files: { in/a.txt: "1", in/.b: "2", in/.hidden/c: "3", in/sub/D.TXT: "4" }
  unordered: [logs]
  script: [wait: { millis: 1500 }]
  cases:
    - routes: [from: { uri: "file:<dir>/in?initialDelay=0&readLock=rename", steps: [&say { log: "${file:name} ${body}" }] }]
    - routes: [from: { uri: "file:<dir>/in?initialDelay=0&readLock=fileLock&readLockLoggingLevel=WARN", steps: [*say] }]
    - routes: [from: { uri: "file:<dir>/in?initialDelay=0&includeHiddenFiles=true&delete=true", steps: [*say] }]
    - routes: [from: { uri: "file:<dir>/in?initialDelay=0&includeHiddenDirs=true&recursive=true&delete=true", steps: [*say] }]
    - routes: [from: { uri: "file:<dir>/in?initialDelay=0&recursive=true&antInclude=**/*.txt&antFilterCaseSensitive=false&noop=true", steps: [*say] }]
    - routes: [from: { uri: "file:<dir>/in?initialDelay=0&shuffle=true&preSort=true&startingDirectoryMustExist=true", steps: [*say] }]
    - routes: [from: { uri: "file:<dir>/in?initialDelay=0&exchangePattern=InOut", steps: [log: "${exchange.pattern}"] }]
    - routes: [from: { uri: "file:<dir>/in?initialDelay=0&recursive=true&noop=true&filterDirectory=${file:onlyname} != 'sub'", steps: [*say] }]
    - routes: [from: { uri: "file:<dir>/none?autoCreate=false&startingDirectoryMustExist=true", steps: [*say] }]

- name: a wire tap that outlasts its file
  files: { in/a: "1" }
  routes:
    - from: { uri: "direct:late", steps: [delay: { constant: 500 }, log: "[${body}]"] }
    - from: { uri: "file:<dir>/in?initialDelay=0", steps: [wireTap: { uri: "direct:late" }] }
  script: [wait: { gone: in/a }, wait: { millis: 1000 }]
  differs: tapped-input
