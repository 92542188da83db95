#![no_main]

use amqp_playground::internals::fuzz;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| fuzz::message(bytes));
