# Takes each batch dropped in inbox/ and writes one file for each order in outbox/.
# A batch ends in inbox/done/, or in inbox/failed/ if it cannot be read.
#
#   arriero run .
#   echo '{"orders": [{"id": 1, "sku": "TEA"}]}' > inbox/monday.json

# A write that fails is no fault of the batch.
- onException:
    exception: [org.apache.camel.component.file.GenericFileOperationFailedException]
    redeliveryPolicy: {maximumRedeliveries: 3}

- route:
    id: batches
    from:
      uri: file:inbox
      parameters:
        include: '.*\.json'
        readLock: changed # leaves a file alone while it is still being written
        move: done
        moveFailed: failed
      steps:
        - split:
            jsonpath: $.orders[*]
            steps:
              - setHeader: {name: CamelFileName, simple: "order-${body[id]}.json"}
              - marshal: {json: {}}
              - to: file:outbox
