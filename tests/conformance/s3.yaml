# Objects on an S3 server.

- name: producing
  s3: true
  message: { body: año, headers: { CamelAwsS3Key: in/a b.txt } }
  cases:
    - name: an upload
      steps: [to: "aws2-s3:<bucket>?<s3>&keyName=other"]
    - name: under a key that Simple makes, in a new bucket
      steps:
        - to: aws2-s3:<bucket>-new?<s3>&autoCreateBucket=true&keyName=${body}.txt
        - to: aws2-s3:<bucket>-new?<s3>&operation=listObjects
        - setBody: { simple: "${body[0].key()} ${body[0].size()}" }
      message: { body: año }
    - name: with the options of the component
      properties: { camel.component.aws2-s3.keyName: default.txt }
      steps: [to: "aws2-s3:<bucket>?<s3>"]
      message: { body: x }
    - name: and getting it back
      steps:
        - to: aws2-s3:<bucket>?<s3>
        - removeHeaders: { pattern: "*", excludePattern: CamelAwsS3Key }
        - to: aws2-s3:<bucket>?<s3>&operation=getObject
        - convertBodyTo: { type: String }
      message: { body: año, headers: { CamelAwsS3Key: a, CamelAwsS3ContentType: text/csv, CamelAwsS3ContentControl: no-cache, CamelAwsS3Metadata: { Map: { order: "7" } } } }
      # The server keeps the `aws-chunked` with which Java uploads.
      ignore: [CamelAwsS3ContentEncoding]
    - name: a copy and a deletion
      steps:
        - to: aws2-s3:<bucket>?<s3>
        - setHeader: { name: CamelAwsS3BucketDestinationName, constant: <bucket> }
        - setHeader: { name: CamelAwsS3DestinationKey, constant: out/b.txt }
        - to: aws2-s3:<bucket>?<s3>&operation=copyObject
        - setHeader: { name: CamelAwsS3Operation, constant: deleteObject }
        - to: aws2-s3:<bucket>?<s3>
    - name: a conditional upload over an object
      steps: [to: "aws2-s3:<bucket>?<s3>", to: "aws2-s3:<bucket>?<s3>&conditionalWritesEnabled=true"]
    - name: getting what is not there
      steps: [to: "aws2-s3:<bucket>?<s3>&operation=getObject"]
    - name: with no key
      steps: [to: "aws2-s3:<bucket>?<s3>"]
      message: { body: x }
    - name: a null body
      steps: [to: "aws2-s3:<bucket>?<s3>&keyName=a"]
      message: { body: null }
    - name: with a length that is right
      steps: [to: "aws2-s3:<bucket>?<s3>&keyName=a"]
      message: { body: abc, headers: { CamelAwsS3ContentLength: { Long: 3 } } }
    - name: with a length from before the body grew
      differs: s3-length
      steps:
        - to: aws2-s3:<bucket>?<s3>&keyName=a
        - to: aws2-s3:<bucket>?<s3>&keyName=a&operation=getObject
        - convertBodyTo: { type: String }
      message: { body: abcdef, headers: { CamelAwsS3ContentLength: { Long: 3 } } }
      ignore: [headers]
    - name: with dots in a name
      steps: [to: "aws2-s3:<bucket>?<s3>&keyName=a/..b/.c"]
      message: { body: x }
    - name: with dots between slashes
      differs: s3-key
      steps: [to: "aws2-s3:<bucket>?<s3>&keyName=a/../b"]
      message: { body: x }
      ignore: [headers]
    - name: a listing of over a thousand
      differs: s3-listing
      steps:
        - loop:
            constant: 1001
            steps: [to: "aws2-s3:<bucket>?<s3>&keyName=${exchangeProperty.CamelLoopIndex}"]
        - to: aws2-s3:<bucket>?<s3>&operation=listObjects
        - setBody: { simple: "${body.size()}" }
      message: { body: x }
      ignore: [headers, keys]

- name: consuming
  s3: true
  steps: [to: "aws2-s3:<bucket>?<s3>"]
  ignore: [replies]
  script:
    - send: { body: año, headers: { CamelAwsS3Key: other.txt } }
    - send: { body: año, headers: { CamelAwsS3Key: in/a+b c.txt, CamelAwsS3ContentType: text/csv } }
    - wait: { log: read }
    - wait: { millis: 1000 }
  cases:
    - name: deletes what it has read
      routes:
        - from:
            uri: aws2-s3:<bucket>?<s3>&prefix=in/&initialDelay=0&delay=50
            steps:
              - log: "read ${body} ${header.CamelAwsS3Key} ${header.CamelAwsS3BucketName} ${header.CamelAwsS3ContentType} ${header.CamelAwsS3ContentLength} ${header.CamelAwsS3ETag} ${header.CamelMessageTimestamp} ${exchangeProperty.CamelBatchSize}"
    - name: moves it
      routes:
        - from:
            uri: aws2-s3:<bucket>?<s3>&prefix=in/&moveAfterRead=true&destinationBucket=<bucket>&destinationBucketSuffix=.done&removePrefixOnMove=true&includeBody=false&initialDelay=0&delay=50
            steps: [log: "read ${body}"]
    - name: leaves it if told to
      routes:
        - from:
            uri: aws2-s3:<bucket>?<s3>&prefix=in/&deleteAfterRead=false&ignoreBody=true&initialDelay=4000&delay=60000
            steps: [log: "read ${body}"]
    - name: leaves it if its route fails
      routes:
        - from:
            uri: aws2-s3:<bucket>?<s3>&prefix=in/&initialDelay=4000&delay=60000
            steps: [log: read, throwException: { exceptionType: java.lang.IllegalStateException, message: no }]
    - name: whose route changes the key
      differs: aws-input-header
      routes:
        - from:
            uri: aws2-s3:<bucket>?<s3>&prefix=in/&initialDelay=4000&delay=60000
            steps: [setHeader: { name: CamelAwsS3Key, constant: other.txt }, log: read]
    - name: what is replaced meanwhile
      differs: s3-replaced
      routes:
        - from:
            uri: aws2-s3:<bucket>?<s3>&prefix=in/&initialDelay=4000&delay=60000
            steps: [setBody: { constant: newer }, removeHeader: { name: CamelAwsS3ContentLength }, to: "aws2-s3:<bucket>?<s3>", log: read]

- name: loading
  s3: true
  script: []
  cases:
    - name: an unknown option
      steps: [to: "aws2-s3:<bucket>?<s3>&key=a"]
    - name: an operation that only Camel has
      unsupported: true
      steps: [to: "aws2-s3:<bucket>?<s3>&operation=getBucketPolicy"]
