//! A struct's members with their offsets, and the layout rules that those conform to.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::{Field, create_spec_constant_table, format_block_size};
use crate::app::table::{Cell, PageIndices, Table};
use crate::app::text::{Formatter, SpanStyle, TextSpan};
use crate::app::tree::Tree;
use crate::diagnostic::Severity;
use crate::module::Id;
use crate::reflect::{CheckedSize, LayoutConformance, LayoutRule, Reflection, SpecConstant, StructLayout};

pub struct LayoutContent {
    pub reflection: Rc<Reflection>,
    pub layout: Arc<StructLayout>,
    /// The constants that the layout depends on.
    spec_constants: Vec<SpecConstant>,
}

impl LayoutContent {
    pub fn new(reflection: Rc<Reflection>, struct_id: Id) -> Option<Self> {
        let layout = reflection.layouts().get_struct(struct_id)?.clone();
        Some(Self { layout, spec_constants: reflection.find_layout_spec_constants(struct_id), reflection })
    }

    /// Returns the module's blocks, followed by this struct if it is not one of them.
    pub fn list_selectable_structs(&self) -> Vec<Id> {
        let blocks = &self.reflection.resources().blocks;
        blocks.iter().copied().chain(Some(self.layout.id).filter(|id| !blocks.contains(id))).collect()
    }

    pub fn format_size(&self) -> String {
        format_block_size(self.layout.type_layout.size, self.layout.runtime_stride())
    }

    pub fn create_field_tree(&self, formatter: Formatter) -> Tree<Field> {
        Tree::new(Field::list_members(&self.layout, CheckedSize::ZERO), formatter)
    }

    pub fn create_spec_constant_table(&self, formatter: Formatter, page_indices: &PageIndices) -> Option<Table> {
        (!self.spec_constants.is_empty())
            .then(|| create_spec_constant_table(formatter, &self.spec_constants, page_indices))
    }

    /// Returns a verb such as "Matches", and the explanation that follows the rule's name.
    pub fn format_conformance(&self, formatter: Formatter, rule: LayoutRule) -> (TextSpan, Vec<TextSpan>) {
        let conformance = &self.layout.conformance[rule as usize];
        let verb = match conformance {
            LayoutConformance::Exact => TextSpan::plain("Matches"),
            LayoutConformance::Allowed(_) => TextSpan::plain("Allowed by"),
            LayoutConformance::Violated(_) => TextSpan::new(SpanStyle::Diagnostic(Severity::Error), "Violates"),
            LayoutConformance::Unknown(_) => TextSpan::plain("Unchecked for"),
        };
        let explanation = conformance.note().map_or_default(|remark| {
            let parent_id = Some(remark.member.0).filter(|id| *id != self.layout.id);
            let parent = parent_id.into_iter().flat_map(|id| [formatter.format_type(id), TextSpan::plain(".")]);
            parent.chain([formatter.format_member(remark.member), TextSpan::plain(format!(" {remark}"))]).collect()
        });
        (verb, explanation)
    }

    /// Returns the rows of `fields` in `page`, with the alignments of `rule`. The first cell is the member's name.
    pub fn create_member_table(
        formatter: Formatter,
        fields: &Tree<Field>,
        page: Range<usize>,
        rule: LayoutRule,
    ) -> Table {
        let columns =
            ["Member", "Type", "Offset", "Size", "Align", "Array stride", "Matrix stride", "Major", "Padding", ""];
        let create_row = |field: &Field| {
            let member = field.member();
            let computed_array = member.array.filter(|array| array.length.is_some() && array.has_computed_length);
            let element_count = computed_array.map(|array| TextSpan::note(format!("× {}", array.element_count)));
            vec![
                Cell::from_spans([field.format_name(formatter)]),
                Cell::from_spans([formatter.format_type(member.type_id)].into_iter().chain(element_count)),
                Cell::from_number(Some(field.offset)),
                Cell::Number(
                    member.runtime_stride().map_or_else(|| member.type_layout.size.to_string(), |_| "runtime".into()),
                ),
                Cell::from_number(Some(member.type_layout.get_alignment(rule))),
                Cell::from_number(member.array.map(|array| array.stride)),
                Cell::from_number(member.matrix.map(|matrix| matrix.stride)),
                Cell::from_text(member.matrix.map_or("", |matrix| if matrix.is_row_major { "row" } else { "column" })),
                Cell::from_number(Some(member.padding).filter(|padding| *padding != CheckedSize::ZERO)),
                Cell::from_spans(
                    member.overlaps.then(|| TextSpan::new(SpanStyle::Diagnostic(Severity::Error), "overlaps")),
                ),
            ]
        };
        Table::from_page(
            "Members",
            &columns,
            fields.rows[page].iter().map(|row| create_row(&row.node)).collect(),
            fields.rows.len(),
        )
    }
}
