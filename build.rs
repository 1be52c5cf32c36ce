//! Has the linker put the code that every start runs in one place.
//!
//! The kernel maps a binary in pieces of up to 2 MiB, so scattered functions make most of it
//! resident. A function that `link/hot.txt` lacks is only placed with the rest.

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
    }
}
