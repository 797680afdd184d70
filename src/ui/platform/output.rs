//! The clipboard and downloads. Text is assembled on the JavaScript side, so it never fills WebAssembly memory.

use gloo::timers::callback::Timeout;
use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, DataTransfer, HtmlAnchorElement, Url};

/// Long enough for the browser to start a download.
const OBJECT_URL_LIFETIME_MS: u32 = 60_000;
const CHUNK_BYTES: usize = 128 << 10;

// web-sys accepts these arguments only as Rust strings.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"], js_name = writeText)]
    fn write_clipboard(text: &JsValue) -> Result<Promise, JsValue>;

    type TextTransfer;
    #[wasm_bindgen(method, js_name = setData)]
    fn set_data(this: &TextTransfer, format: &str, text: &JsValue);

    type StringArray;
    #[wasm_bindgen(catch, method)]
    fn join(this: &StringArray, separator: &str) -> Result<JsValue, JsValue>;
}

/// Calls the clipboard at once, while the user's click still permits it. The future tells whether that succeeded.
pub fn copy_text(text: &JsValue) -> impl Future<Output = bool> + use<> {
    let promise = write_clipboard(text);
    async move { async { JsFuture::from(promise?).await }.await.is_ok() }
}

/// Copies `chunks` of UTF-8, and returns whether that succeeded.
pub async fn copy_chunks(chunks: &Array) -> bool {
    let text = async { JsFuture::from(Blob::new_with_u8_array_sequence(chunks)?.text()).await }.await;
    if let Ok(text) = text { copy_text(&text).await } else { false }
}

/// Puts the lines that `write_lines` produces into the data of a copy event. Fails if they exceed the longest string.
pub fn set_copied_text(data: DataTransfer, write_lines: impl FnOnce(&mut dyn FnMut(&[u8]))) -> Result<(), JsValue> {
    let (chunks, mut pending) = (Array::new(), Vec::new());
    let flush = |pending: &mut Vec<u8>| {
        chunks.push(&JsValue::from_str(&String::from_utf8_lossy_owned(std::mem::take(pending))))
    };
    write_lines(&mut |text| {
        pending.extend_from_slice(text);
        if pending.len() >= CHUNK_BYTES {
            flush(&mut pending);
        }
    });
    flush(&mut pending);
    data.unchecked_into::<TextTransfer>().set_data("text/plain", &chunks.unchecked_ref::<StringArray>().join("")?);
    Ok(())
}

/// Downloads `parts`, which are those of a `Blob`, under the name of a module with another `extension`.
pub fn download_file(module_name: &str, extension: &str, parts: &Array) -> Result<(), JsValue> {
    let url = Url::create_object_url_with_blob(&Blob::new_with_u8_array_sequence(parts)?)?;
    let link: HtmlAnchorElement = gloo::utils::document().create_element("a")?.unchecked_into();
    link.set_href(&url);
    link.set_download(&format!("{}.{extension}", module_name.trim_end_matches(".spvasm").trim_end_matches(".spv")));
    link.click();
    Timeout::new(OBJECT_URL_LIFETIME_MS, move || _ = Url::revoke_object_url(&url)).forget();
    Ok(())
}
