//! What a module declares, and how its bytes are distributed.

use std::rc::Rc;

use super::{View, ViewCategory, ViewContext, ViewKind};
use crate::app::format::{format_count, format_integer};
use crate::app::table::{Cell, PageIndices, Table};
use crate::app::tasks::Unavailable;
use crate::app::text::{Formatter, Property, TextSpan};
use crate::reflect::{SizeStatistics, Summary};

pub static VIEW: ViewKind = ViewKind {
    key: "summary",
    title: "Summary",
    category: ViewCategory::Tables,
    url_keys: &[],
    create: || Rc::new(SummaryView::default()),
};

#[derive(Clone, Default)]
pub struct SummaryView {
    pub content: Option<Rc<SummaryContent>>,
}

pub struct SummaryContent(Summary);

impl View for SummaryView {
    fn update(&mut self, context: ViewContext) -> Result<(), Unavailable> {
        self.content =
            Some(context.document.get_or_compute(|| SummaryContent(context.document.reflection().summary())));
        Ok(())
    }
}

impl SummaryContent {
    pub fn list_properties(&self) -> Vec<Property> {
        let summary = &self.0;
        let properties = [
            ("Version", format!("SPIR-V {}", summary.version)),
            ("Generator", summary.generator.clone()),
            (
                "Size",
                format!(
                    "{}, {}",
                    format_count(summary.byte_count, "byte"),
                    format_count(summary.instruction_count, "instruction")
                ),
            ),
            ("Memory model", summary.memory_model.clone().unwrap_or_default()),
            ("Capabilities", summary.capabilities.join(", ")),
            ("Extensions", summary.extensions.join(", ")),
            ("Instruction sets", summary.imports.join(", ")),
        ];
        let present = properties.into_iter().filter(|(_, text)| !text.is_empty());
        present.map(|(label, text)| Property::new(label, [TextSpan::plain(text)])).collect()
    }

    pub fn list_tables(&self, formatter: Formatter, page_indices: &PageIndices) -> Vec<Table> {
        let summary = &self.0;
        let create_table = |title, first_column, sizes: &[SizeStatistics]| {
            let largest_size = sizes.iter().map(|size| size.byte_count).max().unwrap_or(0).max(1);
            Table::new(title, [first_column, "Instructions", "Bytes", "Share", ""], sizes, page_indices, |size| {
                [
                    Cell::from_spans([size
                        .id
                        .map_or_else(|| TextSpan::plain(&size.name), |id| formatter.create_link(id, &size.name))]),
                    Cell::Number(format_integer(size.instruction_count)),
                    Cell::Number(format_integer(size.byte_count)),
                    Cell::Number(format!("{:.1}%", 100.0 * size.byte_count as f64 / summary.byte_count.max(1) as f64)),
                    Cell::Bar(size.byte_count as f64 / largest_size as f64),
                ]
            })
        };
        let tables = [
            create_table("Bytes by section", "Section", &summary.sections),
            create_table("Bytes by function", "Function", &summary.functions),
            create_table("Bytes by opcode", "Opcode", &summary.opcodes),
        ];
        tables.into_iter().filter(|table| table.total_row_count > 0).collect()
    }
}
