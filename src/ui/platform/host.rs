//! Bindings to `www/page.js`, which knows where the page's files are and what element the page is a frame in.

use js_sys::{Error, Promise, Uint8Array};
use spvscope::app::workspace::UrlFragment;
use wasm_bindgen::prelude::*;
use web_sys::File;
use yew::Callback;

#[wasm_bindgen(js_namespace = spvscope)]
extern "C" {
    /// Returns the page's URL without a fragment. A saved file has none.
    #[wasm_bindgen(js_name = getSiteUrl)]
    pub fn get_site_url() -> Option<String>;

    /// Reports that a module is on the screen, so that background downloads can start.
    #[wasm_bindgen(js_name = reportFirstView)]
    pub fn report_first_view();

    /// Returns the message of the crash that restarted the page, once.
    #[wasm_bindgen(js_name = takeCrashMessage)]
    pub fn take_crash_message() -> Option<String>;

    /// Tells the element that a module has opened, or why it has not.
    #[wasm_bindgen(js_name = reportOpened)]
    pub fn report_opened(error: Option<String>);

    #[wasm_bindgen(js_name = reportState)]
    pub fn report_state(id: Option<u32>, name: Option<String>, instruction_number: Option<usize>, height: f64);

    #[wasm_bindgen(js_name = waitForNextTask)]
    pub fn wait_for_next_task() -> Promise;

    #[wasm_bindgen(js_name = loadAsset)]
    fn load_asset_buffer(name: &str) -> Promise;

    /// Returns the fragment with the permalink that a saved file holds.
    #[wasm_bindgen(js_name = getSavedFragment)]
    fn get_saved_fragment() -> Option<String>;

    /// Whether the page is the frame of a `<spirv-explorer>`.
    #[wasm_bindgen(js_name = hasElement)]
    fn has_element() -> bool;

    #[wasm_bindgen(js_name = connect)]
    fn connect_element(handle_request: JsValue);
}

thread_local! {
    static IS_EMBEDDED: bool = has_element() || get_fragment().is_embedded;
    static SAVED_PERMALINK: Option<String> = get_saved_fragment().and_then(|fragment| UrlFragment::parse(&fragment).permalink);
}

/// Whether the page is a frame in another page, in which case it uses neither history nor storage.
pub fn is_embedded() -> bool {
    IS_EMBEDDED.with(|is_embedded| *is_embedded)
}

pub fn get_fragment() -> UrlFragment {
    UrlFragment::parse(&gloo::utils::window().location().hash().unwrap_or_default())
}

pub fn get_saved_permalink() -> Option<String> {
    SAVED_PERMALINK.with(Option::clone)
}

/// In a saved file, the URL's keys apply to the file's own module.
pub fn get_start_fragment() -> UrlFragment {
    let fragment = get_fragment();
    UrlFragment { permalink: get_saved_permalink().or(fragment.permalink), ..fragment }
}

/// Returns one of the running version's files.
pub async fn load_asset(name: &str) -> Result<Vec<u8>, String> {
    let buffer = wasm_bindgen_futures::JsFuture::from(load_asset_buffer(name)).await.map_err(get_error_message)?;
    Ok(Uint8Array::new(&buffer).to_vec())
}

pub fn get_error_message(error: JsValue) -> String {
    error.unchecked_into::<Error>().message().into()
}

pub fn listen_to_element(on_request: Callback<(UrlFragment, Option<File>)>) {
    let handle_request =
        move |fragment: String, file: Option<File>| on_request.emit((UrlFragment::parse(&fragment), file));
    connect_element(Closure::<dyn Fn(String, Option<File>)>::new(handle_request).into_js_value());
}
