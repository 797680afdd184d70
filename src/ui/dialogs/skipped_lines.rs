//! The lines of the input that were not instructions.

use std::rc::Rc;

use spvscope::app::format::format_integer;
use spvscope::app::project::Project;
use spvscope::app::text::TextSpan;
use yew::prelude::*;

use crate::widgets::virtual_list::VirtualList;

pub fn render_skipped_lines(project: &Rc<Project>) -> Html {
    let (row_count, is_truncated) =
        (project.skipped_lines.len(), project.skipped_lines.len() < project.skipped_line_count);
    let project = project.clone();
    let render_row = move |row_index: usize| {
        let (location, text) = &project.skipped_lines[row_index];
        html! { <div key={row_index}><span class="comment">{ location }</span><code>{ TextSpan::plain(text).text }</code></div> }
    };
    html! {
        <div class="skipped-lines">
            <p>
                { "These lines were not parsed as instructions." }
                if is_truncated { { format!(" The first {} are shown.", format_integer(row_count)) } }
            </p>
            <VirtualList label="Lines" {row_count} {render_row} />
        </div>
    }
}
