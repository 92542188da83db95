//! The small form on the canvas that names a node and asks what a binding should match.

use super::Editor;
use super::edit::TableEdit;
use crate::broker::{ExchangeType, Table, Text};
use crate::document::wiring::{EdgeKind, Ends};
use crate::document::{Document, Id, Kind, Node, limits};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prompt {
    pub node: Option<Id>,
    pub binding: Option<Id>,
    /// A consumer, whose newest publish is to have the key.
    pub publisher: Option<Id>,
    pub name: Text,
    /// The node's type, if it is an exchange.
    pub kind: Option<ExchangeType>,
    /// The node's text, if it is a note.
    pub text: Option<Text>,
    /// The type of the binding's exchange, which decides what to ask for.
    pub reads: ExchangeType,
    pub key: Text,
    pub arguments: Table,
    pub error: Option<String>,
    /// The latest undo step made what it asks about.
    fresh: bool,
    /// That step was a drag from a handle, which made a node and its connection.
    pub(super) dragged: bool,
    /// The binding and, on a closed stack, those like it to the other members.
    alike: Vec<Id>,
}

#[derive(Clone)]
pub enum PromptEdit {
    Name(Text),
    Type(ExchangeType),
    Text(Text),
    Key(Text),
    Arguments(TableEdit),
}

impl Prompt {
    pub(super) fn fill(&mut self, edit: PromptEdit) -> Result<(), String> {
        self.error = None;
        match edit {
            PromptEdit::Name(name) => self.name = name,
            PromptEdit::Type(kind) => self.kind = self.kind.and(Some(kind)),
            PromptEdit::Text(text) => self.text = Some(text),
            PromptEdit::Key(key) => self.key = key,
            PromptEdit::Arguments(edit) => edit.apply(&mut self.arguments)?,
        }
        Ok(())
    }

    pub(super) fn applies_to(&self, document: &Document) -> bool {
        let mut nodes = self.node.iter().chain(&self.publisher);
        let has_node = nodes.all(|id| document.nodes.contains_key(id));
        let is_bound = |id| document.bindings.contains_key(&id);
        has_node && self.binding.is_none_or(is_bound)
    }

    fn write(&self, document: &mut Document) {
        if let Some(id) = self.node {
            if document.name(id) != &*self.name {
                document.rename(id, &self.name);
            }
            let drawn = document.node_mut(id).map(|node| &mut node.kind);
            match (drawn, self.kind, &self.text) {
                (Some(Kind::Exchange(exchange)), Some(kind), _) => {
                    exchange.type_name = kind.name().into();
                }
                (Some(Kind::Note(note)), _, Some(text)) => *note = text.clone(),
                _ => {}
            }
        }
        let consumer = self
            .publisher
            .and_then(|id| document.node_mut(id)?.consumer_mut());
        if let Some(publish) = consumer.and_then(|it| it.publishes.last_mut()) {
            publish.key = self.key.clone();
        }
        for id in &self.alike {
            if let Some(binding) = document.binding_mut(*id) {
                binding.key = self.key.clone();
                binding.arguments = self.arguments.clone();
            }
        }
    }
}

impl Editor {
    pub(super) fn prompt_for_selection(&mut self) {
        self.open_prompt(self.selection.only_node(), self.selection.binding, false);
    }

    pub(super) fn open_prompt(&mut self, node: Option<Id>, binding: Option<Id>, fresh: bool) {
        let document = self.document();
        let mut prompt = Prompt {
            fresh,
            ..Prompt::default()
        };
        let named = |node: &&Node| node.kind != Kind::House;
        if let Some(found) = node.and_then(|id| document.node(id)).filter(named) {
            prompt.node = node;
            prompt.name = found.name.clone();
            match &found.kind {
                Kind::Exchange(it) => prompt.kind = ExchangeType::from_name(&it.type_name),
                Kind::Note(text) => prompt.text = Some(text.clone()),
                _ => {}
            }
        }
        if let Some(found) = binding.and_then(|id| document.bindings.get(&id)) {
            let source = document.exchange_spec(found.source);
            prompt.reads = source.map(|spec| spec.kind).unwrap_or_default();
            prompt.binding = binding.filter(|_| !prompt.reads.ignores_key());
            prompt.key = found.key.clone();
            prompt.arguments = found.arguments.clone();
            let ends = Ends {
                kind: EdgeKind::Binding,
                from: found.source,
                to: found.destination,
            };
            if let Some(wire) = self.canvas.scene.wire_index(ends) {
                prompt.alike = self.canvas.scene.wires[wire].edge.bindings.clone();
            }
            prompt.alike.retain(|id| {
                let other = &document.bindings[id];
                other.key == found.key && other.arguments == found.arguments
            });
            prompt.alike.extend(binding);
        }
        self.screen.prompt = prompt.node.or(prompt.binding).map(|_| prompt);
    }

    /// Asks for the key of the publish that a consumer has just been given.
    pub(super) fn ask_for_key(&mut self, consumer: Id) {
        let publishes = self.document().node(consumer).and_then(Node::consumer);
        let newest = publishes.and_then(|it| it.publishes.last());
        if let Some(key) = newest.filter(|it| !it.reply).map(|it| it.key.clone()) {
            let prompt = self.screen.prompt.get_or_insert_default();
            (prompt.publisher, prompt.key, prompt.fresh) = (Some(consumer), key, true);
        }
    }

    /// Closes the prompt, or leaves it open with the reason why not.
    pub(super) fn confirm(&mut self) {
        let Some(mut prompt) = self.screen.prompt.take() else {
            return;
        };
        if prompt.publisher.is_some() && prompt.key.len() > limits::NAME_BYTES {
            let most = limits::NAME_BYTES;
            prompt.error = Some(format!("A routing key has at most {most} bytes."));
            self.screen.prompt = Some(prompt);
            return;
        }
        let mut document = self.copy();
        prompt.write(&mut document);
        // Its name or its text may have made a new node larger.
        let size = |document: &Document, id| document.node(id).map(Node::size);
        let grown = |id: &Id| prompt.fresh && size(&document, *id) != size(self.document(), *id);
        if let Some(id) = prompt.node.filter(grown) {
            self.move_clear(&mut document, id);
        }
        let outcome = match prompt.fresh && self.history.can_undo() {
            true => self.amend(document).map(drop),
            false => self.commit(document),
        };
        if prompt.fresh {
            // Choosing a new exchange's first type is no experiment to compare with.
            self.baseline = None;
        }
        prompt.error = outcome.err();
        self.screen.prompt = prompt.error.is_some().then_some(prompt);
    }

    /// Confirms the prompt, if one is open, before something else is done.
    pub fn settle(&mut self) -> Result<(), String> {
        self.confirm();
        let refusal = self.screen.prompt.as_ref().and_then(|it| it.error.clone());
        refusal.map_or(Ok(()), Err)
    }

    /// What a connection made goes. A node placed by itself stays, under the name it was given.
    pub(super) fn abandon_prompt(&mut self) {
        let prompt = self.screen.prompt.take();
        if prompt.is_some_and(|it| it.fresh && (it.dragged || it.node.is_none())) {
            self.retract();
        }
    }
}
