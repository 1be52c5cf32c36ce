- name: templates
  steps: [{ unmarshal: { json: {} } }, { to: "mustache:file:<dir>/t" }]
  message:
    headers: { Shop: north }
    variables: { day: 5 }
    properties: { tenant: t }
    body: >-
      {"id":7,"price":2.50,"html":"<a href=\"x\">&'`\n\tñ/","ok":true,"off":false,"zero":0,"blank":"","note":null,"none":[],
      "a.b":"dotted","tags":["x",null,"y"],"shop":{"id":1,"city":{"code":"MTY"}},"lines":[{"sku":"a","id":null},{"sku":"b"}]}
  cases:
    - { name: values, files: { t: '{{body.id}} {{ body.price }} {{body.ok}} [{{body.note}}{{body.nope}}{{nope.x}}] {{body.shop.city.code}}' } }
    - { name: escaping, files: { t: '{{body.html}}|{{{body.html}}}|{{&body.html}}' } }
    - { name: maps and lists, files: { t: '{{{body.shop}}} {{body.tags}} {{body.tags.size}} {{body.none.empty}} [{{body.tags.0}}{{body.shop.size}}]' } }
    - { name: the exchange, files: { t: '{{header.shop}} {{headers.Shop}} {{variable.day}} {{variables.day}} [{{exchangeProperty.tenant}}{{exception}}]' } }
    - { name: string methods, files: { t: '{{header.shop.length}} {{header.shop.toUpperCase}}' } }
    - { name: truth, files: { t: '{{#body}}{{#ok}}1{{/ok}}{{#off}}2{{/off}}{{#zero}}3{{/zero}}{{#blank}}4{{/blank}}{{#note}}5{{/note}}{{#none}}6{{/none}}{{/body}}' } }
    - { name: inverted, files: { t: '{{#body}}{{^ok}}1{{/ok}}{{^off}}2{{/off}}{{^zero}}3{{/zero}}{{^blank}}4{{/blank}}{{^nope}}5{{/nope}}{{^none}}6{{/none}}{{/body}}' } }
    - { name: items, files: { t: '{{#body.tags}}<{{#length}}{{.}}{{/length}}>{{/body.tags}}{{#body.id}}{{.}}{{/body.id}}' } }
    - { name: outer scopes, files: { t: '{{#body}}{{#lines}}{{sku}}:{{id}}:{{shop.id}}:{{header.shop}};{{/lines}}{{a.b}}{{/body}}' } }
    - { name: a dotted name stays in its scope, files: { t: '{{#body}}{{#shop}}[{{city.id}}{{city.code}}]{{/shop}}{{/body}}' } }
    - { name: lines of one tag, files: { t: "A\n{{#body.lines}}\n  {{sku}}  x\n{{/body.lines}}\nB\n" } }
    - { name: indented tags, files: { t: "A\n  {{#body.lines}}  \n  {{sku}}\n\t{{/body.lines}} \nB" } }
    - { name: nested lines, files: { t: "{{#body.lines}}\n{{#body.ok}}\n{{sku}}\n{{/body.ok}}\n{{^body.ok}}\nno\n{{/body.ok}}\n{{/body.lines}}\n" } }
    - { name: a section on one line, files: { t: "A\n  {{#body.off}}x{{/body.off}}\n  {{#body.ok}} {{/body.ok}}\nB" } }
    - { name: text beside tags, files: { t: "A {{#body.lines}}\n{{sku}} {{/body.lines}} B\nC" } }
    - { name: a value after an opening tag, files: { t: "{{#body.lines}}{{sku}}\n{{/body.lines}}{{body.id}}\nB" } }
    - { name: a value before an opening tag, files: { t: "{{body.id}} {{#body.ok}}\nx\n{{/body.ok}}\nB" } }
    - { name: comments, files: { t: "A\n{{! one }}\n  {{! two\nlines }}\nB {{!x}}C" } }
    - { name: a line break inside a tag, files: { t: " {{#body.off}}{{!a\nb}}{{/body.off}}\nB" } }
    - { name: CRLF, files: { t: "A\r\n{{#body.lines}}\r\n{{sku}}\r\n{{/body.lines}}\r\n\r\nB\rC" } }
    - { name: delimiters, files: { t: "{{=<% %>=}}\n<%body.id%> {{x}} <%#body.ok%>y<%/body.ok%><%={{ }}=%>{{body.id}}" } }
    - { name: braces, files: { t: '{ "id": {{body.id}}, "a": { "b": {{{body.ok}}}}}' } }
    - { name: a BOM, files: { t: "\uFEFF{{body.id}}" }, differs: template-bom }
    - { name: an open section, files: { t: '{{#body}}x' }, differs: checked-at-load }
    - { name: crossed sections, files: { t: '{{#a}}{{#b}}{{/a}}{{/b}}' }, differs: checked-at-load }
    - { name: an open tag, files: { t: '{{{body.id}}' }, differs: checked-at-load }
    - { name: a partial, files: { t: '{{>other}}' }, unsupported: true }

- name: options
  files: { t: "{{body}} [[body]] {{exchangeProperty.tenant}}" }
  message: { body: hi, properties: { tenant: north } }
  cases:
    - { name: delimiters, steps: [{ to: { uri: "mustache:file:<dir>/t", parameters: { startDelimiter: "[[", endDelimiter: "]]" } } }] }
    - { name: properties, steps: [{ to: "mustache:file:<dir>/t?allowContextMapAll=true&encoding=UTF-8" }] }
    - name: an exception
      files: { t: "{{exception.message}}" }
      message: { exception: { class: java.io.IOException, message: a < b } }
      steps: [{ to: "mustache:file:<dir>/t" }]
    - name: a header is ignored
      message: &other { body: hi, headers: { MustacheTemplate: "other" } }
      steps: [{ to: "mustache:file:<dir>/t" }]
    - { name: a header is allowed, message: *other, steps: [{ to: "mustache:file:<dir>/t?allowTemplateFromHeader=true" }] }

- name: toD
  files: { in/a.txt: inside, b.txt: outside }
  steps: [{ toD: "mustache:file:<dir>/in/${body}.txt" }]
  cases:
    - { name: data names a file, message: { body: a } }
    - { name: data leaves the folder, message: { body: ../b }, differs: data-in-resource }
