//! The tables of the interface view.

use std::rc::Rc;

use crate::analysis::AccessFlags;
use crate::app::format::format_count;
use crate::app::table::{Cell, PAGE_ROWS, PageIndices, Table};
use crate::app::text::{Formatter, Property, SpanStyle, TextSpan};
use crate::app::views::layouts::{create_layout_link, create_spec_constant_table, format_block_size, format_size};
use crate::diagnostic::Severity;
use crate::module::Id;
use crate::reflect::{
    CheckedSize, Declaration, EntryPoint, Interface, InterfaceBlock, Reflection, SpecConstant, StageVariable,
};

const MAX_LISTED_CALLERS: usize = 12;
/// A block with more members shows only their count.
const MAX_INLINE_MEMBERS: usize = 2;

pub struct InterfaceContent {
    pub reflection: Rc<Reflection>,
    pub entry_points: Vec<EntryPoint>,
    pub entry_point_index: usize,
    /// `None` if the module has no entry point.
    interface: Option<Interface>,
    spec_constants: Vec<SpecConstant>,
    functions: Vec<Id>,
}

impl InterfaceContent {
    pub fn new(reflection: Rc<Reflection>, entry_point_index: usize) -> Self {
        let entry_points = reflection.entry_points();
        let interface =
            entry_points.get(entry_point_index).map(|entry_point| reflection.reflect_interface(entry_point.clone()));
        let list_all_functions = || reflection.analysis().functions().map(|(id, _)| id).collect();
        let functions = interface.as_ref().map_or_else(list_all_functions, |interface| interface.functions.clone());
        Self {
            entry_points,
            entry_point_index,
            interface,
            spec_constants: reflection.spec_constants(),
            functions,
            reflection,
        }
    }

    pub fn list_properties(&self, formatter: Formatter) -> Vec<Property> {
        const MODE_WORD_OFFSET: usize = 2;
        let Some(interface) = &self.interface else { return Vec::new() };
        let workgroup_size = interface.workgroup_size.map(|[x, y, z]| format!("{x} × {y} × {z} = {}", x * y * z));
        let shared_memory =
            Some(interface.shared_memory_size).filter(|size| *size != CheckedSize::ZERO).map(format_size);
        let modes = interface.entry_point.execution_mode_indices.iter().take(PAGE_ROWS).enumerate().map(
            |(mode_index, instruction_index)| {
                Property::new(
                    if mode_index == 0 { "Execution modes" } else { "" },
                    formatter.format_operands(*instruction_index, MODE_WORD_OFFSET),
                )
            },
        );
        (workgroup_size.map(|size| Property::new("Workgroup size", [TextSpan::plain(size)])).into_iter())
            .chain(shared_memory.map(|size| Property::new("Shared memory", [TextSpan::plain(size)])))
            .chain(modes)
            .collect()
    }

    /// Returns the tables that have rows.
    pub fn list_tables(&self, formatter: Formatter, page_indices: &PageIndices) -> Vec<Table> {
        let interface = self.interface.as_ref();
        let tables = [
            self.create_descriptor_table(formatter, page_indices),
            self.create_push_constant_table(formatter, page_indices),
            self.create_buffer_reference_table(formatter, page_indices),
            self.create_argument_table(formatter, page_indices),
            create_stage_table(formatter, "Inputs", interface.map_or(&[], |interface| &interface.inputs), page_indices),
            create_stage_table(
                formatter,
                "Outputs",
                interface.map_or(&[], |interface| &interface.outputs),
                page_indices,
            ),
            create_spec_constant_table(formatter, &self.spec_constants, page_indices),
            self.create_variable_table(formatter, page_indices),
            self.create_function_table(formatter, page_indices),
        ];
        tables.into_iter().filter(|table| table.total_row_count > 0).collect()
    }

    fn create_usage_cell(&self, variable: &Declaration) -> Cell {
        Cell::from_spans(self.interface.as_ref().map(|interface| match interface.get_variable_access(variable.id) {
            None => TextSpan::new(SpanStyle::Diagnostic(Severity::Warning), "unused"),
            Some(access) => TextSpan::plain(describe_access(access).unwrap_or("used")),
        }))
    }

