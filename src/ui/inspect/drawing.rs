//! With nothing selected: the drawing's title, its broker and its pace.

use yew::prelude::*;

use super::{PanelState, fields, help, more, policies};
use crate::broker::QueueType;
use crate::document::Settings;
use crate::editor::Action;
use crate::editor::edit::{Edit, SettingsEdit};
use crate::sim::Input;
use crate::ui::Cx;
use crate::ui::check::broker_chooser;
use crate::ui::widgets::{Field, Form, button, disclosure, icons, section, styled_button};

pub fn view(cx: &Cx, state: &PanelState) -> Html {
    let settings = &cx.editor.document().settings;
    let form = Form::new(cx, |edit| Action::Edit(Edit::Settings(edit)));
    let title = Field::new("Title").placeholder("Untitled");
    let plain = fields(&[
        help("Select a node or a binding to change it."),
        form.text(title, &settings.title, SettingsEdit::Title),
        broker_chooser(cx, Field::new("Broker").help(settings.dialect.evidence)),
        restart(cx),
    ]);
    fields(&[
        section("This drawing", plain),
        more(&[
            policies::view(cx, state),
            disclosure("Travel time, seed and vhost", rest(&form, settings)),
        ]),
    ])
}

fn restart(cx: &Cx) -> Html {
    let restart = cx.on(Action::Run(Input::RestartBroker));
    let gone = cx.editor.ghosts().values().any(|it| it.redeclarable);
    html! {
        <div class="field">
            <div class="row">
                { styled_button("button", Some(icons::RESTART), "Restart broker", restart) }
                if gone { { button("Redeclare all", cx.on(Action::Run(Input::RedeclareAll))) } }
            </div>
            { help("See what survives: durable queues, and the persistent messages in them.") }
        </div>
    }
}

fn rest(form: &Form<SettingsEdit>, settings: &Settings) -> Html {
    let travel = Field::new("Travel time, ms");
    let travel = travel.help(
        "How long a message takes over each leg of its journey. A real one takes next to nothing.",
    );
    let travel_ms = Some(settings.travel_ms.into());
    let seed = Field::new("Seed").help("Picks the messages that a failing consumer fails.");
    let vhost = Field::new("Virtual host")
        .amqp("vhost")
        .mono()
        .help("Where exports declare everything.");
    let queue_type = Field::new("Default queue type").amqp("default_queue_type");
    let queue_type = queue_type.help("The type of a durable queue that names none.");
    fields(&[
        form.whole(travel, travel_ms, SettingsEdit::TravelMs),
        form.whole(seed, Some(settings.seed.into()), SettingsEdit::Seed),
        form.text(vhost, &settings.vhost, SettingsEdit::Vhost),
        form.select(
            queue_type,
            &QueueType::ALL.map(QueueType::name),
            settings.default_queue_type.name(),
            SettingsEdit::DefaultQueueType,
        ),
    ])
}
