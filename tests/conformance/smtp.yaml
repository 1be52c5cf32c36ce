# Mail, as Mailpit reads it.

- name: sending
  smtp: true
  message: { body: "Order 7\n.\n.is on its way" }
  ignore: [CamelMailMessageId]
  cases:
    - name: to everyone that the options name
      steps:
        - to:
            uri: smtp://<smtp>
            parameters: { to: 'ana@<domain>; "Paz, Luis" <luis@<domain>>', cc: cc@<domain>, bcc: bcc@<domain>, from: Shop <shop@<domain>>, replyTo: help@<domain>, subject: Order 7 }
        - log: "${header.CamelMailMessageId} != null"
      mask: ["<[^ ]+@[^ ]+> !="]
    - name: with the options of the component
      properties: { camel.component.smtp.to: ana@<domain>, camel.component.smtp.subject: Hola }
      steps: [to: "smtp://<smtp>?subject=Own"]
    - name: a null body
      steps: [to: "smtp://<smtp>?to=ana@<domain>"]
      message: { body: null }
    - name: a number
      steps: [to: "smtp://<smtp>?to=ana@<domain>"]
      message: { body: 7 }
    - name: Spanish, in a character set that is named
      steps:
        - to:
            uri: smtp://<smtp>
            parameters: { to: Íñigo Muñoz <i@<domain>>, subject: Año nuevo, contentType: text/plain; charset=UTF-8 }
      message: { body: "Añil\n" }
    - name: Spanish, in Latin-1
      steps: [to: "smtp://<smtp>?to=ana@<domain>"]
      message: { body: "Añil\n", headers: { Content-Type: text/plain; charset=ISO-8859-1 } }
    - name: Spanish, in no character set
      differs: mail-charset
      steps: [to: "smtp://<smtp>?to=ana@<domain>"]
      message: { body: "Añil\n" }
    - name: HTML with a plain alternative
      steps: [to: "smtp://<smtp>?to=ana@<domain>&contentType=text/html"]
      message: { body: <b>Hola</b>, headers: { CamelMailAlternativeBody: Hola } }
      mask: ['boundary=.*']

- name: headers
  smtp: true
  ignore: [CamelMailMessageId]
  message: { body: x, headers: { To: "a@<domain>, b@<domain>", cc: [c@<domain>, d@<domain>], From: me@<domain>, Reply-To: r@<domain>, Subject: From a header } }
  cases:
    - name: choose nothing by default
      steps: [to: "smtp://<smtp>?to=ana@<domain>&subject=Written"]
    - name: choose all that they are allowed to
      steps: [to: "smtp://<smtp>?to=ana@<domain>&bcc=bcc@<domain>&subject=Written&useHeaderRecipients=true&useHeaderFrom=true&useHeaderReplyTo=true&useHeaderSubject=true"]
    - name: that the route sets are sent
      steps:
        - setHeader: { name: X-Order, constant: "7" }
        - setHeader: { name: CamelOwn, constant: x }
        - to: smtp://<smtp>?to=ana@<domain>
      message: { body: x }
    - name: that hold a credential
      differs: mail-headers
      steps: [to: "smtp://<smtp>?to=ana@<domain>"]
      message: { body: x, headers: { Authorization: Bearer abc } }
    - name: with a line break
      steps:
        - setHeader: { name: X-Order, simple: "${body}" }
        - setHeader: { name: Subject, simple: "${body}" }
        - to: smtp://<smtp>?to=ana@<domain>&useHeaderSubject=true
      message: { body: "7\r\nX-Added: yes" }
    - name: with a line break in a recipient
      steps: [to: "smtp://<smtp>?useHeaderRecipients=true"]
      message: { body: x, headers: { To: "a@<domain>\r\nRCPT TO: b@<domain>" } }

- name: failing
  smtp: true
  message: { body: x }
  cases:
    - name: with no recipient
      steps: [to: "smtp://<smtp>"]
    - name: for all when one recipient is refused
      steps: [to: "smtp://<smtp>?to=ana@<domain>,nobody@refused.test"]
    - name: when nothing listens
      steps: [to: "smtp://<closed>?to=ana@<domain>"]

- name: a server with no STARTTLS
  smtp: true
  message: { body: x }
  ignore: [CamelMailMessageId]
  cases:
    - name: when it is enabled
      differs: mail-starttls
      steps: [to: "smtp://<smtp>?to=ana@<domain>&mail.smtp.starttls.enable=true"]
    - name: when it is required
      steps: [to: "smtp://<smtp>?to=ana@<domain>&mail.smtp.starttls.enable=true&mail.smtp.starttls.required=true"]
    - name: when it is not required
      steps: [to: "smtp://<smtp>?to=ana@<domain>&mail.smtp.starttls.enable=true&mail.smtp.starttls.required=false"]

- name: loading
  script: []
  cases:
    - name: an unknown option
      steps: [to: "smtp://<closed>?to=a@example.test&subjet=x"]
    - name: a property of JavaMail that only Camel has
      unsupported: true
      steps: [to: "smtp://<closed>?to=a@example.test&mail.smtp.dsn.notify=NEVER"]
