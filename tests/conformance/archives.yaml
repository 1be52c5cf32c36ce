# Compressed bodies are written in Base64, and their bytes depend on the compressor.
- name: marshal base64
  message: { body: "Años y años de pedidos, cada uno con sus líneas, sus precios y sus dudas???>>" }
  cases:
    - { name: in lines, steps: [{ marshal: { base64: {} } }] }
    - { name: one line, steps: [{ marshal: { base64: { lineLength: 0 } } }] }
    - { name: short lines, steps: [{ marshal: { base64: { lineLength: 43, lineSeparator: "\n" } } }] }
    - { name: for a URL, steps: [{ marshal: { base64: { urlSafe: true, lineLength: -1 } } }] }
    - { name: empty, message: { body: "" }, steps: [{ marshal: { base64: {} } }] }
    - { name: a map, message: { body: { Map: { a: 1 } } }, steps: [{ marshal: { base64: {} } }] }

- name: unmarshal base64
  steps: [{ unmarshal: { base64: {} } }]
  cases:
    - { name: lines, message: { body: "YcOx\r\nbw==\r\n" } }
    - { name: for a URL, message: { body: Pz8_Pj4-YQ } }
    - { name: not Base64, message: { body: "data:text/plain;base64,YQ==" }, differs: damaged-data }

- name: gzip
  steps: [{ unmarshal: { base64: {} } }, { unmarshal: { gzipDeflater: {} } }]
  cases:
    - { name: a file, message: { body: H4sIAAAAAAACA0s8vDGfCwBZ4qTABQAAAA== } }
    - { name: two files joined, message: { body: H4sIAAAAAAACA0s8vDGfCwBZ4qTABQAAAB+LCAAAAAAAAgNLPLwxnwsAWeKkwAUAAAA= } }
    - { name: cut short, message: { body: H4sIAAAAAAACA0s8vDE= }, ignore: [body] }
    - { name: not gzip, message: { body: cGxhaW4gdGV4dA== }, ignore: [body] }
    - { name: there and back, message: { body: año }, steps: [{ marshal: { gzipDeflater: {} } }, { unmarshal: { gzipDeflater: {} } }] }

- name: zlib
  steps: [{ unmarshal: { base64: {} } }, { unmarshal: { zipDeflater: {} } }]
  cases:
    - { name: a stream, message: { body: eJzLSM3JyQcABiwCFQ== } }
    - { name: cut short, message: { body: eJzLSM3J }, ignore: [body] }
    - { name: not zlib, message: { body: cGxhaW4gdGV4dA== }, ignore: [body] }
    - { name: only stored, message: { body: año }, steps: [{ marshal: { zipDeflater: { compressionLevel: 0 } } }] }

- name: unmarshal zip
  steps: [{ unmarshal: { base64: {} } }, { unmarshal: { zipFile: {} } }]
  cases:
    - { name: one entry, message: { body: UEsDBBQAAAgIAAAAIQCGphA2BwAAAAUAAAALAAAAaW4vYcOxby50eHTLSM3JyQcAUEsBAhQDFAAACAgAAAAhAIamEDYHAAAABQAAAAsAAAAAAAAAAAAAAIABAAAAAGluL2HDsW8udHh0UEsFBgAAAAABAAEAOQAAADAAAAAAAA== } }
    - { name: stored, message: { body: UEsDBBQAAAAAAAAAIQCGphA2BQAAAAUAAAAFAAAAYS50eHRoZWxsb1BLAQIUAxQAAAAAAAAAIQCGphA2BQAAAAUAAAAFAAAAAAAAAAAAAACAAQAAAABhLnR4dFBLBQYAAAAAAQABADMAAAAoAAAAAAA= } }
    - { name: a name that climbs, message: { body: UEsDBBQAAAAIAAAAIQCGphA2BwAAAAUAAAARAAAALi4vLi4vJHtib2R5fS50eHTLSM3JyQcAUEsBAhQDFAAAAAgAAAAhAIamEDYHAAAABQAAABEAAAAAAAAAAAAAAIABAAAAAC4uLy4uLyR7Ym9keX0udHh0UEsFBgAAAAABAAEAPwAAADYAAAAAAA== } }
    - { name: a wrong checksum, message: { body: UEsDBBQAAAAAAAAAIQCGphA2BQAAAAUAAAAFAAAAYS50eHRoZGxsb1BLAQIUAxQAAAAAAAAAIQCGphA2BQAAAAUAAAAFAAAAAAAAAAAAAACAAQAAAABhLnR4dFBLBQYAAAAAAQABADMAAAAoAAAAAAA= }, ignore: [body], differs: damaged-data }
    - { name: two entries, message: &two { body: UEsDBBQAAAAIAAAAIQAAAAAAAgAAAAAAAAADAAAAaW4vAwBQSwMEFAAAAAgAAAAhAPGGbHoFAAAAAwAAAAgAAABpbi9hLnR4dMvPSwUAUEsDBBQAAAAIAAAAIQBmisoRBQAAAAMAAAAFAAAAYi50eHQrKc8HAFBLAQIUAxQAAAAIAAAAIQAAAAAAAgAAAAAAAAADAAAAAAAAAAAAAACAAQAAAABpbi9QSwECFAMUAAAACAAAACEA8YZsegUAAAADAAAACAAAAAAAAAAAAAAAgAEjAAAAaW4vYS50eHRQSwECFAMUAAAACAAAACEAZorKEQUAAAADAAAABQAAAAAAAAAAAAAAgAFOAAAAYi50eHRQSwUGAAAAAAMAAwCaAAAAdgAAAAAA }, ignore: [body, CamelFileName] }
    - { name: not a zip, message: { body: cGxhaW4gdGV4dA== }, ignore: [body] }
    - name: over the limit
      message: { body: UEsDBBQAAAAIAAAAIQCPXQ5eBgAAAGQAAAAFAAAAYS50eHSrqKA9AABQSwECFAMUAAAACAAAACEAj10OXgYAAABkAAAABQAAAAAAAAAAAAAAgAEAAAAAYS50eHRQSwUGAAAAAAEAAQAzAAAAKQAAAAAA }
      steps: [{ unmarshal: { base64: {} } }, { unmarshal: { zipFile: { maxDecompressedSize: 99 } } }]
      ignore: [body, CamelFileName]
    - name: each entry
      message: *two
      steps:
        - unmarshal: { base64: {} }
        - setHeader: { name: kept, constant: x }
        - unmarshal: { zipFile: { usingIterator: true } }
        - &each { split: { simple: "${body}", streaming: true, steps: [{ log: "${header.zipFileName} ${header.CamelFileName} ${header.kept} ${body}" }] } }
        - setBody: { constant: done }
    - name: each entry and folder
      message: *two
      steps:
        - unmarshal: { base64: {} }
        - unmarshal: { zipFile: { usingIterator: true, allowEmptyDirectory: true } }
        - *each
        - setBody: { constant: done }

- name: marshal zip
  message: { body: año, headers: { CamelFileName: in/a.txt } }
  cases:
    - { name: named, steps: &back [{ marshal: { zipFile: {} } }, { log: "${header.CamelFileName}" }, { unmarshal: { zipFile: {} } }] }
    - { name: unnamed, message: { body: año }, steps: *back }
    - name: with its folders
      steps:
        - marshal: { zipFile: { preservePathElements: true } }
        - unmarshal: { zipFile: { usingIterator: true } }
        - *each
        - setBody: { constant: done }