    fn create_descriptor_table(&self, formatter: Formatter, page_indices: &PageIndices) -> Table {
        let columns = ["Set", "Binding", "", "Name", "Descriptor type", "Count", "Access", "Use", "Type", "Layout"];
        Table::new("Descriptors", columns, &self.reflection.resources().descriptors, page_indices, |descriptor| {
            [
                Cell::from_number(Some(descriptor.set)),
                Cell::from_number(Some(descriptor.binding)),
                Cell::from_spans(
                    descriptor.is_shared.then(|| TextSpan::new(SpanStyle::Diagnostic(Severity::Warning), "shared")),
                ),
                Cell::from_spans([formatter.format_name(descriptor.variable.id)]),
                Cell::from_text(descriptor.descriptor_type),
                Cell::Number(if descriptor.count == CheckedSize::ZERO {
                    "runtime".into()
                } else {
                    descriptor.count.to_string()
                }),
                Cell::from_spans([TextSpan::new(SpanStyle::Alignment, descriptor.access)]),
                self.create_usage_cell(&descriptor.variable),
                create_block_type_cell(formatter, descriptor.variable.type_id, descriptor.block.as_ref()),
                create_layout_cell(descriptor.block.as_ref()),
            ]
        })
    }

    fn create_push_constant_table(&self, formatter: Formatter, page_indices: &PageIndices) -> Table {
        let ranges = &self.reflection.resources().push_constants;
        let has_banks = ranges.iter().any(|range| (range.bank, range.bank_offset) != (0, 0));
        let columns = ["Bank", "Offset in bank", "Name", "Range offset", "Range size", "Use", "Type", "Layout"];
        Table::new("Push constants", columns, ranges, page_indices, |range| {
            [
                Cell::from_number(has_banks.then_some(range.bank)),
                Cell::from_number(has_banks.then_some(range.bank_offset)),
                Cell::from_spans([formatter.format_name(range.variable.id)]),
                Cell::from_number(Some(range.range_offset)),
                Cell::from_number(Some(range.range_size)),
                self.create_usage_cell(&range.variable),
                create_block_type_cell(formatter, range.variable.type_id, range.block.as_ref()),
                create_layout_cell(range.block.as_ref()),
            ]
        })
    }

    fn create_buffer_reference_table(&self, formatter: Formatter, page_indices: &PageIndices) -> Table {
        let references = &self.reflection.resources().buffer_references;
        Table::new("Buffer references", ["Pointer", "Points to", "Layout"], references, page_indices, |reference| {
            let note = reference.is_forward_declared.then(|| TextSpan::note("forward-declared"));
            [
                Cell::from_spans([formatter.format_type(reference.id)].into_iter().chain(note)),
                create_block_type_cell(formatter, Some(reference.block.block_id), Some(&reference.block)),
                create_layout_cell(Some(&reference.block)),
            ]
        })
    }

    fn create_argument_table(&self, formatter: Formatter, page_indices: &PageIndices) -> Table {
        let arguments = self.interface.as_ref().map_or(&[][..], |interface| &interface.arguments);
        let columns = ["Name", "Type", "Storage class", "Size", "Use", "Decorations"];
        Table::new("Kernel arguments", columns, arguments, page_indices, |argument| {
            [
                Cell::from_spans([formatter.format_name(argument.parameter.id)]),
                Cell::from_spans(argument.parameter.type_id.map(|id| formatter.format_type(id))),
                Cell::from_text(argument.storage_class.as_deref().unwrap_or_default()),
                create_size_cell(argument.size),
                Cell::from_text(describe_access(argument.access).unwrap_or_default()),
                Cell::from_text(argument.decorations.join(", ")),
            ]
        })
    }

    fn create_variable_table(&self, formatter: Formatter, page_indices: &PageIndices) -> Table {
        let columns = ["Storage class", "Name", "Type", "Size", "Use", "Decorations"];
        Table::new("Other global variables", columns, &self.reflection.resources().variables, page_indices, |global| {
            [
                Cell::from_text(&global.storage_class),
                Cell::from_spans([formatter.format_name(global.variable.id)]),
                Cell::from_spans(global.variable.type_id.map(|id| formatter.format_type(id))),
                create_size_cell(global.size),
                self.create_usage_cell(&global.variable),
                Cell::from_text(global.decorations.join(", ")),
            ]
        })
    }

