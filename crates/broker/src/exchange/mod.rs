//! One index for each exchange type. An index only binds, unbinds and finds the bindings that
//! match; chains, alternates and one copy for each queue are the walk's business.

mod direct;
mod hash;
mod headers;
mod jump;
mod links;
mod pick;
mod ring;
mod topic;

use super::{BindingSpec, Dialect, ExchangeSpec, ExchangeType};

pub use hash::{HashChoice, HashSource, hash_weight};
pub use headers::HeaderRule;
pub use links::{Link, Links, Marks};
pub use topic::TopicScratch;

#[derive(Clone)]
pub enum Index {
    Direct(direct::Direct),
    /// Every binding matches, so the exchange's own list is the index.
    Fanout,
    Topic(topic::Topic),
    Headers(headers::Headers),
    Hash(hash::ConsistentHash),
    Pick(pick::Pick),
}

impl Index {
    pub fn new(spec: &ExchangeSpec, dialect: Dialect) -> Self {
        match spec.kind {
            ExchangeType::Direct => Self::Direct(direct::Direct::default()),
            ExchangeType::Fanout | ExchangeType::RecentHistory => Self::Fanout,
            ExchangeType::Topic => Self::Topic(topic::Topic::new(dialect)),
            ExchangeType::Headers => Self::Headers(headers::Headers::new(spec, dialect)),
            ExchangeType::ConsistentHash => Self::Hash(hash::ConsistentHash::new(spec, dialect)),
            ExchangeType::ModulusHash | ExchangeType::Random | ExchangeType::LocalRandom => {
                Self::Pick(pick::Pick::new(spec, dialect))
            }
        }
    }

    pub fn bind(&mut self, link: Link, spec: &BindingSpec) {
        match self {
            Self::Direct(index) => index.bind(link, &spec.routing_key),
            Self::Fanout => {}
            Self::Topic(index) => index.bind(link, &spec.routing_key),
            Self::Headers(index) => index.bind(link, &spec.arguments),
            Self::Hash(index) => index.bind(link, spec),
            Self::Pick(index) => index.bind(link, spec),
        }
    }

    pub fn unbind(&mut self, link: Link, spec: &BindingSpec) {
        match self {
            Self::Direct(index) => index.unbind(link, &spec.routing_key),
            Self::Fanout => {}
            Self::Topic(index) => index.unbind(link, &spec.routing_key),
            Self::Headers(index) => index.unbind(link, &spec.arguments),
            Self::Hash(index) => index.unbind(link, spec),
            Self::Pick(index) => index.unbind(link),
        }
    }
}
