//! The step editor's fields, as `www/lessons/editor.json` lays them out.
//!
//! A form is a list. Each entry edits the field `key` with the control `as`, or includes another
//! `form`, perhaps behind a `fold`.

use serde_json::Value as Json;
use yew::prelude::*;

use super::author::send;
use crate::broker::{Table, Text};
use crate::course::{AuthorAction, Authoring, Change, CourseAction};
use crate::document::json::{
    items, number_to_json, parse_json, table_from_json, table_to_json, words,
};
use crate::document::saved::draft_to_json;
use crate::ui::widgets::{
    Field, disclosure, icon_button, icon_button_if, icons, prose, styled_button,
};
use crate::ui::{Commit, Cx};

/// The value of a list's first line, which adds nothing. No name is this.
const NOTHING: &str = "\n";

type Path = Vec<String>;

pub struct Forms<'a> {
    pub cx: &'a Cx<'a>,
    pub layout: &'a Json,
    pub authoring: &'a Authoring,
}

fn below(path: &[String], part: &str) -> Path {
    [path, &[part.into()]].concat()
}

impl Forms<'_> {
    pub fn view(&self, form: &str, value: &Json, path: &[String]) -> Html {
        let entry = |entry: &Json| match (entry["key"].as_str(), entry["fold"].as_str()) {
            (Some(key), _) => self.control(entry, &value[key], below(path, key)),
            (None, Some(fold)) => disclosure(fold, self.view(words(&entry["form"]), value, path)),
            (None, None) => self.view(words(&entry["form"]), value, path),
        };
        items(&self.layout[form]).iter().map(entry).collect()
    }

    fn commit(&self, path: &Path) -> Commit<Change> {
        let (handle, path) = (self.cx.handle.clone(), path.clone());
        Callback::from(move |change| {
            handle.in_course(CourseAction::Author(AuthorAction::Change(
                path.clone(),
                change,
            )))
        })
    }

    fn click(&self, path: &Path, change: Change) -> Callback<MouseEvent> {
        send(self.cx, AuthorAction::Change(path.clone(), change))
    }

    fn control(&self, entry: &Json, given: &Json, path: Path) -> Html {
        let value = if given.is_null() {
            &entry["default"]
        } else {
            given
        };
        let field = Field::new(words(&entry["label"])).help(words(&entry["help"]));
        let field = field.placeholder(words(&entry["empty"]));
        let set = self.commit(&path).reform(Change::Set);
        let text = set.reform(|text: Text| (!text.is_empty()).then_some(&*text).into());
        match words(&entry["as"]) {
            "text" => field.text(words(value), text),
            "key" => field.mono().text(words(value), text),
            "area" => field.area(words(value), text),
            "lines" => lines(field, value, set, false),
            "toggle" => field.toggle(*value == true, set.reform(Json::Bool)),
            "number" => {
                let default = entry["default"].clone();
                let number = move |it: Option<f64>| it.map_or(default.clone(), number_to_json);
                field.number(value.as_f64(), set.reform(number))
            }
            "pairs" => {
                let table = table_from_json(value).unwrap_or_default();
                field.pairs(&table, set.reform(|table: Table| table_to_json(&table)))
            }
            "choice" => {
                let (mut options, chosen) = (self.options(entry), words(value));
                if options.iter().all(|option| option.0 != chosen) {
                    options.push((chosen.into(), chosen.into()));
                }
                let chosen_one = |it: Text| (&*it != NOTHING).then_some(&*it).into();
                field.select(&options, chosen, set.reform(chosen_one))
            }
            "names" => self.names(entry, value, &path),
            "by name" => self.by_name(entry, value, &path),
            "list" => self.list(entry, value, &path),
            _ => self.view(words(&entry["form"]), value, &path),
        }
    }

    /// The entry's own `options`, and the names of the step's nodes of the kinds that it is `of`.
    fn options(&self, entry: &Json) -> Vec<(String, String)> {
        let own = items(&entry["options"]).iter();
        let mut options: Vec<_> = own
            .map(|it| (words(&it[0]).into(), words(&it[1]).into()))
            .collect();
        let step = self.authoring.step();
        let mut known = crate::broker::Set::default();
        for node in step
            .solution
            .nodes
            .values()
            .chain(step.drawing.nodes.values())
        {
            let is_wanted = words(&entry["of"]).contains(node.kind.noun());
            if is_wanted && !node.name.is_empty() && known.insert(&*node.name) {
                options.push((node.name.to_string(), node.name.to_string()));
            }
        }
        options
    }

    /// A list of what is not yet `taken`, from which one more is added.
    fn adder(&self, entry: &Json, taken: &dyn Fn(&str) -> bool, add: Commit<Text>) -> Html {
        let mut options = self.options(entry);
        options.retain(|option| !taken(&option.0));
        options.insert(0, (NOTHING.into(), "Add…".into()));
        let field = Field::new(words(&entry["label"])).help(words(&entry["help"]));
        field.select(&options, NOTHING, add)
    }

    fn names(&self, entry: &Json, value: &Json, path: &Path) -> Html {
        let chip = |(at, name): (usize, &Json)| {
            let remove = self.click(&below(path, &at.to_string()), Change::Set(Json::Null));
            html! { <span class="author-name">{ words(name) }{ icon_button(icons::CLOSE, &format!("Remove {}", words(name)), remove) }</span> }
        };
        let add = self
            .commit(path)
            .reform(|name: Text| Change::Append((&*name).into()));
        let taken = |name: &str| items(value).iter().any(|it| it == name);
        html! {
            <div>
                { self.adder(entry, &taken, add) }
                <div class="author-chips">{ for items(value).iter().enumerate().map(chip) }</div>
            </div>
        }
    }

    /// For each name, a sentence or else the rules for what that queue must get.
    fn by_name(&self, entry: &Json, value: &Json, path: &Path) -> Html {
        let row = |(name, value): (&String, &Json)| {
            let path = below(path, name);
            let set = self.commit(&path).reform(Change::Set);
            let body = match entry["new"] == "solution" {
                false => Field::new("What to say")
                    .text(words(value), set.reform(|it: Text| (&*it).into())),
                true => {
                    let choose = set.reform(|on| {
                        if on {
                            "solution".into()
                        } else {
                            Json::Array(Vec::new())
                        }
                    });
                    let rules = Field::new("Exactly what matches one of these")
                        .help(words(&entry["rules"]));
                    html! {
                        <>
                            { Field::new("What it gets in the solution").toggle(value.is_string(), choose) }
                            if !value.is_string() { { lines(rules.mono(), value, set, true) } }
                        </>
                    }
                }
            };
            self.item(name, &path, None, body)
        };
        let (handle, path, new) = (self.cx.handle.clone(), path.clone(), entry["new"].clone());
        let add = Callback::from(move |name: Text| {
            let change = AuthorAction::Change(below(&path, &name), Change::Set(new.clone()));
            handle.in_course(CourseAction::Author(change))
        });
        html! {
            <>
                { self.adder(entry, &|name| !value[name].is_null(), add) }
                { for value.as_object().into_iter().flatten().map(row) }
            </>
        }
    }

    /// Each kind of item is known by the field that it `has`, and starts as `new`.
    fn list(&self, entry: &Json, value: &Json, path: &Path) -> Html {
        let kinds = items(&self.layout[words(&entry["kinds"])]);
        let row = |(at, item): (usize, &Json)| {
            let kind = kinds
                .iter()
                .find(|kind| !item[words(&kind["has"])].is_null())?;
            let path = below(path, &at.to_string());
            let body = self.view(words(&kind["form"]), item, &path);
            Some(self.item(words(&kind["label"]), &path, Some(at), body))
        };
        let add = |kind: &Json| {
            let mut new = kind["new"].clone();
            let first = &mut new[words(&kind["has"])];
            if kind["of"] == "message" {
                *first = draft_to_json(&self.cx.editor.composer.draft);
            } else if first.is_null() {
                *first = self.options(kind).first()?.0.as_str().into();
            }
            let add = self.click(path, Change::Append(new));
            Some(styled_button(
                "chip",
                Some(icons::PLUS),
                words(&kind["label"]),
                add,
            ))
        };
        html! {
            <fieldset class="field author-list">
                <legend class="field-label">{ words(&entry["label"]) }</legend>
                { for items(value).iter().enumerate().filter_map(row) }
                <div class="author-chips">{ for kinds.iter().filter_map(add) }</div>
                <p class="field-help">{ prose(words(&entry["help"])) }</p>
            </fieldset>
        }
    }

    fn item(&self, title: &str, path: &Path, place: Option<usize>, body: Html) -> Html {
        let raise = |at: usize| {
            icon_button_if(
                at > 0,
                icons::UP,
                "Move up",
                self.click(path, Change::Raise),
            )
        };
        html! {
            <div class="author-item stack" role="group" aria-label={title.to_string()}>
                <div class="author-row">
                    <strong>{ title }</strong>
                    { place.map(raise) }
                    { icon_button(icons::TRASH, "Remove", self.click(path, Change::Set(Json::Null))) }
                </div>
                { body }
            </div>
        }
    }
}

/// A list of texts, one a line. With `has_json`, a line may be JSON.
fn lines(field: Field, value: &Json, set: Commit<Json>, has_json: bool) -> Html {
    let is_json = move |line: &str| has_json && line.trim_start().starts_with(['{', '[', '"']);
    let show = |item: &Json| match item.as_str() {
        Some(line) if !line.is_empty() && !is_json(line) => line.into(),
        _ => item.to_string(),
    };
    let shown: Vec<String> = items(value).iter().map(show).collect();
    let commit = Callback::from(move |typed: Text| {
        let mut list = Vec::new();
        for line in typed.lines().filter(|line| !line.trim().is_empty()) {
            list.push(match is_json(line) {
                true => parse_json(line).map_err(|error| error.0)?,
                false => line.into(),
            });
        }
        set.emit(Json::Array(list))
    });
    field.area(&shown.join("\n"), commit)
}
