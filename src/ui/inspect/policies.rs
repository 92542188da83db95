//! The policies, and which of them wins where.

use std::rc::Rc;

use yew::prelude::*;

use super::arguments::Arguments;
use super::{PanelState, fields, help};
use crate::broker::{APPLY_TO, ArgumentGroup, Map, PolicySpec, PolicyTier, Routes, Text};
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
    /// By tier.
    reach: [Map<Text, PolicyReach>; 2],
}

pub fn view(cx: &Cx, state: &PanelState) -> Html {
    let (document, routes) = (cx.editor.document(), cx.editor.routes());
    // The list has the operator policies after the others.
    let (users, all) = (
        document.policies.len(),
        document.policies.len() + document.operator_policies.len(),
    );
    let listed = |index: usize| match index.checked_sub(users) {
        None => (PolicyTier::User, index),
        Some(place) => (PolicyTier::Operator, place),
    };
    let cached = state.memory.borrow_mut().reach.take();
    let current = |it: &Cached| Rc::ptr_eq(&it.of.0, document) && Rc::ptr_eq(&it.of.1, routes);
    let cached = cached.filter(current).unwrap_or_else(|| Cached {
        of: (document.clone(), routes.clone()),
        reach: PolicyTier::ALL.map(|tier| policy_reach(routes, document, tier)),
    });
    let nowhere = PolicyReach::default();
    let reach = |tier: PolicyTier, policy: &PolicySpec| {
        cached.reach[tier as usize]
            .get(&policy.name)
            .unwrap_or(&nowhere)
    };
    let row = |index: usize| {
        let (tier, place) = listed(index);
        let policy = &document.policies_of(tier)[place];
        let wins = reach(tier, policy).wins.len() as u64;
        let label = html! {
            <>
                <span>{ &*policy.name }{ " " }</span>
                <code>{ &*policy.pattern }</code>
                if tier == PolicyTier::Operator { <span class="badge">{ " operator" }</span> }
                <span class={if wins > 0 { "badge good" } else { "badge" }}>{ format!(" wins {}", grouped(wins)) }</span>
            </>
        };
        (label, Html::default())
    };
    let add = |tier, index, label| {
        let add = state.choose(Some(index), cx.on_edit(Edit::AddPolicy(tier)));
        (document.policies_of(tier).len() < limits::POLICIES)
            .then(|| styled_button("button", Some(icons::PLUS), label, add))
    };
    let chosen = state.chosen().map(listed);
    let chosen = chosen
        .and_then(|(tier, place)| Some((tier, place, document.policies_of(tier).get(place)?)));
    let body = html! {
        <>
            { help("A policy gives settings to every queue or exchange whose name matches. Only one applies to each: the one with the highest priority.") }
            { state.list(all, &row) }
            if let Some((tier, place, policy)) = chosen { { card(cx, tier, place, policy, reach(tier, policy), state) } }
            <div class="row">
                { add(PolicyTier::User, users, "Add a policy") }
                { add(PolicyTier::Operator, all, "Add an operator policy") }
            </div>
        </>
    };
    state.memory.borrow_mut().reach = Some(cached);
    disclosure(&counted("Policies", all), body)
}

fn card(
    cx: &Cx,
    tier: PolicyTier,
    index: usize,
    policy: &PolicySpec,
    reach: &PolicyReach,
    state: &PanelState,
) -> Html {
    let form = Form::new(cx, move |edit| {
        Action::Edit(Edit::Policy(tier, index, edit))
    });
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
        match tier {
            PolicyTier::User => fields(&[
                definition.group(ArgumentGroup::DeadLetters),
                definition.group(ArgumentGroup::Alternate),
            ]),
            PolicyTier::Operator => help(
                "An operator policy applies as well as the ordinary one. Of two limits the smaller holds.",
            ),
        },
        definition.raw(),
    ]);
    let remove = cx.on_edit(Edit::RemovePolicy(tier, policy.name.clone()));
    html! {
        <div class="inspect-card stack">
            <div class="inspect-title">
                <h3>{ &*policy.name }</h3>
                { icon_button(icons::TRASH, "Remove the policy", state.choose(None, remove)) }
            </div>
            <div><div key={index * 2 + tier as usize} class="stack">{ body }</div></div>
        </div>
    }
}
