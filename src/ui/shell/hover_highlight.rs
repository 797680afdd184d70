//! Highlights, in both panes, the ID, operand and row under the pointer.
//!
//! It sets an attribute on the elements directly, because a render for each pointer move would be slow.

use gloo::utils::document;
use spvscope::app::text::RowIndex;
use spvscope::app::workspace::{PaneId, Workspace};
use spvscope::module::Id;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use crate::platform::dom::{find_closest, parse_closest_attribute};

const ATTRIBUTE: &str = "data-hovered";

pub fn clear_highlights() {
    find_elements(&format!("[{ATTRIBUTE}]")).for_each(|element| _ = element.remove_attribute(ATTRIBUTE));
}

pub fn highlight_related(workspace: &Workspace, event: &MouseEvent) -> Option<()> {
    clear_highlights();
    let pane_id = PaneId(parse_closest_attribute(event, "data-pane")?);
    let (pane, neighbor) = (workspace.get_pane(pane_id)?, workspace.get_pane(pane_id.neighbor())?);
    let neighbor_selector = format!("[data-pane='{}']", pane_id.neighbor().0);
    if let Some(id) = parse_closest_attribute(event, "data-id").and_then(|id| pane.map_id(Id(id), neighbor)) {
        highlight_elements(find_elements(&format!("{neighbor_selector} [data-id='{id}']")));
    }
    let operand =
        parse_closest_attribute::<usize>(event, "data-inst").zip(parse_closest_attribute::<usize>(event, "data-word"));
    if let Some((instruction_number, word_offset)) = operand.filter(|_| pane.has_same_document(neighbor)) {
        highlight_elements(find_elements(&format!(
            ".pane [data-inst='{instruction_number}'] [data-word='{word_offset}']"
        )));
    }
    let row_index =
        RowIndex::new(parse_closest_attribute(event, "data-row").filter(|_| find_closest(event, ".pinned").is_none())?);
    let is_related = |row: &Element| {
        let neighbor_index = row.get_attribute("data-row").and_then(|text| text.parse().ok());
        neighbor_index.is_some_and(|index| pane.is_row_related(row_index, neighbor, RowIndex::new(index)))
    };
    highlight_elements(
        find_elements(&format!("{neighbor_selector} .rows > [data-row]"))
            .filter(is_related)
            .chain(find_closest(event, "[data-row]")),
    );
    Some(())
}

fn find_elements(selector: &str) -> impl Iterator<Item = Element> + use<> {
    let nodes = document().query_selector_all(selector).ok();
    (0..).map_while(move |index| nodes.as_ref()?.get(index)).map(JsCast::unchecked_into)
}

fn highlight_elements(elements: impl Iterator<Item = Element>) {
    elements.for_each(|element| _ = element.set_attribute(ATTRIBUTE, ""));
}
