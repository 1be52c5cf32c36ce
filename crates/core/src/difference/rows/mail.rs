//! Camel's faults in mail.

differences! {
    MAIL_CHARSET = "mail-charset" {
        camel: "Unless the content type names a character set, a mail names none, so its reader \
            guesses what a letter such as `ñ` is. Bytes that are not text are garbled",
        arriero: "Such text is marked as UTF-8, and such bytes stay the same",
        instead: "Write `contentType: text/plain; charset=UTF-8`",
    }
    MAIL_HEADERS = "mail-headers" {
        camel: "Every header of the message becomes one of the mail: those of an HTTP caller, a \
            reply or a record too, and credentials",
        arriero: "Only those that the route sets do, and never one that is named like a secret",
        instead: "Remove the others before the send, with `removeHeaders`",
    }
    MAIL_STARTTLS = "mail-starttls" {
        camel: "With `mail.smtp.starttls.enable`, a server that does not offer STARTTLS gets the \
            password and the mail unencrypted",
        arriero: "The send fails, unless `mail.smtp.starttls.required` is written as `false`",
        instead: "Write `mail.smtp.starttls.required`",
    }
}
