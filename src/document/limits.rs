//! How large things may get. `docs/format.md` lists the same figures.

/// A name or routing key: AMQP's own limit.
pub const NAME_BYTES: usize = 255;
/// A file, or a link once inflated. It leaves room to save and export a 32 MB import, whose entries
/// gain positions and every field that they left out.
pub const FILE_BYTES: usize = 100_000_000;
/// Objects in one JSON text. Each takes far more memory than its two braces suggest.
pub const JSON_OBJECTS: usize = 1_000_000;
/// Values of any kind in one JSON text.
pub const JSON_VALUES: usize = 4_000_000;
/// Virtual hosts in one file of definitions.
pub const VHOSTS: usize = 10_000;
/// Lists and tables within one header or argument.
pub const VALUE_DEPTH: usize = 32;

pub const NODES: usize = 100_000;
pub const BINDINGS: usize = 200_000;
pub const POLICIES: usize = 1_000;
/// Those that a drawing keeps. Each is routed at every edit.
pub const EXPECTATIONS: usize = 1_000;
/// Messages in one producer's script.
pub const SCRIPT_MESSAGES: usize = 10_000;
/// Patterns for the keys that one consumer wants.
pub const WANTED_KEYS: usize = 1_000;
/// Publishes of one consumer.
pub const PUBLISHES: usize = 20;
/// Attempts that a consumer fails, or makes before it gives up.
pub const ATTEMPTS: u32 = 100;
/// A template for a body, and the body that a consumer builds from it.
pub const BUILT_BODY_BYTES: usize = 2_000;
/// A built body's size times the messages held, since each such body takes memory of its own.
pub const BUILT_BYTES_HELD: u64 = 100_000_000;
/// Services one after another, and the messages that they publish for one first message.
pub const CHAIN_DEPTH: u32 = 50;
pub const CHAIN_MESSAGES: u32 = 10_000;
/// The highest id that a saved drawing keeps, which leaves room for billions of edits.
pub const ID: u32 = 1_000_000_000;

/// Messages in the broker, at which producers block as under a memory alarm.
pub const HELD_MESSAGES: u64 = 1_000_000;
/// Messages a second from one producer.
pub const RATE: f64 = 1_000_000.0;
/// The slowest rate: about one message in a quarter of an hour.
pub const LEAST_RATE: f64 = 0.001;
/// One leg of a message's journey.
pub const TRAVEL_MS: u32 = 60_000;
/// A consumer's work on one message.
pub const WORK_MS: u32 = 3_600_000;
/// AMQP's own limit: `prefetch-count` is 16 bits wide.
pub const PREFETCH: u32 = 65_535;
/// How far from the origin a node may be, along either axis.
pub const COORDINATE: f64 = 10_000_000.0;
