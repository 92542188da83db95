//! The CRC-32 of zlib, by which LavinMQ hashes.

use crc::{CRC_32_ISO_HDLC, Crc};

static CRC_32: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);

pub fn crc32(text: &str) -> u32 {
    CRC_32.checksum(text.as_bytes())
}
