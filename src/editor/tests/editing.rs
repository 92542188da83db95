use super::*;
use crate::broker::PolicyTier::User as UserTier;
use crate::broker::{Table, Value};
use crate::document::{Device, Node, Reaction};
use crate::editor::edit::{ConsumerEdit, MessageEdit, PolicyEdit, SettingsEdit, TableEdit};
use crate::explain::{header_use, policy_reach, set_by_policy, winning_policy};

const SHOP: &str = "x:topic; x -[a.#]-> q; other; q => c; app >> x first 1; app >> x second 2";

impl User {
    fn change(&mut self, names: &[&str], edit: NodeEdit) -> Result<(), String> {
        let ids = names.iter().map(|name| self.id(name)).collect();
        self.edit(Edit::Nodes(ids, edit))
    }

    fn node(&self, name: &str) -> &Node {
        &self.editor.document().nodes[&self.id(name)]
    }

    fn script(&self) -> Vec<&str> {
        let messages = &self.node("app").producer().unwrap().messages;
        messages.iter().map(|draft| &*draft.routing_key).collect()
    }
}

fn table(pairs: &[(&str, Value)]) -> Table {
    let mut table = Table::default();
    for (name, value) in pairs {
        table.insert(name, value.clone());
    }
    table
}

#[test]
fn a_number_that_does_not_fit_is_refused_in_words() {
    let mut user = User::new(SHOP);
    let on = |name, edit| Edit::Nodes(vec![user.id(name)], edit);
    let consumer = |edit| on("c", NodeEdit::Consumer(edit));
    let producer = |edit| on("app", NodeEdit::Producer(edit));
    let message = |edit| producer(ProducerEdit::Message(0, edit));
    let cases = [
        (
            consumer(ConsumerEdit::Prefetch(Some(65_536.0))),
            "from 0 to 65,535",
        ),
        (consumer(ConsumerEdit::WorkMs(Some(1.5))), "a whole number"),
        (consumer(ConsumerEdit::Priority(Some(1e17))), "too large"),
        (
            consumer(ConsumerEdit::Wants("a\n".repeat(1_001).into())),
            "1,000 patterns",
        ),
        (
            consumer(ConsumerEdit::Wants("a".repeat(256).into())),
            "255 bytes",
        ),
        (
            producer(ProducerEdit::Rate(None)),
            "from 0.001 to 1,000,000",
        ),
        (message(MessageEdit::Priority(Some(256.0))), "from 0 to 255"),
        (message(MessageEdit::Expiration(Some(-1.0))), "from 0 to"),
        (
            Edit::Settings(SettingsEdit::TravelMs(Some(60_001.0))),
            "from 0 to 60,000",
        ),
        (Edit::StackSize(user.id("q"), Some(0.0)), "from 1 to"),
    ];
    for (edit, reason) in cases {
        let error = user.edit(edit).unwrap_err();
        assert!(error.contains(reason), "{error}");
    }
    assert!(!user.editor.history.can_undo());
}

#[test]
fn an_emptied_setting_goes_back_to_its_default() {
    let mut user = User::new(SHOP);
    let usual = user.editor.document().settings.clone();
    for [set, clear] in [
        [Some(5.0), None].map(SettingsEdit::TravelMs),
        [Some(5.0), None].map(SettingsEdit::Seed),
        ["shop".into(), "".into()].map(SettingsEdit::Vhost),
    ] {
        user.edit(Edit::Settings(set)).unwrap();
        assert_ne!(user.editor.document().settings, usual);
        user.edit(Edit::Settings(clear)).unwrap();
        assert_eq!(user.editor.document().settings, usual);
    }
}

#[test]
fn an_edit_of_a_closed_stack_reaches_every_member_in_one_step() {
    let mut user = User::new("q");
    let transient = |user: &User| {
        user.editor
            .document()
            .queues()
            .filter(|q| !q.2.durable)
            .count()
    };
    let lead = user.id("q");
    user.edit(Edit::StackSize(lead, Some(3.0))).unwrap();
    let edit = Edit::Nodes(vec![lead], NodeEdit::Durable(false));
    user.edit(edit.clone()).unwrap();
    assert_eq!(transient(&user), 3);
    user.act(Action::Undo);
    user.act(Action::ToggleStack(lead));
    user.edit(edit).unwrap();
    assert_eq!(transient(&user), 1);
}

#[test]
fn several_queues_get_only_the_arguments_that_were_changed() {
    let mut user = User::new(SHOP);
    let limit = TableEdit::Number("x-max-length", Some(5.0));
    user.change(&["other"], NodeEdit::Arguments(limit)).unwrap();
    let ttl = ("x-message-ttl", Value::Int(9));
    let rewrite = TableEdit::Rewrite(Table::default(), table(std::slice::from_ref(&ttl)));
    user.change(&["q", "other"], NodeEdit::Arguments(rewrite))
        .unwrap();
    let arguments = |name| &user.node(name).queue().unwrap().arguments;
    assert_eq!(arguments("q").len(), 1);
    assert_eq!(
        *arguments("other"),
        table(&[("x-max-length", Value::Int(5)), ttl])
    );
}

