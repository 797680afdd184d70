//! Sizes, layout links and specialization constants, which the interface view and the inspector show too.

use crate::app::format::format_count;
use crate::app::table::{Cell, PageIndices, Table};
use crate::app::text::{Formatter, SpanStyle, TextSpan};
use crate::module::{Id, Module};
use crate::reflect::{CheckedSize, LayoutConformance, LayoutRule, SpecConstant};

/// Returns the struct that `id` is, has as its type, or points to, through any arrays.
pub fn find_struct(module: &Module, id: Id) -> Option<Id> {
    const MAX_DEPTH: usize = 8;
    let type_id = module.get_variable_data_type(id).or_else(|| module.get_type_id(id)).unwrap_or(id);
    let get_inner_type = |id: &Id| module.get_pointee_type(*id).or_else(|| module.get_array_element_type(*id));
    std::iter::successors(Some(type_id), get_inner_type)
        .take(MAX_DEPTH)
        .last()
        .filter(|id| !module.get_member_types(*id).is_empty())
}

pub fn format_size(size: CheckedSize) -> String {
    size.get().map_or_else(|| size.to_string(), |byte_count| format_count(byte_count, "byte"))
}

pub fn format_block_size(size: CheckedSize, runtime_stride: Option<CheckedSize>) -> String {
    match runtime_stride {
        None => format_size(size),
        Some(stride) if size == CheckedSize::ZERO => format!("runtime array, stride {stride}"),
        Some(stride) => format!("{} + runtime array, stride {stride}", format_size(size)),
    }
}

/// Returns a span that shows `text` and opens the layout of `struct_id`.
pub fn create_layout_link(struct_id: Id, text: impl AsRef<[u8]>) -> TextSpan {
    TextSpan::new(SpanStyle::LayoutLink, text).with_id(struct_id)
}

/// Returns a layout link with text such as "96 bytes; std140".
pub fn format_layout_link(formatter: Formatter, struct_id: Id) -> Option<TextSpan> {
    let reflection = formatter.document.reflection();
    let layout = reflection.layouts().get_struct(struct_id)?;
    let rules = Vec::from_iter(
        LayoutRule::ALL
            .into_iter()
            .filter(|rule| matches!(layout.conformance[*rule as usize], LayoutConformance::Exact))
            .map(LayoutRule::name),
    );
    let size = format_block_size(layout.type_layout.size, layout.runtime_stride());
    let text = match (layout.is_explicit, rules.is_empty()) {
        (false, _) => "no explicit layout".into(),
        (true, true) => size,
        (true, false) => format!("{size}; {}", rules.join(", ")),
    };
    Some(create_layout_link(struct_id, text))
}

pub fn create_spec_constant_table(
    formatter: Formatter,
    constants: &[SpecConstant],
    page_indices: &PageIndices,
) -> Table {
    let reflection = formatter.document.reflection();
    let columns = ["ID", "Name", "Type", "Size", "Default", "Try a value"];
    Table::new("Specialization constants", columns, constants, page_indices, |constant| {
        let (spec_id, default) = (constant.spec_id, constant.default.clone().unwrap_or_default());
        let value = constant.value.clone().filter(|_| reflection.specialization.contains_key(&spec_id));
        [
            Cell::from_number(Some(spec_id)),
            Cell::from_spans([formatter.format_name(constant.constant.id)]),
            Cell::from_spans(constant.constant.type_id.map(|id| formatter.format_type(id))),
            Cell::Number(format_size(constant.size)),
            Cell::from_text(&default),
            Cell::SpecValue { spec_id, value: value.unwrap_or_default(), default },
        ]
    })
}
