//! Has the linker put the code that every start runs in one place.
//!
//! The kernel maps a binary in pieces of up to 2 MiB, so scattered functions make most of it
//! resident. A function that `link/hot.txt` lacks is only placed with the rest.

use std::process::Command;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=link/hot.txt");
    let setting = |name| env::var(name).unwrap_or_default();
    // A linker of the user's choice, such as mold, may not read scripts.
    let is_usual_linker =
        setting("RUSTC_LINKER").is_empty() && setting("CARGO_ENCODED_RUSTFLAGS").is_empty();
    if setting("TARGET") == "x86_64-unknown-linux-gnu"
        && setting("PROFILE") == "release"
        && is_usual_linker
    {
        let names = include_str!("link/hot.txt").lines();
        let sections: String =
            names.map(|it| format!("*(.text.{it} .text.unlikely.{it})\n")).collect();
        let script = format!("{}/hot.ld", setting("OUT_DIR"));
        fs::write(
            &script,
            format!("SECTIONS {{ .text.hot : {{\n{sections}}} }} INSERT BEFORE .text;"),
        )
        .unwrap();
        println!("cargo::rustc-link-arg-bins=-T{script}");
        // The table of relocations, which a start reads whole, is otherwise over a megabyte.
        if setting("HOST") == setting("TARGET") && glibc_release().is_some_and(|it| it >= 36) {
            println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
        }
    }
}

/// The 36 of this machine's glibc 2.36.
fn glibc_release() -> Option<u32> {
    let version = Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?.stdout;
    String::from_utf8(version).ok()?.trim().split('.').nth(1)?.parse().ok()
}
