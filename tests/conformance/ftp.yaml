# Files on an FTP server. What the local disk shares with it is in the file topics.

- name: writing
  ftp: true
  files: { out/old.txt: older }
  message: { body: "año\nb\n", headers: { CamelFileName: old.txt } }
  cases:
    - name: into new folders
      steps: [to: "ftp://<user>@<ftp>/<ftp.dir>/a?password=<password>&fileName=b/c.txt"]
    - name: over a file
      steps: [to: "ftp://<user>:<password>@<ftp>/<ftp.dir>/out?binary=true&passiveMode=true&disconnect=true"]
    - name: with a draft
      steps: [to: "ftp://<ftp>/<ftp.dir>/out?username=<user>&password=<password>&tempPrefix=part-"]
    - name: Fail
      steps: [to: "ftp://<user>@<ftp>/<ftp.dir>/out?password=<password>&fileExist=Fail"]
      ignore: [CamelFtpReply*]
    - name: Ignore
      steps: [to: "ftp://<user>@<ftp>/<ftp.dir>/out?password=<password>&fileExist=Ignore"]
      ignore: [CamelFtpReply*]
    - name: Append
      steps: [to: "ftp://<user>@<ftp>/<ftp.dir>/out?password=<password>&fileExist=Append&doneFileName=${file:name}.done"]
    - name: out of the folder
      steps: [to: "ftp://<user>@<ftp>/<ftp.dir>/out?password=<password>&fileName=../a.txt"]
    - name: with a wrong password
      steps: [to: "ftp://<user>@<ftp>/<ftp.dir>/out?password=wrong&maximumReconnectAttempts=1"]
    - name: when nothing listens
      steps: [to: "ftp://<user>@<closed>/out?password=<password>&maximumReconnectAttempts=1"]

- name: line endings
  ftp: true
  message: { body: "a\r\nb\n", headers: { CamelFileName: a.txt } }
  cases:
    - name: by default
      differs: ftp-binary
      steps: [to: "ftp://<user>@<ftp>/<ftp.dir>?password=<password>"]
    - name: in binary
      steps: [to: "ftp://<user>@<ftp>/<ftp.dir>?password=<password>&binary=true"]
    - name: as text
      steps: [to: "ftp://<user>@<ftp>/<ftp.dir>?password=<password>&binary=false"]

- name: reading
  ftp: true
  files: { in/a.txt: "año\n", in/sub/b.txt: b }
  cases:
    - name: and deleting
      routes:
        - from:
            uri: ftp://<user>@<ftp>/<ftp.dir>/in?password=<password>&delete=true&initialDelay=0
            steps: [log: "${file:name} ${file:length} ${header.CamelFileHost} ${header.CamelFilePath} ${body}"]
      script: [wait: { gone: in/a.txt }]
    - name: every folder, as text, and moving
      routes:
        - from:
            uri: ftp://<user>@<ftp>/<ftp.dir>/in?password=<password>&recursive=true&move=.done&sortBy=file:name&binary=false&passiveMode=true&initialDelay=0
            steps: [log: "${file:name} ${body}"]
      script: [wait: { file: in/sub/.done/b.txt }]
    - name: a file whose route fails
      routes:
        - from:
            uri: ftp://<user>@<ftp>/<ftp.dir>/in?password=<password>&delete=true&moveFailed=failed&initialDelay=0
            steps: [throwException: { exceptionType: java.lang.IllegalStateException, message: no }]
      script: [wait: { file: in/failed/a.txt }]

- name: over TLS
  ftps: true
  message: { body: x, headers: { CamelFileName: a.txt } }
  cases:
    - name: to a server in the trust store
      steps: [to: "ftps://<ftp>/<ftp.dir>?passiveMode=true&ftpClient.trustStore.file=<ftp.trust>&ftpClient.trustStore.password=<password>"]
    - name: to a server that nobody vouches for
      steps: [to: "ftps://<ftp>/<ftp.dir>?passiveMode=true&maximumReconnectAttempts=1"]
      ignore: [exception, properties, CamelFtpReplyCode]
    - name: to a server whose certificate has another name
      differs: ftps-host-name
      steps: [to: "ftps://<ftp.by_name>/<ftp.dir>?passiveMode=true&ftpClient.trustStore.file=<ftp.trust>&ftpClient.trustStore.password=<password>"]
