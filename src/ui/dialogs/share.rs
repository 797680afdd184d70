//! The share dialog: a permalink, snippets for other pages, and a file.

use std::rc::Rc;

use spvscope::app::format::{format_count, format_integer};
use spvscope::app::share::{CreatePermalink, EmbedSnippets, Permalink, UrlLengthClass};
use spvscope::app::text::TextSpan;
use spvscope::app::workspace::UrlFragment;
use spvscope::limits;
use yew::prelude::*;

use super::copy_field::CopyField;
use super::saved_page::save_page;
use crate::message::{Message, Notice};
use crate::platform::spawn::spawn_future;
use crate::platform::{host, workers};
use crate::props::WorkspaceProps;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub props: WorkspaceProps,
    /// The fragment that names the module's URL, if it has one.
    pub short_fragment: Option<UrlFragment>,
}

#[component]
pub fn Share(Props { props, short_fragment }: &Props) -> Html {
    let (state, strips_debug) = (use_memo((), |()| props.workspace.to_state().to_string()), use_state(|| false));
    let task = CreatePermalink { state: (*state).clone(), strips_debug: *strips_debug, is_for_file: false };
    // The finished task, and its permalink or error message.
    let finished = use_state(|| None::<(CreatePermalink, Result<Rc<Permalink>, String>)>);
    {
        let (setter, documents) = (finished.setter(), props.workspace.documents.clone());
        use_effect_with(task.clone(), |task| {
            let task = task.clone();
            let handle = spawn_future(async move {
                let result = workers::run_task(&task, &documents, None).await;
                let result = result
                    .and_then(|result| result.map_err(|message| format!("Cannot omit debug information: {message}.")));
                setter.set(Some((task, result.map(Rc::new))));
            });
            move || drop(handle)
        });
    }
    let result = finished.as_ref().filter(|(finished_task, _)| *finished_task == task).map(|(_, result)| result);
    let permalink = result.and_then(|result| result.as_ref().ok());

    let site_url = host::get_site_url().unwrap_or_default();
    let fragment = permalink
        .and_then(|permalink| permalink.encoded.clone())
        .map(|encoded| UrlFragment { permalink: Some(encoded), ..UrlFragment::default() });
    let url = fragment.as_ref().map(|fragment| format!("{site_url}{fragment}"));
    let length_class = permalink.map(|_| UrlLengthClass::from_length(url.as_ref().map_or(usize::MAX, String::len)));
    let is_usable = length_class != Some(UrlLengthClass::TooLongForBrowsers);
    let short_fragment = short_fragment.clone().filter(|_| !*strips_debug);
    let snippets = short_fragment
        .clone()
        .or(fragment.filter(|_| is_usable))
        .map(|fragment| EmbedSnippets::new(&site_url, fragment));
    let onchange = {
        let strips_debug = strips_debug.clone();
        move |_| strips_debug.set(!*strips_debug)
    };
    html! {
        <div class="share">
            <section>
                <h3>{ "Link" }</h3>
                <p>{ "It holds the module itself and this view. Nothing is uploaded." }</p>
                if result.is_none() { <progress aria-label="Encoding" /> }
                if let Some(url) = &url {
                    if is_usable { <CopyField label="Link" text={url.clone()} /> }
                    <p class="length">{ format_count(url.len(), "character") }</p>
                }
                if let Some(warning) = length_class.and_then(UrlLengthClass::warning) {
                    <p class="caution" role="status">{ warning }</p>
                }
                if permalink.is_some_and(|permalink| permalink.has_source_text) {
                    <p class="caution">{ "The module embeds source text, which any recipient can read." }</p>
                }
                <label><input type="checkbox" checked={*strips_debug} {onchange} />{ "Omit debug information: names, lines and source text" }</label>
                if let Some(Err(message)) = result {
                    <p class="caution" role="alert">{ message }</p>
                } else if let Some(permalink) = permalink.filter(|_| *strips_debug) {
                    { render_remaining_strings(&permalink.remaining_strings) }
                }
            </section>
            if let Some(fragment) = short_fragment {
                <section>
                    <h3>{ "Short link" }</h3>
                    <p>{ "It names the module's URL, and shows whatever is there when it is opened." }</p>
                    <CopyField label="Short link" text={format!("{site_url}{fragment}")} />
                </section>
            }
            if let Some(EmbedSnippets { element, iframe }) = snippets {
                <section>
                    <h3>{ "Embed" }</h3>
                    <p>{ "As an element or, where scripts are not allowed, as a frame." }</p>
                    <CopyField label="Element" text={element} />
                    <CopyField label="Frame" text={iframe} />
                </section>
            }
            <section>
                <h3>{ "File" }</h3>
                <p>{ "The explorer and the module in one file, which opens with no network." }</p>
                // The user sees any warning about source text before saving.
                <SaveButton props={props.clone()} {task} is_enabled={permalink.is_some()} />
            </section>
        </div>
    }
}

fn render_remaining_strings(strings: &[String]) -> Html {
    let omitted_count = strings.len().saturating_sub(limits::MAX_LISTED_STRINGS);
    html! {
        <>
            <p>{ format!("{} will still be sent:", format_count(strings.len(), "string")) }</p>
            <ul class="remaining-strings" aria-label="Remaining strings" tabindex="0">
                for string in strings.iter().take(limits::MAX_LISTED_STRINGS) {
                    <li>{ TextSpan::plain(string).text }</li>
                }
                if omitted_count > 0 { <li class="comment">{ format!("and {} more", format_integer(omitted_count)) }</li> }
            </ul>
        </>
    }
}

#[derive(PartialEq, Properties)]
struct SaveButtonProps {
    props: WorkspaceProps,
    task: CreatePermalink,
    is_enabled: bool,
}

#[component]
fn SaveButton(SaveButtonProps { props, task, is_enabled }: &SaveButtonProps) -> Html {
    let (handle, is_saving) = (use_mut_ref(|| None), use_state(|| false));
    let onclick = {
        let (props, task, is_saving) = (props.clone(), task.clone(), is_saving.setter());
        move |_| {
            let (props, task, is_saving) = (props.clone(), task.clone(), is_saving.clone());
            is_saving.set(true);
            handle.replace(Some(spawn_future(async move {
                if let Err(message) = save_page(task, &props.workspace.documents).await {
                    props.dispatch.emit(Notice::error("Cannot save the page", message).into());
                    props.dispatch.emit(Message::SetDialog(None));
                }
                is_saving.set(false);
            })));
        }
    };
    html! {
        if *is_saving {
            <progress aria-label="Saving" />
        } else {
            <button class="action" disabled={!is_enabled} {onclick}>{ "Save as HTML" }</button>
        }
    }
}
