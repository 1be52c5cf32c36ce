//! Camel's faults in FTP.

differences! {
    FTP_BINARY = "ftp-binary" {
        camel: "Unless `binary` is `true`, line endings are rewritten on the way, which corrupts a \
            file that is not text",
        arriero: "The bytes stay the same, unless `binary` is written as `false`",
        instead: "Write `binary=true`",
    }
    FTPS_HOST_NAME = "ftps-host-name" {
        camel: "`ftps` accepts a trusted certificate of any name, so whoever has one for another \
            host can take the password and the files",
        arriero: "The certificate must name the host",
        instead: "Write the host as its certificate does",
    }
}
