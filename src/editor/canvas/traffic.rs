//! Where each travelling message is on the canvas: a pure function of the state and the time.

use std::rc::Rc;

use super::highlight::Locator;
use crate::broker::{Destination, Map, Message, Millis};
use crate::document::wiring::{Curve, EdgeKind, Ends, Flow};
use crate::document::{Id, Point, Rect};
use crate::editor::{Editor, Port, Running};
use crate::sim::{Flight, Leg, Routed};

/// The places that a queue shows, with its head on the right.
pub const SLOTS: usize = 6;
/// From a lane or a message with more copies than this, an even sample is taken.
const MOST_COPIES: usize = 2_400;
const SAMPLE: usize = 800;
/// More tokens than this on one wire blur into a stream.
const MOST_ON_A_WIRE: usize = 14;
/// How far out a message with no drawn origin starts.
const RUN_UP: f64 = 110.0;
const CRAMPED: f64 = 150.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenStyle {
    Plain,
    Redelivered,
    DeadLetter,
    /// Going nowhere, or back to its producer.
    Unrouted,
}

pub struct Token {
    pub at: Point,
    pub message: Rc<Message>,
    pub style: TokenStyle,
    /// It is passing through a node.
    pub inside: bool,
    /// Its wire is too short for its key to fit between the nodes.
    pub cramped: bool,
}

#[derive(Default)]
pub struct Traffic {
    pub tokens: Vec<Token>,
    /// Places in the scene's wires.
    pub streams: Vec<usize>,
}

/// A stretch that one copy covers, and how much of it is behind.
struct Stretch {
    wire: Option<usize>,
    from: Option<Id>,
    to: Option<Id>,
    share: f64,
    /// It comes through `from`, and not from its edge.
    crosses: bool,
    /// It slides on into a slot of `to`.
    parks: bool,
}

/// One in how many of so many copies is drawn.
fn stride(copies: usize) -> usize {
    if copies > MOST_COPIES {
        (copies / SAMPLE) | 1
    } else {
        1
    }
}

impl Editor {
    pub fn traffic(&self) -> Traffic {
        Locator::of(self).traffic()
    }

    /// The message under a point on the canvas, in flight or in a queue's slot.
    pub(in crate::editor) fn message_at(&self, point: Point, in_flight: bool) -> Option<u64> {
        let reach = 13.0_f64.max(6.0 / self.canvas.view.zoom);
        let tokens = self.traffic().tokens;
        let flying = tokens
            .iter()
            .find(|token| in_flight && (token.at - point).length() <= reach);
        flying.map(|token| token.message.serial).or_else(|| {
            let scene = &self.canvas.scene;
            let queue = scene.node(scene.node_at(point, 0.0)?)?;
            let place =
                (0..SLOTS).find(|place| (slot(queue.rect, *place) - point).length() <= 10.0)?;
            let held = self.running().held(queue.id, SLOTS);
            Some(held.get(place)?.message.serial)
        })
    }
}

