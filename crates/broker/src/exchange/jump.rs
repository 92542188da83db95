//! Jump consistent hashing, bit for bit as each broker does it.

use crate::crc32;

/// What Erlang's `phash2` gives for the atom `undefined`.
pub const MISSING_SEED: u64 = 45_914_356;

const PHASH2_BITS: u32 = 0x07FF_FFFF;

/// Erlang's `phash2` of a binary.
pub fn phash2(bytes: &[u8]) -> u64 {
    (lookup2(0, bytes) & PHASH2_BITS).into()
}

/// Erlang's `phash2` of a list of binaries.
pub fn phash2_of_list<'a>(texts: impl Iterator<Item = &'a str>) -> u64 {
    const END_OF_LIST: u32 = 0x3C6E_F372;
    let hash = texts.fold(0, |hash, text| lookup2(hash, text.as_bytes()));
    (mix([END_OF_LIST, END_OF_LIST, hash], [2, 0, 0])[2] & PHASH2_BITS).into()
}

/// Bob Jenkins's hash, carrying on from `earlier`.
fn lookup2(earlier: u32, bytes: &[u8]) -> u32 {
    let mut state = [0x9E37_79B9, 0x9E37_79B9, earlier.wrapping_add(0x08D1_2E65)];
    let words = |block: &[u8]| {
        let mut words = [0u32; 3];
        for (at, byte) in block.iter().enumerate() {
            words[at / 4] |= u32::from(*byte) << (at % 4 * 8);
        }
        words
    };
    if !bytes.is_empty() {
        let mut blocks = bytes.chunks_exact(12);
        for block in &mut blocks {
            state = mix(state, words(block));
        }
        let [a, b, c] = words(blocks.remainder());
        state = mix(state, [a, b, (c << 8).wrapping_add(bytes.len() as u32)]);
    }
    state[2]
}

fn mix(state: [u32; 3], words: [u32; 3]) -> [u32; 3] {
    let [mut a, mut b, mut c] = [0, 1, 2].map(|at| state[at].wrapping_add(words[at]));
    for (p, q, r) in [(13, 8, 13), (12, 16, 5), (3, 10, 15)] {
        a = a.wrapping_sub(b).wrapping_sub(c) ^ (c >> p);
        b = b.wrapping_sub(c).wrapping_sub(a) ^ (a << q);
        c = c.wrapping_sub(a).wrapping_sub(b) ^ (b >> r);
    }
    [a, b, c]
}

/// RabbitMQ draws from Erlang's `exs1024` generator, which is xorshift1024*.
pub fn erlang_bucket(seed: u64, buckets: u64) -> u64 {
    const LOW_21: u64 = (1 << 21) - 1;
    let part = |factor: u64| (((seed & LOW_21) + 1) * factor) & LOW_21;
    let mut x = part(2_097_131) << 43 | part(2_097_133) << 22 | part(2_097_143) << 1 | 1;
    let mut state = [0u64; 16];
    for word in state.iter_mut().rev() {
        x ^= x >> 12;
        x ^= x << 25;
        x ^= x >> 27;
        *word = x.wrapping_mul(2_685_821_657_736_338_717);
    }
    let mut at = 0;
    jump(buckets, |next| {
        let y = state[at];
        at = (at + 1) % 16;
        let mut z = state[at];
        z ^= z << 31;
        z ^= z >> 11;
        state[at] = z ^ y ^ (y >> 30);
        let draw = state[at].wrapping_mul(1_181_783_497_276_652_981);
        next / (draw as f64 / 18_446_744_073_709_551_616.0)
    })
}

/// LavinMQ uses the generator of Lamping and Veach's paper, seeded with two checksums.
pub fn crc32_bucket(key: &str, buckets: u64) -> u64 {
    let crc = |text: &str| u64::from(crc32(text));
    let mut state = crc(key) << 32 | crc(&format!("{key}_salt"));
    jump(buckets, |next| {
        state = state
            .wrapping_mul(2_862_933_555_777_941_757)
            .wrapping_add(1);
        next * 2_147_483_648.0 / ((state >> 33) + 1) as f64
    })
}

/// `leap` is given the next bucket and returns one at least as far, so this takes about
/// ln(`buckets`) turns.
fn jump(buckets: u64, mut leap: impl FnMut(f64) -> f64) -> u64 {
    let mut bucket = 0;
    loop {
        let further = (leap((bucket + 1) as f64) as u64).max(bucket + 1);
        if further >= buckets {
            return bucket;
        }
        bucket = further;
    }
}
