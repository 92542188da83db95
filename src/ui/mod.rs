//! The page: Yew views, the canvas painter, storage and files. It knows no AMQP rule.
//! Its modules import each other in no circle.

mod activity;
mod announcer;
mod capacity;
mod check;
mod clicks;
mod code;
mod compare;
mod course;
mod crash;
mod dialogs;
mod dom;
mod expectations;
mod files;
mod focus;
mod handle;
mod house;
mod inspect;
mod interop;
mod keyboard;
mod live;
mod navigation;
mod outline;
mod paint;
mod panel;
mod publish;
mod resizer;
mod share;
mod stage;
mod storage;
mod survey;
mod timeline;
mod tools;
mod topbar;
mod typed;
mod why;
mod widgets;

use gloo::utils::document;
use yew::prelude::*;

use crate::editor::{Action, Dialog, Notice};
pub use handle::{Commit, Cx, Handle, PageProps};
use handle::{Pace, use_pace};
pub use interop::show_at_once;

/// Replaces the splash with the page, and returns once the address's drawing is shown.
pub async fn start() -> Handle {
    let handle = Handle::new(dom::address_asks("embed"));
    crash::watch();
    navigation::follow(handle.clone(), true).await;
    navigation::listen(&handle);
    keyboard::listen(&handle);
    clicks::listen(&handle);
    focus::listen();
    let tell = |handle: &Handle, text| handle.send(Action::Notify(Notice::info(text)));
    typed::on_dropped(handle.cx().run::<String>(tell));
    interop::listen(&handle);
    live::connect(&handle);
    course::listen(&handle);
    let root = document().get_element_by_id("app");
    let root = root.expect("index.html has an element for the page");
    let props = handle.cx().props();
    yew::Renderer::<App>::with_root_and_props(root, props).render();
    // Yew renders in slices. The stage is ready once it has been placed.
    while !handle.painter.borrow().is_mounted() {
        gloo::timers::future::TimeoutFuture::new(0).await;
    }
    handle
}

#[component]
fn App(props: &PageProps) -> Html {
    use_pace(&props.handle, Pace::Panels);
    let cx = &props.handle.cx();
    let editor = &*cx.editor;
    let own_title = match (&*editor.document().settings.title, editor.import()) {
        ("", Some(import)) => import.file.to_string(),
        (title, _) => title.into(),
    };
    let title = cx.course.title().unwrap_or(own_title);
    use_effect_with(title.clone(), |title| match title.as_str() {
        "" => document().set_title("AMQP Playground"),
        _ => document().set_title(&format!("{title} · AMQP Playground")),
    });
    use_effect(focus::rescue);
    let drawing = std::rc::Rc::as_ptr(editor.document());
    use_effect_with((drawing, editor.screen.prompt.is_some()), |(_, asking)| {
        if !asking {
            typed::offer_again(".panel");
        }
    });
    let activity = cx
        .course
        .builds()
        .map(|builds| if builds { "building" } else { "watching" });
    let classes = classes!(
        "app",
        cx.handle.embedded.then_some("embedded"),
        editor.screen.presenting.then_some("presenting"),
        editor.screen.panel_raised.then_some("raised"),
        editor.comparison().map(|_| "comparing"),
        (editor.screen.panel_closed && editor.comparison().is_none()).then_some("closed"),
        activity,
        (!cx.course.offers("publish")).then_some("no-publish"),
        (!cx.course.offers("all")).then_some("few-tools"),
    );
    html! {
        <div class={classes}>
            { topbar::view(cx, &title) }
            <main>
                <stage::Stage ..cx.props() />
                { live::banner(cx) }
                <div class="dock">
                    { publish::view(cx) }
                    <timeline::Timeline ..cx.props() />
                </div>
            </main>
            { panel::view(cx) }
            { dialogs::view(cx) }
            // That dialog would cover it, and so shows it itself.
            if cx.editor.screen.dialog != Some(Dialog::Paste) { { interop::progress(cx) } }
            <announcer::Announcer ..cx.props() />
        </div>
    }
}
