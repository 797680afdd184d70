//! The bar above two compared modules: the diff's progress, and then its overview.

use spvscope::app::format::format_integer;
use spvscope::app::options::DisplayOption;
use spvscope::app::tasks::Unavailable;
use spvscope::app::text::{Direction, TextSpan};
use spvscope::app::workspace::{PaneAction, PaneId, WorkspaceAction};
use spvscope::diff::{Change, DiffSide, ModuleDiff, Overview};
use spvscope::limits;
use yew::prelude::*;

use crate::message::{Dispatch, Message};
use crate::props::{ByAddress, WorkspaceProps};
use crate::widgets::icons::{self, render_icon_button};
use crate::widgets::option_checkbox::render_option_checkbox;
use crate::widgets::spans::render_spans;

pub fn render_diff_bar(props: &WorkspaceProps) -> Html {
    let render_stopped = |message: &str| {
        html! {
            <div class="bar">
                <span>{ message }</span>
                <button class="plain" onclick={props.create_handler(WorkspaceAction::Retry)}>{ "Compare" }</button>
            </div>
        }
    };
    let content = match props.workspace.get_diff(PaneId::FIRST) {
        None => return Html::default(),
        Some(Err(Unavailable::Loading(request))) => html! {
            <div class="bar">
                <span>{ "Comparing…" }</span>
                <progress aria-label="Comparison" />
                <button class="plain" onclick={props.create_handler(WorkspaceAction::FinishRequest(request, Err(Unavailable::Cancelled)))}>{ "Cancel" }</button>
            </div>
        },
        Some(Err(Unavailable::Cancelled)) => render_stopped("The comparison was cancelled."),
        Some(Err(Unavailable::Failed(message) | Unavailable::Empty(message))) => render_stopped(&message),
        Some(Ok(result)) => html! {
            <>{ render_toolbar(props, &result.diff.overview) }<ChangeList diff={ByAddress(result.diff)} dispatch={&props.dispatch} /></>
        },
    };
    html! { <section class="diff-bar" aria-label="Comparison">{ content }</section> }
}

fn render_toolbar(props: &WorkspaceProps, overview: &Overview) -> Html {
    let pane = props.active_pane();
    html! {
        <div class="bar">
            <h2>{ overview.format_headline() }</h2>
            { render_option_checkbox(&pane, DisplayOption::HideDebug, "Ignore debug instructions") }
            { render_icon_button(icons::SWAP, "Swap the sides", props.create_handler(WorkspaceAction::Swap)) }
            { render_icon_button(icons::UP, "Previous change (k)", pane.create_handler(PaneAction::StepChange(Direction::Backward))) }
            { render_icon_button(icons::DOWN, "Next change (j)", pane.create_handler(PaneAction::StepChange(Direction::Forward))) }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct ChangeListProps {
    diff: ByAddress<ModuleDiff>,
    dispatch: Dispatch,
}

#[component]
fn ChangeList(ChangeListProps { diff, dispatch }: &ChangeListProps) -> Html {
    let overview = &diff.overview;
    let render_change = |change: &Change| {
        let target = [DiffSide::New, DiffSide::Old]
            .into_iter()
            .find_map(|side| Some((PaneId(side as usize), change.ids[side]?)));
        let onclick = target.map(|(pane_id, id)| {
            dispatch.reform(move |_| Message::Workspace(WorkspaceAction::Pane(pane_id, PaneAction::GoToId(id))))
        });
        let detail = Some(&change.detail).filter(|detail| !detail.is_empty()).map(TextSpan::note);
        html! {
            <li class={change.kind.name()}>
                <span class="kind">{ change.kind.name() }</span>
                <button disabled={target.is_none()} {onclick}>{ TextSpan::plain(&change.name).text }</button>
                { render_spans(Vec::from_iter(detail), None) }
            </li>
        }
    };
    let groups = overview.changes.chunk_by(|left, right| left.category == right.category);
    let groups = groups
        .map(|changes| render_group(changes[0].category.title(), changes.len(), changes.iter().map(render_change)));
    let opcodes = overview.opcode_counts.iter().map(|(name, [old_count, new_count])| {
        html! { <li>{ name }<span class="note">{ format!("{} → {}", format_integer(*old_count), format_integer(*new_count)) }</span></li> }
    });
    html! {
        if !overview.changes.is_empty() || !overview.opcode_counts.is_empty() {
            <dl class="overview" tabindex="0">{ for groups }{ render_group("Opcodes", overview.opcode_counts.len(), opcodes) }</dl>
        }
    }
}

fn render_group(title: &'static str, item_count: usize, items: impl Iterator<Item = Html>) -> Html {
    html! {
        if item_count > 0 {
            <dt>{ title }</dt>
            <dd><ul>
                { for items.take(limits::MAX_LISTED_CHANGES) }
                if item_count > limits::MAX_LISTED_CHANGES {
                    <li class="comment">{ format!("and {} more", format_integer(item_count - limits::MAX_LISTED_CHANGES)) }</li>
                }
            </ul></dd>
        }
    }
}
