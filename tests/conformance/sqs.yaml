# Messages in an SQS queue.

- name: producing
  sqs: true
  message: { body: año }
  cases:
    - name: a message
      steps: [to: "aws2-sqs:<queue>?<sqs>"]
    - name: to a new queue
      steps: [to: "aws2-sqs:<queue>-new?<sqs>&autoCreateQueue=true"]
    - name: to a new FIFO queue
      steps: [to: "aws2-sqs:<queue>.fifo?<sqs>&autoCreateQueue=true&messageGroupIdStrategy=useConstant"]
      ignore: [CamelAwsSqsSequenceNumber]
    - name: with too many headers
      steps: [to: "aws2-sqs:<queue>?<sqs>&messageHeaderExceededLimit=FAIL"]
      message: { body: x, headers: { a: 1, b: 1, c: 1, d: 1, e: 1, f: 1, g: 1, h: 1, i: 1, j: 1, k: 1 } }
    - name: a deletion with no receipt
      steps: [to: "aws2-sqs:<queue>?<sqs>&operation=deleteMessage"]

- name: consuming
  sqs: true
  steps: [to: "aws2-sqs:<queue>?<sqs>"]
  ignore: [replies]
  script:
    - send: { body: año, headers: { text: a, int: 7, long: { Long: 8 }, flag: true, empty: "", CamelOwn: x } }
    - wait: { log: read }
    - wait: { millis: 1000 }
  cases:
    - name: deletes what it has read
      routes:
        - from:
            uri: aws2-sqs:<queue>?<sqs>&initialDelay=0&delay=50
            steps: [log: "read ${body} ${header.text} ${header.CamelAwsSqsMD5OfBody} ${header.CamelAwsSqsMessageId} ${exchangeProperty.CamelBatchSize}"]
    - name: with attributes
      routes:
        - from:
            uri: aws2-sqs:<queue>?<sqs>&messageAttributeNames=All&attributeNames=ApproximateReceiveCount&maxMessagesPerPoll=25&greedy=true&initialDelay=0&delay=50
            steps: [log: "read ${header.text} ${header.int} ${header.long} ${header.flag} ${header.empty} ${header.CamelOwn} ${header.ApproximateReceiveCount} ${header.CamelAwsSqsMessageAttributes[int]}"]
    - name: leaves it if told to
      routes:
        - from:
            uri: aws2-sqs:<queue>?<sqs>&deleteAfterRead=false&initialDelay=0&delay=50
            steps: [log: read]
    - name: and deleting it by a step
      routes:
        - from:
            uri: aws2-sqs:<queue>?<sqs>&deleteAfterRead=false&initialDelay=0&delay=50
            steps: [to: "aws2-sqs:<queue>?<sqs>&operation=deleteMessage", log: "read ${body}"]
    - name: again after a failure
      routes:
        - from:
            uri: aws2-sqs:<queue>?<sqs>&visibilityTimeout=2&attributeNames=All&initialDelay=0&delay=50
            steps: [validate: { simple: "${header.ApproximateReceiveCount} == 2" }, log: read]
    - name: whose route removes the receipt
      differs: aws-input-header
      routes:
        - from:
            uri: aws2-sqs:<queue>?<sqs>&initialDelay=0&delay=50
            steps: [removeHeaders: { pattern: "*" }, log: read]
    - name: what was sent with a credential
      differs: sqs-headers
      routes:
        - from:
            uri: aws2-sqs:<queue>?<sqs>&messageAttributeNames=All&initialDelay=0&delay=50
            steps: [log: "read ${header.Authorization}"]
      script: [send: { body: x, headers: { Authorization: Bearer abc } }, wait: { log: read }, wait: { millis: 1000 }]

- name: a route that outlasts the visibility timeout
  sqs: true
  steps: [to: "aws2-sqs:<queue>?<sqs>"]
  ignore: [replies, queued]
  script: [send: { body: x }, wait: { log: done }]
  cases:
    - name: by default
      differs: sqs-visibility
      routes:
        - from:
            uri: aws2-sqs:<queue>?<sqs>&visibilityTimeout=3&concurrentConsumers=2&attributeNames=All&initialDelay=0&delay=50
            steps: &slow
              - log: "read ${header.ApproximateReceiveCount}"
              - filter:
                  simple: "${header.ApproximateReceiveCount} == 1"
                  steps: [delay: { constant: 6000, asyncDelayed: false }, log: done]
    - name: when it is extended
      routes:
        - from:
            uri: aws2-sqs:<queue>?<sqs>&visibilityTimeout=4&extendMessageVisibility=true&concurrentConsumers=2&attributeNames=All&initialDelay=0&delay=50
            steps: *slow

- name: loading
  sqs: true
  script: []
  cases:
    - name: a FIFO queue with no groups
      steps: [to: "aws2-sqs:<queue>.fifo?<sqs>"]
    - name: an extension with no timeout
      routes: [from: { uri: "aws2-sqs:<queue>?<sqs>&extendMessageVisibility=true", steps: [log: x] }]
    - name: an operation that only Camel has
      unsupported: true
      steps: [to: "aws2-sqs:<queue>?<sqs>&operation=listQueues"]