#[test]
fn a_dead_letter_key_goes_with_its_exchange() {
    let mut user = User::new(SHOP);
    for edit in [
        TableEdit::Set("x-dead-letter-exchange", Some("x".into())),
        TableEdit::Set("x-dead-letter-routing-key", Some("dead".into())),
        TableEdit::Set("x-dead-letter-exchange", None),
    ] {
        user.change(&["q"], NodeEdit::Arguments(edit)).unwrap();
    }
    assert!(user.node("q").queue().unwrap().arguments.is_empty());
}

#[test]
fn new_headers_keep_the_match_mode_and_ignored_ones_are_named() {
    let mut user = User::new("x:headers; x -[]-> q");
    let id = *user.editor.document().bindings.keys().next().unwrap();
    let pairs = table(&[("kind", "door".into()), ("x-room", "hall".into())]);
    for edit in [
        TableEdit::match_mode("any".into()),
        TableEdit::Conditions(pairs.clone()),
    ] {
        user.edit(Edit::BindingArguments(id, edit)).unwrap();
    }
    let document = user.editor.document();
    let used = header_use(document, &document.bindings[&id]);
    assert_eq!((used.mode, used.pairs), ("any", pairs));
    assert!(used.about_pairs.ends_with("in this mode: `x-room`."));
}

#[test]
fn a_script_is_rearranged_and_goes_with_its_connection() {
    let mut user = User::new(SHOP);
    for edit in [
        ProducerEdit::SwapMessages(0, 1),
        ProducerEdit::SwapMessages(1, 2),
        ProducerEdit::RemoveMessage(2),
        ProducerEdit::Message(1, MessageEdit::Key("last".into())),
    ] {
        user.change(&["app"], NodeEdit::Producer(edit)).unwrap();
    }
    assert_eq!(user.script(), ["second", "last"]);
    user.edit(Edit::Unlink(user.id("app"), user.id("x")))
        .unwrap();
    assert!(user.script().is_empty() && user.node("app").links().is_empty());
}

#[test]
fn a_consumer_that_nacks_stops_acking_automatically() {
    let mut user = User::new(SHOP);
    for (reaction, automatic) in [(Reaction::Ack, true), (Reaction::Reject, false)] {
        user.change(&["c"], NodeEdit::Consumer(ConsumerEdit::Reaction(reaction)))
            .unwrap();
        assert_eq!(user.node("c").consumer().unwrap().auto_ack, automatic);
    }
}

#[test]
fn the_first_actuator_brings_the_house_in_the_same_step() {
    let mut user = User::new(SHOP);
    let door = ConsumerEdit::Device(Some(Device::Door));
    user.change(&["c"], NodeEdit::Consumer(door)).unwrap();
    let actuator = user.node("c").consumer().unwrap().actuator.as_ref();
    assert_eq!(&*actuator.unwrap().room, "garage");
    assert!(user.editor.document().has_house());
    user.act(Action::Undo);
    assert!(!user.editor.document().has_house());
}

#[test]
fn policies_say_where_they_win_and_lose() {
    let mut user = User::new("a; b");
    for edit in [
        Edit::AddPolicy(UserTier),
        Edit::AddPolicy(UserTier),
        Edit::Policy(UserTier, 1, PolicyEdit::Pattern("^a".into())),
        Edit::Policy(UserTier, 1, PolicyEdit::Priority(Some(1.0))),
    ] {
        user.edit(edit).unwrap();
    }
    let editor = &user.editor;
    assert_eq!(
        policy_reach(editor.routes(), editor.document(), UserTier)["policy1"].sentence(),
        "It wins on `b`. It loses on `a` (to `policy2`)."
    );
    let in_force = editor
        .routes()
        .in_force(editor.declared(user.id("a")).unwrap());
    assert!(
        winning_policy(&in_force)
            .unwrap()
            .starts_with("Policy `policy2` wins over `policy1`.")
    );
    assert_eq!(
        set_by_policy(&in_force, "message-ttl").unwrap(),
        "Policy `policy2` sets it to `60000`."
    );
    user.edit(Edit::RemovePolicy(UserTier, "policy2".into()))
        .unwrap();
    assert_eq!(user.editor.document().policies.len(), 1);
}

#[test]
fn typed_traffic_adds_a_producer_and_a_fix_says_that_it_worked() {
    let mut user = User::new("x:direct; x -[k]-> q");
    user.edit(Edit::AddTraffic(user.id("x"), 50.0, 10)).unwrap();
    assert_eq!(user.node("traffic").producer().unwrap().rate, 50.0);

    let mut user = User::new("x:direct; app >> x lost body");
    let fix = user.editor.findings().iter().find_map(|it| it.fix.clone());
    user.edit(Edit::Fix(fix.unwrap())).unwrap();
    assert!(user.editor.history.can_undo());
    assert!(user.editor.screen.notice.unwrap().text.starts_with("Fixed"));
}
