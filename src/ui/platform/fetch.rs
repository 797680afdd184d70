//! Reads URLs and blobs.

use js_sys::{Promise, Uint8Array};
use spvscope::import::ImportError;
use spvscope::limits;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, Response};

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("{}", ImportError::InputTooLarge { size: Some(*.0) })]
    TooLarge(u64),
    #[error("the file could not be read; it may be a directory, or may have changed since it was chosen")]
    Unreadable,
    #[error("network or CORS error fetching {0}")]
    Network(String),
    #[error("the server returned status 404 (not found) for {0}")]
    NotFound(String),
    #[error("the server returned status {1} for {0}")]
    Status(String, u16),
}

pub async fn fetch_blob(url: &str) -> Result<Blob, ReadError> {
    const MAX_QUOTED_CHARACTERS: usize = 200;
    let quote_url = || String::from_iter(url.chars().take(MAX_QUOTED_CHARACTERS));
    let response: Response = await_promise(Some(gloo::utils::window().fetch_with_str(url)))
        .await
        .ok_or_else(|| ReadError::Network(quote_url()))?;
    let content_length = response.headers().get("content-length").ok().flatten().and_then(|length| length.parse().ok());
    match response.status() {
        404 => Err(ReadError::NotFound(quote_url())),
        status if !response.ok() => Err(ReadError::Status(quote_url(), status)),
        _ => {
            check_size(content_length.unwrap_or(0))?;
            await_promise(response.blob().ok()).await.ok_or_else(|| ReadError::Network(quote_url()))
        }
    }
}

pub async fn read_blob(blob: &Blob) -> Result<Uint8Array, ReadError> {
    check_size(blob.size() as u64)?;
    Ok(Uint8Array::new(&JsFuture::from(blob.array_buffer()).await.map_err(|_| ReadError::Unreadable)?))
}

fn check_size(byte_count: u64) -> Result<(), ReadError> {
    if byte_count > limits::MAX_INPUT_BYTES as u64 { Err(ReadError::TooLarge(byte_count)) } else { Ok(()) }
}

async fn await_promise<T: JsCast>(promise: Option<Promise>) -> Option<T> {
    JsFuture::from(promise?).await.ok()?.dyn_into().ok()
}
