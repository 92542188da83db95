#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| amqp_playground::internals::fuzz::forms(bytes));
