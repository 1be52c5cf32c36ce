# Writes an order as the transaction set of an X12 850, and uploads it to a partner's SFTP server.
# The partner never sees half a file, and an order is never overwritten.
#
#   ssh-keyscan partner.example > known_hosts    # then check the key with the partner
#   SFTP_PASSWORD=… arriero run . --prop=partner=me@partner.example
#   curl localhost:8080/purchases --json '{"id": 7, "date": "20260101", "lines": [{"sku": "TEA", "quantity": 2}]}'

- route:
    id: purchases
    from:
      uri: platform-http:/purchases?httpMethodRestrict=POST
      steps:
        - removeHeaders: {pattern: "*"}
        - to:
            uri: jsonata:file:850.jsonata
            parameters: {inputType: JsonString, outputType: JsonString}
        - unmarshal: {json: {}}
        - setHeader: {name: CamelFileName, simple: "850-${body[id]}.edi"}
        - to: mustache:file:850.mustache
        - to:
            uri: sftp://{{partner:me@localhost}}/inbox
            parameters:
              password: "{{env:SFTP_PASSWORD:}}"
              knownHostsFile: known_hosts
              strictHostKeyChecking: "yes"
              tempFileName: ${file:onlyname.noext}.tmp
              fileExist: Ignore # a caller that got no reply sends the order again
