//! The policies, and which of them wins where.

use std::rc::Rc;

use yew::prelude::*;

use super::arguments::Arguments;
use super::{PanelState, fields, help};
use crate::broker::{APPLY_TO, ArgumentGroup, Map, PolicySpec, Routes, Text};
use crate::document::{Document, grouped, limits};
use crate::editor::Action;
use crate::editor::edit::{Edit, PolicyEdit};
use crate::explain::{PolicyReach, policy_reach};
use crate::ui::Cx;
use crate::ui::widgets::{
    Field, Form, counted, disclosure, icon_button, icons, prose, styled_button,
};

/// Where each policy wins and loses, worked out once for each topology.
pub struct Cached {
    of: (Rc<Document>, Rc<Routes>),
    reach: Map<Text, PolicyReach>,
}

pub fn view(cx: &Cx, state: &PanelState) -> Html {
    let (document, routes) = (cx.editor.document(), cx.editor.routes());
    let policies = &document.policies;
    let cached = state.memory.borrow_mut().reach.take();
    let current = |it: &Cached| Rc::ptr_eq(&it.of.0, document) && Rc::ptr_eq(&it.of.1, routes);
    let cached = cached.filter(current).unwrap_or_else(|| Cached {
        of: (document.clone(), routes.clone()),
        reach: policy_reach(routes, document),
    });
    let nowhere = PolicyReach::default();
    let reach = |policy: &PolicySpec| cached.reach.get(&policy.name).unwrap_or(&nowhere);
    let row = |index: usize| {
        let policy = &policies[index];
        let wins = reach(policy).wins.len() as u64;
        let label = html! {
            <>
                <span>{ &*policy.name }{ " " }</span>
                <code>{ &*policy.pattern }</code>
                <span class={if wins > 0 { "badge good" } else { "badge" }}>{ format!(" wins {}", grouped(wins)) }</span>
            </>
        };
        (label, Html::default())
    };
    let add = state.choose(Some(policies.len()), cx.on_edit(Edit::AddPolicy));
    let chosen = state
        .chosen()
        .and_then(|index| Some((index, policies.get(index)?)));
    let body = html! {
        <>
            { help("A policy gives settings to every queue or exchange whose name matches. Only one applies to each: the one with the highest priority.") }
            { state.list(policies.len(), &row) }
            if let Some((index, policy)) = chosen { { card(cx, index, policy, reach(policy), state) } }
            if policies.len() < limits::POLICIES {
                <div class="row">{ styled_button("button", Some(icons::PLUS), "Add a policy", add) }</div>
            }
        </>
    };
    state.memory.borrow_mut().reach = Some(cached);
    disclosure(&counted("Policies", policies.len()), body)
}

fn card(
    cx: &Cx,
    index: usize,
    policy: &PolicySpec,
    reach: &PolicyReach,
    state: &PanelState,
) -> Html {
    let form = Form::new(cx, move |edit| Action::Edit(Edit::Policy(index, edit)));
    let table = form.part(PolicyEdit::Definition);
    let mut definition = Arguments::new(table, &policy.definition, None);
    definition.is_policy = true;
    let name = Field::new("Policy name").mono();
    let pattern = Field::new("Name pattern").amqp("pattern").mono();
    let pattern = pattern.help(
        "A regular expression, found anywhere in the name. `^room` matches names that start so.",
    );
    let apply_to = Field::new("Applies to").amqp("apply-to");
    let priority = Field::new("Policy priority").amqp("priority");
    let body = fields(&[
        html! { <p class="inspect-verdict">{ prose(&reach.sentence()) }</p> },
        form.text(name, &policy.name, PolicyEdit::Name),
        form.text(pattern, &policy.pattern, PolicyEdit::Pattern),
        form.select(apply_to, &APPLY_TO, &policy.apply_to, PolicyEdit::ApplyTo),
        form.whole(priority, Some(policy.priority), PolicyEdit::Priority),
        definition.group(ArgumentGroup::Limits),
        definition.group(ArgumentGroup::DeadLetters),
        definition.group(ArgumentGroup::Alternate),
        definition.raw(),
    ]);
    let remove = cx.on_edit(Edit::RemovePolicy(policy.name.clone()));
    html! {
        <div class="inspect-card stack">
            <div class="inspect-title">
                <h3>{ &*policy.name }</h3>
                { icon_button(icons::TRASH, "Remove the policy", state.choose(None, remove)) }
            </div>
            <div><div key={index} class="stack">{ body }</div></div>
        </div>
    }
}
