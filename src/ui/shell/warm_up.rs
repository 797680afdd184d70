//! Renders a module that nobody sees while the start page is idle.
//!
//! Browsers compile a WebAssembly function at its first call and load a font at its first use, which would otherwise be
//! most of the time that a small module takes to open.

use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use spvscope::app::options::DisplayOptions;
use spvscope::app::project::Project;
use spvscope::app::workspace::Workspace;
use spvscope::import::InputBuffer;
use yew::prelude::*;

use super::chrome::Panels;
use super::top_bar::{ModuleInfo, render_top_bar};
use super::workspace::render_workspace;
use crate::props::{ByAddress, WorkspaceProps};

const MODULE: &[u8] = include_bytes!("../../../assets/examples/histogram.comp.spv");
/// Long enough for the start page to be painted.
const DELAY_MS: u32 = 50;

pub async fn warm_up_page() -> Option<()> {
    TimeoutFuture::new(DELAY_MS).await;
    let (mut project, mut input) = (Project::default(), InputBuffer::zeroed(MODULE.len() as u64).ok()?);
    input.bytes_mut().copy_from_slice(MODULE);
    project.add_file("", input.import_binary().ok()?.into(), true);
    let workspace = Workspace::new(project.documents.pop()?, DisplayOptions::default());
    let props = WorkspaceProps { workspace: ByAddress(Rc::new(workspace)), dispatch: Callback::noop() };
    let root = gloo::utils::document().create_element("div").ok()?;
    let page = yew::Renderer::<HiddenPage>::with_root_and_props(root.clone(), props).render();
    TimeoutFuture::new(0).await;
    // One layout loads the fonts, and the element is removed before anything is painted.
    gloo::utils::body().append_child(&root).ok()?;
    root.client_height();
    root.remove();
    page.destroy();
    Some(())
}

#[component]
fn HiddenPage(props: &WorkspaceProps) -> Html {
    let panels = Panels::default();
    html! { <>{ render_top_bar(Some(props), &ModuleInfo::default(), panels, &props.dispatch) }{ render_workspace(props, panels) }</> }
}
