//! A labelled control that hands over its value when the user is done, and shows a refusal.

use std::sync::atomic::{AtomicU32, Ordering};

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::pairs::Pairs;
use super::{checked, parse_number, prose, value_of};
use crate::broker::{Table, Text};
use crate::ui::Commit;
use crate::ui::typed::{dropped, mark};

#[derive(Clone, Default, PartialEq)]
pub struct Field {
    label: AttrValue,
    help: AttrValue,
    amqp: AttrValue,
    placeholder: AttrValue,
    mono: bool,
    ignored: bool,
    on_type: Option<Callback<Text>>,
}

#[derive(Clone, PartialEq)]
enum Control {
    Text,
    Number,
    Area,
    Toggle,
    /// Each option's value, and what it says.
    Select(Vec<(String, String)>),
}

impl Field {
    pub fn new(label: &str) -> Self {
        Self {
            label: label.to_string().into(),
            ..Self::default()
        }
    }

    /// A name or key, with a warning in place of its help if it starts or ends with a space.
    pub fn exact(label: &str, value: &str, help: &str) -> Self {
        Self::new(label).mono().help(match value.trim() == value {
            true => help,
            false => "This starts or ends with a space, and the space counts.",
        })
    }

    /// A line of plain help, in which `backticks` mark code.
    pub fn help(mut self, help: &str) -> Self {
        self.help = help.to_string().into();
        self
    }

    /// What a broker calls it.
    pub fn amqp(mut self, name: &str) -> Self {
        self.amqp = name.to_string().into();
        self
    }

    pub fn placeholder(mut self, text: &str) -> Self {
        self.placeholder = text.to_string().into();
        self
    }

    pub fn mono(mut self) -> Self {
        self.mono = true;
        self
    }

    /// Dims a setting that has no effect.
    pub fn ignored(mut self, ignored: bool) -> Self {
        self.ignored = ignored;
        self
    }

    pub fn on_type(mut self, callback: Callback<Text>) -> Self {
        self.on_type = Some(callback);
        self
    }

    fn view(self, control: Control, value: String, commit: Commit<Text>) -> Html {
        html! { <Labelled field={self} {control} {value} {commit} /> }
    }

    pub fn text(self, value: &str, commit: Commit<Text>) -> Html {
        self.view(Control::Text, value.into(), commit)
    }

    pub fn area(self, value: &str, commit: Commit<Text>) -> Html {
        self.view(Control::Area, value.into(), commit)
    }

    /// Empty means none.
    pub fn number(self, value: Option<f64>, commit: Commit<Option<f64>>) -> Html {
        let commit = Callback::from(move |typed: Text| commit.emit(read_number(&typed)?));
        let shown = value.map(|number| number.to_string()).unwrap_or_default();
        self.view(Control::Number, shown, commit)
    }

    /// Each option is its value and what it says.
    pub fn select(
        self,
        options: &[(impl AsRef<str>, impl AsRef<str>)],
        chosen: &str,
        commit: Commit<Text>,
    ) -> Html {
        let options = options
            .iter()
            .map(|(value, text)| (value.as_ref().into(), text.as_ref().into()));
        self.view(Control::Select(options.collect()), chosen.into(), commit)
    }

    pub fn toggle(self, on: bool, commit: Commit<bool>) -> Html {
        let commit = Callback::from(move |value: Text| commit.emit(&*value == "true"));
        self.view(Control::Toggle, on.to_string(), commit)
    }

    pub fn pairs(self, table: &Table, commit: Commit<Table>) -> Html {
        html! {
            <fieldset class={self.classes()}>
                <legend class="field-label">{ &self.label }{ self.amqp_name() }</legend>
                <Pairs label={&self.label} table={table.clone()} {commit} />
                if !self.help.is_empty() { <p class="field-help">{ prose(&self.help) }</p> }
            </fieldset>
        }
    }

    fn classes(&self) -> Classes {
        classes!(
            "field",
            self.mono.then_some("mono"),
            self.ignored.then_some("ignored")
        )
    }

    fn amqp_name(&self) -> Option<Html> {
        (!self.amqp.is_empty()).then(|| html! { <code>{ &self.amqp }</code> })
    }
}

