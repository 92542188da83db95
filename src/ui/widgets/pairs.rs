//! Rows of names and values, for headers and arguments. There is always an empty row to type in.

use web_sys::Element;
use yew::prelude::*;

use super::{icon_button_if, icons, prose, value_of};
use crate::broker::{Set, Table};
use crate::document::code;
use crate::document::json::{parse_value, show_value};
use crate::ui::{Commit, dom, typed};

const NAME: usize = 0;
const VALUE: usize = 1;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: AttrValue,
    pub table: Table,
    pub commit: Commit<Table>,
}

struct Row {
    /// Keeps its inputs, and so the focus, while rows come and go.
    key: u32,
    cells: [String; 2],
}

impl Row {
    fn is_blank(&self) -> bool {
        self.cells.iter().all(String::is_empty)
    }
}

/// A row's key and a column.
type Cell = (u32, usize);

/// The rows stay in the order they were typed in, which a table does not keep.
#[derive(Default)]
struct Rows {
    of: Table,
    rows: Vec<Row>,
    next_key: u32,
    /// The cell last typed in, until the rows are accepted.
    typed_in: Option<Cell>,
    refusal: Option<(Cell, String)>,
    marked: Option<Element>,
}

impl Rows {
    fn table(&self) -> Result<Table, (Cell, String)> {
        let mut table = Table::default();
        for row in self.rows.iter().filter(|row| !row.is_blank()) {
            let [name, value] = &row.cells;
            let fault = match table.get(name) {
                _ if name.is_empty() => format!("The value {} needs a name.", code(value)),
                Some(_) => format!("{} is here twice.", code(name)),
                None => {
                    table.insert(name, parse_value(value));
                    continue;
                }
            };
            return Err(((row.key, NAME), fault));
        }
        Ok(table)
    }

    fn push(&mut self, cells: [String; 2]) {
        self.next_key += 1;
        let key = self.next_key;
        self.rows.push(Row { key, cells });
    }

    /// Takes up a change made elsewhere. A new row that is not accepted yet stays.
    fn follow(&mut self, table: &Table) {
        let (of, unfinished) = (&self.of, self.typed_in.is_some());
        let mut shown = Set::default();
        self.rows.retain_mut(|row| {
            let [name, text] = &mut row.cells;
            let Some(value) = table.get(name) else {
                return (unfinished && of.get(name).is_none()) || row.is_blank();
            };
            if parse_value(text) != *value {
                *text = show_value(value);
            }
            shown.insert(name.clone())
        });
        let blank = self.rows.pop_if(|row| row.is_blank());
        for (name, value) in table.iter().filter(|it| !shown.contains(&**it.0)) {
            self.push([name.to_string(), show_value(value)]);
        }
        self.rows.extend(blank);
        self.of.clone_from(table);
        if self.table().as_ref() == Ok(table) {
            self.typed_in = None;
            self.refuse(None, None);
        }
    }

    fn refuse(&mut self, refusal: Option<(Cell, String)>, root: Option<Element>) {
        self.marked.take().inspect(|old| typed::mark(old, None));
        if let (Some(((key, column), reason)), Some(root)) = (&refusal, root) {
            let cell = format!("[data-row='{key}'] > :nth-child({})", column + 1);
            self.marked = root.query_selector(&cell).ok().flatten();
            self.marked
                .iter()
                .for_each(|it| typed::mark(it, Some(reason)));
        }
        self.refusal = refusal;
    }
}

#[component]
pub fn Pairs(props: &Props) -> Html {
    let (state, update) = (use_mut_ref(Rows::default), use_force_update());
    let root = use_node_ref();
    use_effect_with((), {
        let state = state.clone();
        move |()| move || _ = state.take().refusal.map(|it| typed::dropped(&it.1))
    });
    let mut rows = state.borrow_mut();
    if rows.of != props.table {
        rows.follow(&props.table);
    }
    if rows.rows.last().is_none_or(|row| !row.is_blank()) {
        rows.push(Default::default());
    }
    let hand_over = Callback::from({
        let (state, update, commit) = (state.clone(), update.clone(), props.commit.clone());
        let root = root.clone();
        move |()| {
            let Some(cell) = state.borrow().typed_in else {
                return;
            };
            let table = state.borrow().table();
            let outcome = table.and_then(|table| commit.emit(table).map_err(|why| (cell, why)));
            let mut rows = state.borrow_mut();
            rows.typed_in.take_if(|_| outcome.is_ok());
            rows.refuse(outcome.err(), root.cast());
            update.force_update();
        }
    });
    let cell = |place: usize, row: &Row, column: usize| {
        let (state, update, key) = (state.clone(), update.clone(), row.key);
        let oninput = move |event: InputEvent| {
            let mut rows = state.borrow_mut();
            if let Some(row) = rows.rows.iter_mut().find(|row| row.key == key) {
                row.cells[column] = value_of(&event).to_string();
            }
            rows.typed_in = Some((key, column));
            update.force_update();
        };
        // A name on the way to its value is half a row, and no reason to refuse anything yet.
        let value = format!("[data-row='{key}'] > input:placeholder-shown");
        let onfocusout = when(&hand_over, move |event: &FocusEvent| {
            column == VALUE || dom::closest(event.related_target(), &value).is_none()
        });
        let onchange = when(&hand_over, |event: &Event| !event.is_trusted());
        let onkeydown = when(&hand_over, |event: &KeyboardEvent| event.key() == "Enter");
        let part = ["name", "value"][column];
        let is_refused = matches!(rows.refusal, Some((cell, _)) if cell == (key, column));
        html! {
            <input aria-label={format!("{} {part} {}", props.label, place + 1)} placeholder={part}
                value={row.cells[column].clone()} aria-invalid={is_refused.then_some("true")}
                autocomplete="off" autocapitalize="off" spellcheck="false"
                {oninput} {onfocusout} {onchange} {onkeydown} />
        }
    };
    let line = |(place, row): (usize, &Row)| {
        let (state, key, root) = (state.clone(), row.key, root.clone());
        let remove = hand_over.reform(move |_| {
            let mut rows = state.borrow_mut();
            rows.rows.retain(|row| row.key != key);
            // The last row is the blank one, which stays.
            let blank = rows.rows.last().map(|row| (row.key, NAME));
            rows.typed_in = rows.typed_in.filter(|cell| cell.0 != key).or(blank);
            drop(rows);
            // The button is about to go. An input would raise a phone's keyboard.
            let last = |root: Element| root.query_selector(".pair:last-of-type button").ok()?;
            dom::focus(root.cast().and_then(last));
        });
        let removable = place + 1 < rows.rows.len();
        html! {
            <div {key} class="pair" data-row={key.to_string()}>
                { cell(place, row, NAME) }
                { cell(place, row, VALUE) }
                { icon_button_if(removable, icons::CLOSE, &format!("Remove row {}", place + 1), remove) }
            </div>
        }
    };
    html! {
        <div ref={root.clone()} class="pairs">
            <>{ for rows.rows.iter().enumerate().map(line) }</>
            if let Some((_, reason)) = &rows.refusal { <p class="field-error" role="alert">{ prose(reason) }</p> }
        </div>
    }
}

fn when<E>(then: &Callback<()>, wanted: impl Fn(&E) -> bool + 'static) -> Callback<E> {
    let then = then.clone();
    Callback::from(move |event| _ = wanted(&event).then(|| then.emit(())))
}
