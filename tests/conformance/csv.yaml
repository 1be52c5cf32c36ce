- name: unmarshal
  steps: [{ unmarshal: { csv: {} } }]
  cases:
    - { name: quotes, message: { body: "a,\"b,\"\"c\"\"\r\nd\" ,e\"f\r\n" } }
    - { name: empty cells and lines, message: { body: ",a,\n\n\"\"\rb," } }
    - { name: empty, message: { body: "" } }
    - { name: a quote never closed, message: { body: "a\n\"b,c\nd" } }
    - { name: text after a quote, message: { body: "\"a\"b,c" } }
    - { name: a byte order mark, message: { body: "\uFEFFa,ñ\r\n" }, differs: csv-text }
    - { name: Latin-1, message: { body: { Latin1: año } }, differs: csv-text }
    - { name: no body, message: { body: null } }

- name: unmarshal with options
  message: { body: "id,name\n1, Ana \n2\n" }
  cases:
    - { name: maps, steps: [{ unmarshal: { csv: { useMaps: true } } }] }
    - { name: ordered maps, steps: [{ unmarshal: { csv: { useOrderedMaps: true, skipHeaderRecord: true } } }] }
    - { name: lists with no first row, steps: [{ unmarshal: { csv: { skipHeaderRecord: true } } }] }
    - { name: named columns, steps: [{ unmarshal: { csv: { useMaps: true, header: "a,b" } } }] }
    - { name: renamed columns, steps: [{ unmarshal: { csv: { useMaps: true, header: a, skipHeaderRecord: true } } }] }
    - { name: no header after all, steps: [{ unmarshal: { csv: { useMaps: true, header: a, headerDisabled: true } } }] }
    - { name: captured names, steps: [{ unmarshal: { csv: { captureHeaderRecord: true } } }] }
    - { name: lazily, steps: [{ unmarshal: { csv: { lazyLoad: true, useMaps: true } } }, { split: { simple: "${body}", streaming: true, steps: [{ log: "${body}" }] } }, { setBody: { constant: done } }] }
    - { name: trimmed, steps: [{ unmarshal: { csv: { trim: true } } }], message: { body: "\" a \", b " } }
    - { name: spaces, steps: [{ unmarshal: { csv: { ignoreSurroundingSpaces: true } } }], message: { body: " \" a \" , b " } }
    - { name: another delimiter, steps: [{ unmarshal: { csv: { delimiter: ";", quote: "'" } } }], message: { body: "a,b;'c;d'" } }
    - { name: a long delimiter, steps: [{ unmarshal: { csv: { delimiter: "||" } } }] }
    - { name: one mark twice, steps: [{ unmarshal: { csv: { delimiter: '"' } } }] }
    - { name: no quotes, steps: [{ unmarshal: { csv: { quoteDisabled: true } } }], message: { body: "\"a,b\"" } }
    - { name: escapes, steps: [{ unmarshal: { csv: { escape: '\' } } }], message: { body: "a\\,b\\n\\x,\"c\\\"d\"" } }
    - { name: comments, steps: [{ unmarshal: { csv: { commentMarker: "#" } } }], message: { body: "#x\na,#b\n#y" } }
    - { name: nulls, steps: [{ unmarshal: { csv: { nullString: NA } } }], message: { body: "NA,\"NA\"," } }
    - { name: empty lines, steps: [{ unmarshal: { csv: { ignoreEmptyLines: false } } }], message: { body: "a\n\nb\n" } }
    - { name: a last delimiter, steps: [{ unmarshal: { csv: { trailingDelimiter: true } } }], message: { body: "a,b,\n" } }
    - { name: a column with no name, steps: [{ unmarshal: { csv: { useMaps: true } } }], message: { body: "a,\n1,2" } }
    - { name: allowed to have no name, steps: [{ unmarshal: { csv: { useMaps: true, allowMissingColumnNames: true } } }], message: { body: "a,\n1,2" } }
    - { name: names in any case, steps: [{ unmarshal: { csv: { useMaps: true, ignoreHeaderCase: true } } }], message: { body: "a,B\n1,2" } }
    - { name: only names, steps: [{ unmarshal: { csv: { useMaps: true } } }], message: { body: "a,b" } }
    - { name: a repeated name, steps: [{ unmarshal: { csv: { useMaps: true } } }], message: { body: "a,a\n1,2" }, differs: csv-lost-cells }
    - { name: too many cells, steps: [{ unmarshal: { csv: { useMaps: true } } }], message: { body: "a,b\n1,2,5" }, differs: csv-lost-cells }
    - { name: Excel with an open quote, steps: [{ unmarshal: { csv: { format: EXCEL } } }], message: { body: "\"a,b\nc,d" }, differs: csv-lost-cells }

- name: unmarshal a format
  message: { body: "a,\" b \",\\N,|c\td\\te\n\nf\n" }
  cases:
    - { name: DEFAULT, steps: [{ unmarshal: { csv: { format: DEFAULT } } }] }
    - { name: EXCEL, steps: [{ unmarshal: { csv: { format: EXCEL } } }] }
    - { name: RFC4180, steps: [{ unmarshal: { csv: { format: RFC4180 } } }] }
    - { name: INFORMIX_UNLOAD, steps: [{ unmarshal: { csv: { format: INFORMIX_UNLOAD } } }] }
    - { name: INFORMIX_UNLOAD_CSV, steps: [{ unmarshal: { csv: { format: INFORMIX_UNLOAD_CSV } } }] }
    - { name: MONGODB_CSV, steps: [{ unmarshal: { csv: { format: MONGODB_CSV } } }] }
    - { name: MONGODB_TSV, steps: [{ unmarshal: { csv: { format: MONGODB_TSV } } }] }
    - { name: TDF, steps: [{ unmarshal: { csv: { format: TDF } } }] }
    - { name: MYSQL, steps: [{ unmarshal: { csv: { format: MYSQL } } }] }
    - { name: ORACLE, steps: [{ unmarshal: { csv: { format: ORACLE } } }] }
    - { name: POSTGRESQL_CSV, steps: [{ unmarshal: { csv: { format: POSTGRESQL_CSV } } }] }
    - { name: POSTGRESQL_TEXT, steps: [{ unmarshal: { csv: { format: POSTGRESQL_TEXT } } }] }

- name: marshal
  message: { body: &rows [["", "a,b", 'c"d', "e\nf\\", " g", "#h", 1, 2.5, null, "", ñ], [null, -3, "+34 600"]] }
  cases:
    - { name: DEFAULT, steps: [{ marshal: { csv: { format: DEFAULT } } }] }
    - { name: EXCEL, steps: [{ marshal: { csv: { format: EXCEL } } }] }
    - { name: RFC4180, steps: [{ marshal: { csv: { format: RFC4180 } } }] }
    - { name: INFORMIX_UNLOAD, steps: [{ marshal: { csv: { format: INFORMIX_UNLOAD } } }] }
    - { name: INFORMIX_UNLOAD_CSV, steps: [{ marshal: { csv: { format: INFORMIX_UNLOAD_CSV } } }] }
    - { name: MONGODB_CSV, steps: [{ marshal: { csv: { format: MONGODB_CSV } } }] }
    - { name: MONGODB_TSV, steps: [{ marshal: { csv: { format: MONGODB_TSV } } }] }
    - { name: TDF, steps: [{ marshal: { csv: { format: TDF } } }] }
    - { name: MYSQL, steps: [{ marshal: { csv: { format: MYSQL } } }] }
    - { name: ORACLE, steps: [{ marshal: { csv: { format: ORACLE } } }] }
    - { name: POSTGRESQL_CSV, steps: [{ marshal: { csv: { format: POSTGRESQL_CSV } } }] }
    - { name: POSTGRESQL_TEXT, steps: [{ marshal: { csv: { format: POSTGRESQL_TEXT } } }] }
    - { name: ALL, steps: [{ marshal: { csv: { quoteMode: ALL } } }] }
    - { name: ALL_NON_NULL, steps: [{ marshal: { csv: { quoteMode: ALL_NON_NULL } } }] }
    - { name: NON_NUMERIC, steps: [{ marshal: { csv: { quoteMode: NON_NUMERIC } } }] }
    - { name: NONE, steps: [{ marshal: { csv: { quoteMode: NONE } } }] }
    - { name: escaped, steps: [{ marshal: { csv: { quoteMode: NONE, escape: '\' } } }] }
    - { name: nulls in quotes, steps: [{ marshal: { csv: { quoteMode: ALL, nullString: NA } } }] }
    - { name: other marks, steps: [{ marshal: { csv: { delimiter: ";", recordSeparator: "|", trailingDelimiter: true, trim: true } } }] }
    - { name: one map, steps: [{ marshal: { csv: {} } }], message: { body: { Map: { a: 1, b: x } } } }
    - { name: named columns, steps: [{ marshal: { csv: { header: "b,a" } } }], message: { body: [{ Map: { a: 1, b: x } }, { Map: { b: y, c: z } }] } }
    - { name: named columns with no first row, steps: [{ marshal: { csv: { header: "b,a", skipHeaderRecord: true } } }], message: { body: [{ Map: { a: 1, b: x } }, { Map: { b: y, c: z } }] } }
    - { name: no rows, steps: [{ marshal: { csv: { header: "b,a" } } }], message: { body: [] } }
    - { name: text, steps: [{ marshal: { csv: {} } }], message: { body: hello } }
    - { name: maps that differ, steps: [{ marshal: { csv: {} } }], message: { body: [{ Map: { a: 1, b: x } }, { Map: { b: y, c: z } }] }, differs: csv-columns }
    - { name: nothing to guard a cell with, steps: [{ marshal: { csv: { quoteDisabled: true } } }], message: { body: [["a,b"]] }, differs: csv-cell-data }
    - { name: formulas, steps: [{ marshal: { csv: {} } }], message: { body: [["=1+1", "@SUM(A1)", "-2+A1"]] }, differs: csv-cell-data }
    - { name: formulas for a database, steps: [{ marshal: { csv: { format: POSTGRESQL_CSV } } }], message: { body: [["=1+1"]] } }
