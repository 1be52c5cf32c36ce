#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    arriero_fuzz::sql(text);
});
