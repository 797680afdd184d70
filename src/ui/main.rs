//! The page: Yew components that render a [`spvscope::app::workspace::Workspace`] and dispatch actions to it.

mod dialogs;
mod message;
mod panels;
mod platform;
mod props;
mod shell;
mod views;
mod widgets;

use self::platform::host;
use self::platform::source::ModuleSource;

fn main() {
    yew::Renderer::<shell::App>::new().render();
    if !host::is_embedded() && ModuleSource::from_fragment(&host::get_start_fragment()).is_none() {
        wasm_bindgen_futures::spawn_local(async { _ = shell::warm_up_page().await });
    }
}
