//! Typing a rate, and taking up Capacity's offer.

use super::*;
use crate::analysis::capacity::DEFAULT_EXCHANGE;
use crate::interop::Format;

impl User {
    /// Each producer's rate.
    fn type_rate(&mut self, exchange: Id, rate: f64) -> Vec<f64> {
        self.edit(Edit::AddTraffic(exchange, rate, 100)).unwrap();
        let producers = self.editor.document().producers();
        producers.map(|(.., it)| it.rate).collect()
    }
}

#[test]
fn a_typed_rate_goes_to_the_producers_that_an_exchange_has() {
    for (producers, rates) in [
        ("", &[60.0][..]),
        ("; app >> x k 1", &[60.0]),
        ("; app >> x k 1; other >> x k 2", &[30.0, 30.0]),
        ("; y:fanout; app >> x k 1; app >> y k 2", &[120.0]),
    ] {
        let mut user = User::new(&format!("x:direct; x -[k]-> q{producers}"));
        user.type_rate(user.id("x"), 10.0);
        assert_eq!(user.type_rate(user.id("x"), 60.0), rates, "{producers}");
        assert_eq!(user.editor.capacity().enqueues_per_s, 60.0);
    }
}

#[test]
fn queues_alone_take_a_rate_by_the_default_exchange() {
    let mut user = User::new("a; b");
    for rate in [10.0, 60.0] {
        assert_eq!(user.type_rate(DEFAULT_EXCHANGE, rate), [rate]);
        assert_eq!(user.editor.capacity().enqueues_per_s, rate);
    }
}

#[test]
fn a_program_sends_what_was_kept_and_no_invented_traffic() {
    let programs = |user: &User| {
        let write = |name| {
            Format::from_name(name)
                .unwrap()
                .write(user.editor.document())
        };
        ["python", "go"].map(write)
    };
    let mut user = User::new("x:direct; x -[k]-> q");
    let before = programs(&user);
    user.type_rate(user.id("x"), 10.0);
    assert_eq!(programs(&user), before);
    user.publish("k", "my own");
    user.act(Action::Keep);
    assert!(programs(&user).iter().all(|it| it.contains("my own")));
}

#[test]
fn before_and_after_stay_for_as_long_as_they_hold() {
    let mut user = User::new("");
    let example = saved::from_text(include_str!("../../../www/examples/capacity.json"));
    user.act(Action::Open(example.unwrap().document));
    let totals = |user: &User| user.editor.capacity().totals(Default::default());
    let before = totals(&user);
    user.edit(Edit::ConvertToDirect).unwrap();
    let (kept, made) = user.editor.converted().unwrap();
    assert_eq!(
        (*kept, made.after.totals(Default::default())),
        (before, totals(&user))
    );
    user.act(Action::Undo);
    assert!(user.editor.converted().is_none());
    user.act(Action::Redo);
    assert!(user.editor.converted().is_some());
}