fn read_number(typed: &str) -> Result<Option<f64>, String> {
    let digits = typed.replace([' ', '_', '\u{a0}'], "");
    if digits.contains(',') {
        return Err("A comma can mean thousands or a fraction. Write `1000` or `1.5`.".into());
    }
    let number = parse_number(&digits);
    match number {
        None if !digits.is_empty() => Err("This must be a number.".into()),
        _ => Ok(number),
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    field: Field,
    control: Control,
    value: String,
    commit: Commit<Text>,
}

/// What was typed over which value, and why it was refused.
#[derive(Default)]
struct Typed {
    over: String,
    text: Option<Text>,
    error: Option<String>,
}

#[component]
fn Labelled(props: &Props) -> Html {
    let (field, control, value) = (&props.field, &props.control, &props.value);
    static FIELDS: AtomicU32 = AtomicU32::new(0);
    let id = use_memo((), |()| FIELDS.fetch_add(1, Ordering::Relaxed));
    let (typed, update) = (use_mut_ref(Typed::default), use_force_update());
    let element = use_node_ref();
    if typed.borrow().over != *value {
        typed.replace(Typed {
            over: value.clone(),
            ..Typed::default()
        });
    }
    let is_toggle = *control == Control::Toggle;
    let is_choice = is_toggle || matches!(control, Control::Select(_));
    use_effect({
        let (element, value, typed) = (element.clone(), value.clone(), typed.clone());
        // A refused choice must spring back, which attributes alone do not do.
        move || match element.cast::<Element>() {
            Some(it) if is_toggle => it
                .unchecked_ref::<HtmlInputElement>()
                .set_checked(value == "true"),
            Some(it) if is_choice => it.unchecked_ref::<HtmlSelectElement>().set_value(&value),
            Some(it) => mark(&it, typed.borrow().error.as_deref()),
            None => {}
        }
    });
    use_effect_with((), {
        let typed = typed.clone();
        move |()| {
            move || {
                _ = typed
                    .take()
                    .error
                    .filter(|_| !is_choice)
                    .map(|it| dropped(&it))
            }
        }
    });
    let onchange = Callback::from({
        let (typed, update, commit) = (typed.clone(), update.clone(), props.commit.clone());
        move |event: Event| {
            let text = match is_toggle {
                true => checked(&event).to_string().into(),
                false if is_choice || typed.borrow().text.is_some() => value_of(&event),
                false => return,
            };
            let error = commit.emit(text).err();
            if !is_choice {
                mark(&event.target_unchecked_into(), error.as_deref());
            }
            let mut typed = typed.borrow_mut();
            typed.text.take_if(|_| error.is_none());
            typed.error = error;
            update.force_update();
        }
    });
    let oninput = Callback::from({
        let (typed, on_type) = (typed.clone(), field.on_type.clone());
        move |event: InputEvent| {
            typed.borrow_mut().text = Some(value_of(&event));
            update.force_update();
            on_type
                .iter()
                .for_each(|callback| callback.emit(value_of(&event)));
        }
    });
    let typed = typed.borrow();
    let (id, about) = (
        AttrValue::from(format!("field-{id}")),
        AttrValue::from(format!("about-{id}")),
    );
    let shown = typed.text.as_deref().unwrap_or(value).to_string();
    let invalid = typed.error.is_some().then_some("true");
    let placeholder = (!field.placeholder.is_empty()).then(|| field.placeholder.clone());
    let input = match control {
        Control::Text | Control::Number => html! {
            <input ref={element} id={&id} value={shown} {placeholder} aria-describedby={&about} aria-invalid={invalid}
                inputmode={(*control == Control::Number).then_some("decimal")}
                autocomplete="off" autocapitalize="off" spellcheck="false" {oninput} {onchange} />
        },
        Control::Area => html! {
            <textarea ref={element} id={&id} rows="4" value={shown} {placeholder} aria-describedby={&about}
                aria-invalid={invalid} {oninput} {onchange} />
        },
        Control::Toggle => html! {
            <input ref={element} id={&id} type="checkbox" checked={value == "true"} aria-describedby={&about} {onchange} />
        },
        Control::Select(options) => html! {
            <select ref={element} id={&id} aria-describedby={&about} {onchange}>
                for (option, text) in options {
                    <option value={option.clone()} selected={option == value}>{ text }</option>
                }
            </select>
        },
    };
    html! {
        <div class={classes!(field.classes(), is_toggle.then_some("toggle"))}>
            <div class="field-label"><label for={id}>{ &field.label }</label>{ field.amqp_name() }</div>
            { input }
            <div id={about} class="field-about">
                if let Some(error) = &typed.error { <p class="field-error" role="alert">{ prose(error) }</p> }
                if !field.help.is_empty() { <p class="field-help">{ prose(&field.help) }</p> }
            </div>
        </div>
    }
}
