use spvscope::app::options::DisplayOption;
use spvscope::app::share::EmbedSnippets;
use spvscope::app::text::RowIndex;
use spvscope::app::views::layouts::LAYOUT_KEY;
use spvscope::app::views::{VIEWS, diff, layouts};
use spvscope::app::workspace::{PaneAction, UrlFragment, WorkspaceState};
use spvscope::module::Id;

use crate::support::*;

fn open_examples(names: &[&str], keys: &str) -> TestPage {
    TestPage::from_keys(names.iter().map(|name| load_document(&example(name))).collect(), keys)
}

/// Links that were sent hold such keys.
#[test]
fn released_keys_give_the_same_state_again() {
    for keys in [
        "id=24&rows=200-204&top=190&style=offsets.hints",
        "rows=0.2&top=113.h&style=glslang-style",
        "id=4&top=0.0&only=113-150&style=names",
        "view=layouts&style=&layout=22",
        "id=29&rows=240&top=235&view=listing&style=names&id2=29&top2=0.0&view2=interface&style2=names&active=2&linked=0",
    ] {
        assert_eq!(open_examples(&["lighting.frag"], keys).workspace.to_state().to_string(), keys);
    }
    let pane = open_examples(&["lighting.frag"], "rows=200-204&top=190&style=offsets").workspace.panes.remove(0);
    assert_eq!(pane.selected_rows(), Some((get_first_row(199), get_first_row(203))));
    assert_eq!(
        (
            pane.get_navigation_state().top,
            pane.options.has(DisplayOption::ByteOffsets),
            pane.options.has(DisplayOption::Names)
        ),
        (get_first_row(189), true, false)
    );
}

#[test]
fn two_modules_are_compared_on_the_sides_that_they_had() {
    let workspace = open_examples(&["lighting.frag", "skinning.vert"], "of=2&of2=1").workspace;
    let shown =
        Vec::from_iter(workspace.panes.iter().map(|pane| (pane.view_kind, pane.document.module().byte_length() / 4)));
    assert_eq!(shown, ["skinning.vert", "lighting.frag"].map(|name| (&diff::VIEW, example(name).len())));
}

#[test]
fn keys_that_do_not_apply_to_the_module_are_ignored() {
    for view in VIEWS {
        let keys = format!(
            "view={}&of=9&rows=3.9-99999&top=4.77&id=nothing&only=5-2&layout=1&entry=7&rows2=0.9&new=1",
            view.key
        );
        let mut page = open_examples(&["skinning.vert"], &keys);
        for pane in &page.workspace.panes {
            assert_eq!((pane.entry_point_index, pane.has_excerpt()), (0, false));
            assert!(pane.cursor.is_none_or(|row| pane.rows.contains(row)));
            (0..pane.rows.row_count()).for_each(|row_index| drop(pane.render_row(RowIndex::new(row_index))));
        }
        page.apply_action(PaneAction::ShowView(&layouts::VIEW));
        assert!(page.pane().to_state().view_keys.iter().all(|(key, _)| *key != LAYOUT_KEY));
    }
}

#[test]
fn an_excerpt_shows_a_definition_outside_it_on_demand() {
    let mut page = open_examples(&["lighting.frag"], "only=200-202");
    assert_eq!(page.pane().rows.row_count(), 4, "a title and three instructions");
    page.apply_action(PaneAction::GoToId(Id(24)));
    let pane = page.pane();
    assert_eq!(
        pane.rows.get_row(RowIndex::new(1)).instruction(),
        pane.document.module().get_definition(Id(24)).map(|definition| definition.index)
    );
}

#[test]
fn a_url_keeps_its_own_query_in_a_fragment_and_stays_text_in_a_snippet() {
    for url in ["http://h/a.spv?view=raw&x=1", "http://h/a?x=1&id=7", "http://h/a&b.spv"] {
        let fragment = UrlFragment {
            src: Some(UrlFragment::encode_src(url)),
            state: WorkspaceState::parse("view=pseudo&id=4"),
            ..UrlFragment::default()
        };
        let parsed = UrlFragment::parse(&fragment.to_string());
        assert_eq!((UrlFragment::resolve_src(parsed.src.as_ref().unwrap()), parsed), (url.into(), fragment));
    }
    let EmbedSnippets { element, iframe } = EmbedSnippets::new("http://h/", UrlFragment::parse(r#"src=a"><script>"#));
    assert!(element.contains(r##"link="#src=a&quot;&gt;&lt;script&gt;""##) && !iframe.contains("<script"));
}

#[test]
fn fragments_accept_urls_as_they_are_pasted() {
    let parse = |text| {
        let fragment = UrlFragment::parse(text);
        (
            fragment.src.as_deref().map(UrlFragment::resolve_src),
            fragment.state.panes[0].id.as_ref().and_then(|id| id.parse().ok()),
        )
    };
    assert_eq!(parse("#src=a.spv&id=4"), (Some("a.spv".into()), Some(4)));
    assert_eq!(parse("#id=4&src=http%3A%2F%2Fh%2Fa.spv"), (Some("http://h/a.spv".into()), Some(4)));
    assert_eq!(
        parse("#src=http://h/get?id=1&key=a%2Bb+c&id=4"),
        (Some("http://h/get?id=1&key=a%2Bb+c".into()), Some(4))
    );
    assert_eq!(parse("#src=&id=x"), (None, None));
    assert_eq!(UrlFragment::get_file_name("http://h/my%20shader.spv?x=/y"), "my shader.spv");
}