impl Locator<'_> {
    fn traffic(&self) -> Traffic {
        let mut loads: Map<usize, (usize, u64)> = Map::default();
        let mut travelling = Vec::new();
        let mut leaders: Map<usize, (Millis, u32)> = Map::default();
        for lane in self.sim.lanes() {
            let stride = stride(lane.len() * lane.front().map_or(0, copies_of));
            let sampled = stride > 1 && lane.len() > MOST_ON_A_WIRE;
            for flight in lane.iter().step_by(if sampled { stride } else { 1 }) {
                for mut stretch in self.stretches(flight) {
                    if let Some(wire) = stretch.wire {
                        let (load, last) = loads.entry(wire).or_insert((0, u64::MAX));
                        // The copies for a closed stack travel as one.
                        if std::mem::replace(last, flight.message.serial) == flight.message.serial {
                            continue;
                        }
                        *load += if sampled { MOST_ON_A_WIRE + 1 } else { 1 };
                        // Messages that left together travel in file, or only the last would be seen.
                        let (left, ahead) = leaders.entry(wire).or_insert((Millis::MAX, 0));
                        let together = std::mem::replace(left, flight.departs) == flight.departs;
                        *ahead = if together { *ahead + 1 } else { 0 };
                        stretch.share = stretch.share.powi(1 + 2 * *ahead as i32);
                    }
                    if !sampled && travelling.len() < MOST_COPIES {
                        travelling.push((flight, stretch));
                    }
                }
            }
        }
        let dense = |wire: &usize| loads[wire].0 > MOST_ON_A_WIRE;
        travelling.retain(|(_, stretch)| !stretch.wire.as_ref().is_some_and(dense));
        let token = |(flight, stretch): &(&Flight, Stretch)| self.token(flight, stretch);
        Traffic {
            tokens: travelling.iter().filter_map(token).collect(),
            streams: loads.keys().copied().filter(dense).collect(),
        }
    }

    fn stretches(&self, flight: &Flight) -> Vec<Stretch> {
        let share = flight.progress(self.sim.now());
        let along = |kind, from: Option<Id>, to: Option<Id>, share: f64| Stretch {
            wire: from
                .zip(to)
                .and_then(|(from, to)| self.scene.wire_index(Ends { kind, from, to })),
            from,
            to,
            share,
            crosses: false,
            parks: false,
        };
        vec![match flight.leg {
            Leg::Route(ref routed) => return self.hops(routed, share),
            Leg::Publish { producer, exchange } => {
                along(EdgeKind::Publish, producer, exchange, share)
            }
            Leg::Return { exchange, producer } => {
                along(EdgeKind::Publish, producer, exchange, 1.0 - share)
            }
            Leg::Deliver {
                queue, consumer, ..
            } => along(EdgeKind::Consume, Some(queue), Some(consumer), share),
            Leg::Requeue { consumer, queue } => {
                along(EdgeKind::Consume, Some(queue), Some(consumer), 1.0 - share)
            }
            Leg::DeadLetter { queue, exchange } => {
                along(EdgeKind::DeadLetter, Some(queue), exchange, share)
            }
        }]
    }

    /// Routing takes one travel time however long the chain, so its hops share that time.
    fn hops(&self, routed: &Routed, share: f64) -> Vec<Stretch> {
        let (routes, routing) = (&*routed.routes, &routed.routing);
        let mut depths = Map::from_iter([(routing.start, 0)]);
        let mut legs = 1;
        for hop in &routing.hops {
            let depth = depths.get(&hop.from).map_or(1, |depth| depth + 1);
            legs = legs.max(depth);
            if let Destination::Exchange(next) = hop.to {
                depths.entry(next).or_insert(depth);
            }
        }
        let stride = stride(routing.hops.len());
        let sampled = routing.hops.iter().enumerate().filter_map(|(place, hop)| {
            (place % stride == 0 || matches!(hop.to, Destination::Exchange(_))).then_some(hop)
        });
        let mut stretches = Vec::new();
        for hop in sampled.take(MOST_COPIES) {
            let depth = f64::from(depths.get(&hop.from).copied().unwrap_or(0));
            let parks = matches!(hop.to, Destination::Queue(_));
            let length = if parks { f64::from(legs) - depth } else { 1.0 };
            let share = (share * f64::from(legs) - depth) / length;
            // A second match for one queue makes no second copy.
            if (0.0..=1.0).contains(&share) && (hop.first || !parks) {
                let from = self.drawn(routes, Destination::Exchange(hop.from));
                // A service's wire runs straight to the queue when the default exchange is not drawn.
                let straight = || {
                    let from = routed.producer.filter(|_| from.is_none())?;
                    let (kind, to) = (EdgeKind::Publish, self.drawn(routes, hop.to)?);
                    self.scene.wire_index(Ends { kind, from, to })
                };
                stretches.push(Stretch {
                    wire: self.wire_of(routes, hop).or_else(straight),
                    from: from.or(routed.producer),
                    to: self.drawn(routes, hop.to),
                    share,
                    crosses: from.is_some(),
                    parks,
                });
            }
        }
        if routing.hops.is_empty() {
            stretches.push(Stretch {
                wire: None,
                from: routed.exchange.or(routed.producer),
                to: None,
                share: (share * 2.5).min(1.0),
                crosses: routed.exchange.is_some(),
                parks: false,
            });
        }
        stretches
    }

    fn token(&self, flight: &Flight, stretch: &Stretch) -> Option<Token> {
        let scene = self.scene;
        let rect = |id: Option<Id>| scene.node(id?).map(|placed| placed.rect);
        let (from, to) = (rect(stretch.from), rect(stretch.to));
        let unwired;
        let curve = match stretch.wire {
            Some(wire) => &scene.wires[wire].curve,
            None => {
                let run_up = scene.projection.flow.turn(Point::new(RUN_UP, 0.0));
                let (start, end) = (
                    from.map(|r| scene.handle(r, Port::Out)),
                    to.map(|r| scene.inlet(r)),
                );
                let start = start.or(end.map(|end| end - run_up))?;
                unwired = Curve::from(start).line(end.unwrap_or(start));
                &unwired
            }
        };
        let entry = from
            .filter(|_| stretch.crosses)
            .map_or(curve.start(), |rect| scene.inlet(rect));
        let slot = match to.zip(stretch.to).filter(|_| stretch.parks) {
            Some((rect, queue)) => {
                let view = Running(self.sim).queue(queue);
                slot(rect, (view.ready + view.unacked) as usize)
            }
            None => curve.end(),
        };
        // Inside a node it goes at thrice the pace, to spend its time where it can be seen.
        let lengths = [
            (curve.start() - entry).length() / 3.0,
            curve.length(),
            (slot - curve.end()).length() / 3.0,
        ];
        let gone = stretch.share * lengths.iter().sum::<f64>();
        let at = if gone < lengths[0] {
            entry.towards(curve.start(), gone / lengths[0])
        } else if gone <= lengths[0] + lengths[1] || lengths[2] == 0.0 {
            curve.at((gone - lengths[0]) / lengths[1].max(1.0))
        } else {
            curve
                .end()
                .towards(slot, (gone - lengths[0] - lengths[1]) / lengths[2])
        };
        Some(Token {
            at,
            message: flight.message.clone(),
            style: style(flight),
            cramped: lengths[1] < CRAMPED && scene.projection.flow == Flow::Across,
            inside: gone < lengths[0] || gone > lengths[0] + lengths[1] + 1.0,
        })
    }
}

/// The centre of a queue's slot, counted from its head. `nodes.css` draws them here.
fn slot(queue: Rect, place: usize) -> Point {
    queue.max - Point::new(19.0 + 20.0 * place.min(SLOTS - 1) as f64, 14.0)
}

fn copies_of(flight: &Flight) -> usize {
    match &flight.leg {
        Leg::Route(routed) => routed.routing.hops.len().max(1),
        _ => 1,
    }
}

fn style(flight: &Flight) -> TokenStyle {
    match &flight.leg {
        Leg::Route(routed)
            if routed.routing.hops.is_empty() && routed.routing.delayed.is_empty() =>
        {
            TokenStyle::Unrouted
        }
        Leg::Return { .. } => TokenStyle::Unrouted,
        Leg::Requeue { .. }
        | Leg::Deliver {
            redelivered: true, ..
        } => TokenStyle::Redelivered,
        Leg::DeadLetter { .. } | Leg::Route(_) if !flight.message.extra.deaths.is_empty() => {
            TokenStyle::DeadLetter
        }
        _ => TokenStyle::Plain,
    }
}
