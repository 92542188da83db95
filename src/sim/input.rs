//! What a user can do to a running drawing, short of editing it.

use std::rc::Rc;

use super::{LogEvent, Settle, Sim};
use crate::document::{Draft, Id, Node, code, grouped};

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Publish {
        producer: Option<Id>,
        draft: Draft,
    },
    /// Plays a producer's script, from where it stopped or else from the top.
    Play(Id),
    Stop(Id),
    /// Sends the next message of a producer's script, and no more.
    SendNext(Id),
    Purge(Id),
    /// Answers for the message that a consumer is asking about.
    Settle {
        consumer: Id,
        how: Settle,
    },
    /// The consumer stops working but stays connected, so deliveries still pile up in it.
    Pause(Id),
    Resume(Id),
    Crash(Id),
    Reconnect(Id),
    RestartBroker,
    /// Declares a ghost again, with the bindings and consumers that went with it.
    Redeclare(Id),
    RedeclareAll,
}

impl Sim {
    /// Says why an input can do nothing.
    pub(super) fn check(&self, input: &Input) -> Result<(), String> {
        let require = |holds: bool, otherwise: &str| holds.then_some(()).ok_or(otherwise.into());
        let room = || match self.state.is_full() {
            true => Err(format!(
                "The broker holds {} messages and takes no more. Consume or purge some first.",
                grouped(self.state.held_limit)
            )),
            false => Ok(()),
        };
        let scripted = |id: &Id| {
            require(
                self.script(*id).is_some(),
                "That producer has no messages to send.",
            )
        };
        match input {
            Input::Publish { draft, .. } => {
                let routing = self.routes().route(&draft.to_message(0));
                routing.map_err(String::from).and_then(|_| room())
            }
            Input::Play(id) => scripted(id),
            Input::SendNext(id) => scripted(id).and_then(|()| room()),
            Input::Stop(id) => {
                let producer = self.document.node(*id).and_then(Node::producer);
                require(producer.is_some(), "There is no such producer.")
            }
            Input::Purge(id) if self.log_view(*id, 0).is_some() => {
                Err("A stream cannot be purged.".into())
            }
            Input::Purge(id) => require(
                self.state.declarations.queue(*id).is_some(),
                &format!(
                    "There is no queue {} on the broker.",
                    code(self.document.name(*id))
                ),
            ),
            Input::Settle { consumer, .. } => require(
                self.consumer(*consumer).is_some_and(|view| view.asking),
                "That consumer is not waiting for an answer.",
            ),
            Input::Pause(id) | Input::Resume(id) | Input::Crash(id) | Input::Reconnect(id) => {
                require(self.consumer(*id).is_some(), "There is no such consumer.")
            }
            Input::Redeclare(id) => match self.ghost(*id) {
                Some(ghost) => require(ghost.redeclarable, &ghost.reason),
                None => Err("That is already on the broker.".into()),
            },
            Input::RestartBroker | Input::RedeclareAll => Ok(()),
        }
    }

    pub(super) fn apply(&mut self, input: &Input) {
        match *input {
            // A scheduled publish that the broker will refuse is seen to be refused.
            Input::Publish {
                producer,
                ref draft,
            } => return self.publish(producer, draft),
            _ if self.check(input).is_err() => return,
            Input::Play(producer) => return self.play(producer),
            Input::Stop(producer) => return self.stop(producer),
            Input::SendNext(producer) => return self.send_next(producer),
            Input::Purge(queue) => return self.purge(queue),
            Input::Settle { consumer, how } => {
                self.settle(consumer, how);
                self.continue_work(consumer);
            }
            Input::Pause(consumer) => self.pause(consumer, true),
            Input::Resume(consumer) => self.pause(consumer, false),
            Input::Crash(consumer) => self.crash(consumer),
            Input::Reconnect(consumer) => self.reconnect(consumer),
            Input::RestartBroker => self.restart_broker(),
            Input::Redeclare(id) => match self.document.bindings.get(&id) {
                Some(binding) => self.redeclare(&[binding.source, binding.destination]),
                None => self.redeclare(&[id]),
            },
            Input::RedeclareAll => {
                let all: Vec<Id> = self.document.nodes.keys().copied().collect();
                self.redeclare(&all);
            }
        }
        self.review_consumers();
    }

    fn purge(&mut self, id: Id) {
        let queue = self.name(id);
        let messages = self
            .state
            .broker
            .purge(&queue)
            .expect("it is on the broker");
        self.note(None, LogEvent::Purged { queue, messages });
    }

    pub(super) fn redeclare(&mut self, nodes: &[Id]) {
        for &id in nodes {
            if self.ghost(id).is_some_and(|ghost| ghost.redeclarable) {
                Rc::make_mut(&mut self.state.declarations)
                    .ghosts
                    .remove(&id);
                self.note_change(id, "was redeclared");
            }
        }
        self.follow(&self.document.clone());
        self.follow_broker_events();
        self.subscribe_all();
    }
}