    fn create_function_table(&self, formatter: Formatter, page_indices: &PageIndices) -> Table {
        let analysis = formatter.analysis();
        Table::new("Functions", ["Signature", "Called by"], &self.functions, page_indices, |&id| {
            let mut callers = analysis.call_graph().get_callers(id);
            let names = callers.by_ref().take(MAX_LISTED_CALLERS).map(|caller| formatter.format_name(caller));
            let mut spans = Vec::from_iter(names.flat_map(|name| [TextSpan::plain(", "), name]).skip(1));
            spans.extend(
                Some(callers.count())
                    .filter(|count| *count > 0)
                    .map(|count| TextSpan::note(format_count(count, "other"))),
            );
            [
                Cell::Text(formatter.format_annotated(&analysis.format_signature(id), SpanStyle::Plain)),
                Cell::Text(spans),
            ]
        })
    }
}

fn create_stage_table(
    formatter: Formatter,
    title: &'static str,
    variables: &[StageVariable],
    page_indices: &PageIndices,
) -> Table {
    let columns = ["Location", "Component", "Index", "Name", "Type", "Built-in", "Semantic", "Qualifiers"];
    Table::new(title, columns, variables, page_indices, |variable| {
        let name = match variable.member {
            None => formatter.format_name(variable.id),
            Some(member) => TextSpan { text: TextSpan::plain(&variable.name).text, ..formatter.format_member(member) },
        };
        let truncation = variable.is_truncated.then(|| TextSpan::note("more members are omitted"));
        let locations = variable.location.zip(variable.location_count).filter(|(_, count)| *count > CheckedSize::ONE);
        let range_end =
            locations.map_or_default(|(first, count)| format!("–{}", (first + count).saturating_sub(CheckedSize::ONE)));
        [
            Cell::from_number(variable.location.map(|first| format!("{first}{range_end}"))),
            Cell::from_number(variable.component),
            Cell::from_number(variable.index),
            Cell::from_spans(
                [TextSpan::new(SpanStyle::Alignment, "  ".repeat(variable.depth)), name].into_iter().chain(truncation),
            ),
            Cell::from_spans([formatter.format_type(variable.type_id)]),
            Cell::from_text(variable.built_in.as_deref().unwrap_or_default()),
            Cell::from_text(variable.semantic.as_deref().unwrap_or_default()),
            Cell::from_text(variable.qualifiers.join(", ")),
        ]
    })
}

fn describe_access(access: AccessFlags) -> Option<&'static str> {
    [None, Some("read"), Some("written"), Some("read, written")]
        [usize::from(access.reads) + 2 * usize::from(access.writes)]
}

/// The cell is empty for an opaque type, whose size is unknown.
fn create_size_cell(size: CheckedSize) -> Cell {
    Cell::from_number((size != CheckedSize::UNKNOWN).then(|| format_size(size)))
}

fn create_block_type_cell(formatter: Formatter, type_id: Option<Id>, block: Option<&InterfaceBlock>) -> Cell {
    let mut spans = Vec::from_iter(type_id.map(|id| formatter.format_type(id)));
    match block.map(|block| (block.block_id, block.member_offsets.len())) {
        Some((id, ..=MAX_INLINE_MEMBERS)) => {
            spans.push(TextSpan::plain(" "));
            spans.extend(formatter.format_annotated(&formatter.analysis().format_struct_body(id), SpanStyle::Plain));
        }
        Some((_, member_count)) => spans.push(TextSpan::note(format_count(member_count, "member"))),
        None => {}
    }
    Cell::Text(spans)
}

fn create_layout_cell(block: Option<&InterfaceBlock>) -> Cell {
    Cell::from_spans(
        block.map(|block| create_layout_link(block.block_id, format_block_size(block.size, block.runtime_stride))),
    )
}
