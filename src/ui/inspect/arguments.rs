//! The settings that live in a table: a queue's or exchange's arguments, or a policy's definition.

use yew::prelude::*;

use super::{fields, help};
use crate::broker::{Argument, ArgumentGroup, InForce, Source, Table, Text, Value, ValueType};
use crate::document::Id;
use crate::document::json::show_value;
use crate::editor::edit::TableEdit;
use crate::explain::{set_by_policy, winning_policy};
use crate::ui::widgets::{Field, Form, counted, disclosure, section};

pub struct Arguments<'a> {
    pub form: Form<'a, TableEdit>,
    pub table: &'a Table,
    /// A policy names its settings without the `x-`.
    pub is_policy: bool,
    pub in_force: InForce,
}

impl<'a> Arguments<'a> {
    /// `node` is the queue or exchange, if the form is for one alone.
    pub fn new(form: Form<'a, TableEdit>, table: &'a Table, node: Option<Id>) -> Self {
        let editor = &form.cx.editor;
        let declared = node.and_then(|id| editor.declared(id));
        Self {
            in_force: declared
                .map(|it| editor.routes().in_force(it))
                .unwrap_or_default(),
            form,
            table,
            is_policy: false,
        }
    }

    fn name(&self, argument: &Argument) -> &'static str {
        match self.is_policy {
            true => argument.key(),
            false => argument.name,
        }
    }

    /// A disclosure that says, while closed, how many of its settings are set.
    pub fn group(&self, group: ArgumentGroup) -> Html {
        let members = group.members(self.form.cx.editor.document().settings.dialect);
        let set = members
            .iter()
            .filter_map(|row| self.table.get(self.name(row)));
        let body = members.iter().map(|row| self.field(row));
        disclosure(&counted(group.title(), set.count()), body.collect())
    }

    fn field(&self, argument: &Argument) -> Html {
        let name = self.name(argument);
        let value = self.table.get(name);
        let mut field = Field::new(argument.label).amqp(name).help(argument.help);
        if let Some(set) = set_by_policy(&self.in_force, argument.key()) {
            let help = format!("{} {set}", argument.help);
            field = field.ignored(value.is_some()).help(&help);
        }
        let (form, text) = (&self.form, value.and_then(Value::as_str));
        let set = move |value| TableEdit::Set(name, value);
        let unless_empty =
            form.commit(move |it: Text| set((!it.is_empty()).then_some(Value::Text(it))));
        match argument.value {
            ValueType::Whole(..) => {
                let number = value.and_then(Value::as_int).map(|it| it as f64);
                let commit = form.commit(move |number| TableEdit::Number(name, number));
                field.placeholder("not set").number(number, commit)
            }
            ValueType::Flag => {
                let commit = form.commit(move |on: bool| set(on.then_some(Value::Bool(true))));
                field.toggle(value == Some(&Value::Bool(true)), commit)
            }
            _ if !argument.choices.is_empty() => {
                let known = argument.choices;
                let mut options = known.to_vec();
                let unknown = text.filter(|text| known.iter().all(|option| option.0 != *text));
                options.extend(unknown.map(|text| (text, text)));
                field.select(&options, text.unwrap_or_default(), unless_empty)
            }
            ValueType::Exchange => {
                // The prefix tells the default exchange, whose name is empty, from none.
                let mut options = vec![(String::new(), "None".to_string())];
                for (name, label) in form.cx.editor.exchange_options(text) {
                    options.push((format!("={name}"), label));
                }
                let chosen = text.map(|name| format!("={name}")).unwrap_or_default();
                let choose = move |option: Text| set(option.strip_prefix('=').map(Value::from));
                field.select(&options, &chosen, form.commit(choose))
            }
            _ => {
                let field = field.mono().placeholder("not set");
                field.text(text.unwrap_or_default(), unless_empty)
            }
        }
    }

    pub fn pairs(&self, field: Field) -> Html {
        let before = self.table.clone();
        let rewrite = move |after| TableEdit::Rewrite(before.clone(), after);
        field.pairs(self.table, self.form.commit(rewrite))
    }

    pub fn raw(&self) -> Html {
        let (title, label) = match self.is_policy {
            true => ("Whole definition", "Definition"),
            false => ("All arguments", "Arguments"),
        };
        let help = "Those that are not simulated are kept and exported. `1` is a number and `\"1\"` is text.";
        disclosure(
            &counted(title, self.table.len()),
            self.pairs(Field::new(label).help(help)),
        )
    }

    /// Each setting that holds, and where it comes from.
    pub fn sources(&self) -> Html {
        let (winner, settings) = (&self.in_force.winner, &self.in_force.settings);
        let by_default = self.in_force.default_type;
        if settings.is_empty() && winner.is_none() && by_default.is_none() {
            return Html::default();
        }
        let row = |(key, value, source): &(&str, Value, Source)| {
            let from = match (source, winner, &self.in_force.operator) {
                (Source::Policy, Some(policy), _) => format!("policy {policy}"),
                (Source::OperatorPolicy, _, Some(policy)) => format!("operator policy {policy}"),
                _ => "argument".into(),
            };
            html! {
                <tr>
                    <th scope="row"><code>{ *key }</code></th>
                    <td><code>{ show_value(value) }</code></td>
                    <td class="muted">{ from }</td>
                </tr>
            }
        };
        let winner = winning_policy(&self.in_force).map(|said| help(&said));
        let table = html! { <table class="in-force"><tbody>{ for settings.iter().map(row) }</tbody></table> };
        let by_default = by_default.map(|kind| {
            help(&format!(
                "Its type is `{}`, the vhost's default.",
                kind.name()
            ))
        });
        section(
            "In force",
            fields(&[
                table,
                winner.unwrap_or_default(),
                by_default.unwrap_or_default(),
            ]),
        )
    }
}
