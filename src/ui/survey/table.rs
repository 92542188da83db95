//! Queues, exchanges or bindings as a table, whose marked row is the selection.

use std::rc::Rc;

use yew::prelude::*;

use super::surroundings;
use crate::analysis::survey::{Row, Sheet};
use crate::broker::Text;
use crate::document::count;
use crate::editor::Action;
use crate::ui::PageProps;
use crate::ui::widgets::{breakable, icon, icons};

/// The rows that are shown before and after the selected one, or twice as many from the top.
const REACH: usize = 125;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub page: PageProps,
    pub sheet: Sheet,
    pub search: Text,
}

#[component]
pub fn Table(
    Props {
        page,
        sheet,
        search,
    }: &Props,
) -> Html {
    let order = use_state(|| (0, false));
    let cx = &page.handle.cx();
    let (document, routes, selection) = (
        cx.editor.document(),
        cx.editor.routes(),
        &cx.editor.selection,
    );
    // What it was made from is kept, so that those addresses are not used again.
    let made = use_memo(
        (
            Rc::as_ptr(document),
            Rc::as_ptr(routes),
            search.clone(),
            *order,
        ),
        |_| {
            (
                sheet.rows(document, routes, search, *order),
                document.clone(),
                routes.clone(),
            )
        },
    );
    let rows = &made.0;
    let chosen = selection.binding.or(selection.only_node());
    let marked = use_node_ref();
    use_effect_with((marked.clone(), chosen), |(marked, _)| {
        _ = bring_into_view(marked)
    });
    let has_text = |column: &usize| {
        *column == 0
            || rows
                .iter()
                .any(|row| row.cells.get(*column).is_some_and(|it| !it.0.is_empty()))
    };
    let columns: Vec<usize> = (0..sheet.headings().len()).filter(has_text).collect();
    let heading = |column: &usize| {
        let (next, setter) = ((*column, *order == (*column, false)), order.setter());
        let sorted = (order.0 == *column).then_some(match order.1 {
            true => ("descending", icons::DOWN),
            false => ("ascending", icons::UP),
        });
        html! {
            <th scope="col" aria-sort={sorted.map(|it| it.0)}>
                <button type="button" onclick={move |_| setter.set(next)}>{ sheet.headings()[*column] }{ sorted.map(|it| icon(it.1)) }</button>
            </th>
        }
    };
    let row = |Row { id, cells }: &Row| {
        let cell =
            |column: &usize| html! { <td>{ cells.get(*column).map(|it| breakable(&it.0)) }</td> };
        let is_chosen = chosen == Some(*id);
        let own = if is_chosen {
            marked.clone()
        } else {
            NodeRef::default()
        };
        html! {
            <>
                <tr class={is_chosen.then_some("selected")} onclick={cx.on(Action::Reveal(vec![*id]))}>
                    <th scope="row"><button ref={own} type="button" aria-pressed={is_chosen.to_string()}>{ breakable(&cells[0].0) }</button></th>
                    { for columns[1..].iter().map(cell) }
                </tr>
                if is_chosen && *sheet == Sheet::Queues {
                    <tr class="selected"><td colspan={columns.len().to_string()}>{ surroundings(cx, *id) }</td></tr>
                }
            </>
        }
    };
    let place = rows
        .iter()
        .position(|row| Some(row.id) == chosen)
        .filter(|place| *place >= 2 * REACH);
    let first = place.map_or(0, |place| place - REACH);
    let shown = &rows[first..rows.len().min(first + 2 * REACH)];
    let said = match shown.len() < rows.len() {
        true => format!(
            "{} of {}. Sort or search to see the others.",
            shown.len(),
            count(rows.len() as u64, "row")
        ),
        false => format!(
            "{}, with the settings in force.",
            count(rows.len() as u64, "row")
        ),
    };
    html! {
        <div class="survey-table">
            <p class="muted small" role="status">{ said }</p>
            <table aria-label={sheet.name()}>
                <thead><tr>{ for columns.iter().map(heading) }</tr></thead>
                <tbody>{ for shown.iter().map(row) }</tbody>
            </table>
        </div>
    }
}

fn bring_into_view(row: &NodeRef) -> Option<()> {
    let row: web_sys::Element = row.cast()?;
    let table = row.closest(".survey-table").ok()??;
    let (place, room) = (
        row.get_bounding_client_rect(),
        table.get_bounding_client_rect(),
    );
    if place.top() < room.top() || place.bottom() > room.bottom() {
        table.set_scroll_top(
            table.scroll_top() + (place.top() - room.top() - room.height() / 3.0) as i32,
        );
    }
    Some(())
}
