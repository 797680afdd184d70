//! Renders styled text. An ID looks the same everywhere, and `shell::pointer` makes it act the same.

use spvscope::app::text::{Highlight, Property, SpanStyle, TextSpan};
use spvscope::module::Id;
use yew::prelude::*;

/// The style sheet defines this many.
const TINT_COUNT: usize = 6;

/// Returns the class of a background color that differs from those of neighboring numbers.
pub fn get_tint_class(number: usize) -> String {
    format!("tint{}", number % TINT_COUNT)
}

/// Links are not tab stops, because in text views the arrow keys reach them.
pub fn render_spans(spans: Vec<TextSpan>, selected_id: Option<Id>) -> Html {
    spans.into_iter().map(|span| render_span(span, selected_id, false)).collect()
}

pub fn render_focusable_spans(spans: Vec<TextSpan>, selected_id: Option<Id>) -> Html {
    spans.into_iter().map(|span| render_span(span, selected_id, true)).collect()
}

pub fn render_properties(properties: Vec<Property>, selected_id: Option<Id>) -> Html {
    html! {
        <dl class="properties">
            for property in properties {
                <dt>{ property.label }</dt>
                <dd>{ render_focusable_spans(property.spans, selected_id) }</dd>
            }
        </dl>
    }
}

fn render_span(
    TextSpan { style, text, highlight, id, word_offset }: TextSpan,
    selected_id: Option<Id>,
    is_tab_stop: bool,
) -> Html {
    let text = match highlight {
        Highlight::None => Html::from(text),
        Highlight::Match => html! { <mark>{ text }</mark> },
        Highlight::Changed => html! { <mark class="changed">{ text }</mark> },
        Highlight::Invalid => html! { <mark class="invalid">{ text }</mark> },
        Highlight::CurrentMatch => html! { <mark class="current">{ text }</mark> },
    };
    let (class, word_offset, tabindex) =
        (style.css_class(), word_offset.map(|offset| offset.to_string()), is_tab_stop.then_some("0"));
    match (style, id) {
        (SpanStyle::Plain, _) => text,
        (SpanStyle::Member(member_index), Some(id)) => html! {
            <span {class} role="link" title="List the uses of this member" {tabindex}
                data-struct={id.to_string()} data-member={member_index.to_string()}>{ text }</span>
        },
        (SpanStyle::LayoutLink, Some(id)) => {
            html! { <span {class} role="link" {tabindex} data-layout={id.to_string()}>{ text }</span> }
        }
        (_, Some(id)) => {
            let class =
                classes!(class, (selected_id == Some(id) && matches!(style, SpanStyle::Id(_))).then_some("selected"));
            html! { <span {class} role="link" data-id={id.to_string()} data-word={word_offset} {tabindex}>{ text }</span> }
        }
        (_, None) => html! { <span {class} data-word={word_offset}>{ text }</span> },
    }
}
