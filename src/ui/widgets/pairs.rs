//! Rows of names and values, for headers and arguments. There is always an empty row to type in.

use yew::prelude::*;

use super::{icon_button_if, icons, prose, value_of};
use crate::broker::Table;
use crate::document::code;
use crate::document::json::{parse_value, show_value};
use crate::ui::Commit;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: AttrValue,
    pub table: Table,
    pub commit: Commit<Table>,
}

/// The rows stay in the order they were typed in, which a table does not keep.
#[derive(Default)]
struct Rows {
    of: Table,
    cells: Vec<[String; 2]>,
    error: Option<String>,
}

impl Rows {
    fn table(&self) -> Result<Table, String> {
        let mut table = Table::default();
        for [name, value] in self.cells.iter().filter(|[name, _]| !name.is_empty()) {
            if table.get(name).is_some() {
                return Err(format!("{} is here twice.", code(name)));
            }
            table.insert(name, parse_value(value));
        }
        Ok(table)
    }
}

#[component]
pub fn Pairs(props: &Props) -> Html {
    let (state, update) = (use_mut_ref(Rows::default), use_force_update());
    let mut rows = state.borrow_mut();
    if rows.of != props.table && rows.table().as_ref() != Ok(&props.table) {
        let cells = props
            .table
            .iter()
            .map(|(name, value)| [name.to_string(), show_value(value)]);
        (rows.cells, rows.error) = (cells.collect(), None);
    }
    rows.of.clone_from(&props.table);
    if rows.cells.last().is_none_or(|[name, _]| !name.is_empty()) {
        rows.cells.push(Default::default());
    }
    let hand_over = Callback::from({
        let (state, update, commit) = (state.clone(), update.clone(), props.commit.clone());
        move |removed: Option<usize>| {
            if let Some(row) = removed {
                state.borrow_mut().cells.remove(row);
            }
            let table = state.borrow().table();
            let error = table.and_then(|table| commit.emit(table)).err();
            state.borrow_mut().error = error;
            update.force_update();
        }
    });
    let cell = |row: usize, column: usize| {
        let (state, update) = (state.clone(), update.clone());
        let oninput = move |event: InputEvent| {
            state.borrow_mut().cells[row][column] = value_of(&event).to_string();
            update.force_update();
        };
        let part = ["name", "value"][column];
        html! {
            <input aria-label={format!("{} {part} {}", props.label, row + 1)} placeholder={part}
                value={rows.cells[row][column].clone()} autocomplete="off" autocapitalize="off"
                spellcheck="false" {oninput} onchange={hand_over.reform(|_| None)} />
        }
    };
    html! {
        <div class="pairs">
            for row in 0..rows.cells.len() {
                { cell(row, 0) }
                { cell(row, 1) }
                { icon_button_if(row + 1 < rows.cells.len(), icons::CLOSE, &format!("Remove row {}", row + 1),
                    hand_over.reform(move |_| Some(row))) }
            }
            if let Some(error) = &rows.error { <p class="field-error" role="alert">{ prose(error) }</p> }
        </div>
    }
}
