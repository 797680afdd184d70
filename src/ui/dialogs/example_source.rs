//! The GLSL source of an example.

use yew::prelude::*;

use crate::platform::examples::Example;
use crate::platform::fetch::{fetch_blob, read_blob};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub example: &'static Example,
}

#[component]
pub fn ExampleSource(&Props { example }: &Props) -> Html {
    let text = use_state(String::new);
    let setter = text.setter();
    use_effect_with(example, move |_| {
        wasm_bindgen_futures::spawn_local(async move {
            let bytes = async { read_blob(&fetch_blob(&example.source_url()).await?).await }.await;
            setter.set(
                bytes.map_or_else(|error| error.to_string(), |bytes| String::from_utf8_lossy_owned(bytes.to_vec())),
            );
        });
    });
    html! { <pre class="source" tabindex="0">{ text.as_str() }</pre> }
}
