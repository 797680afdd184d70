//! The memory layout of one struct.

mod bytes;
mod cells;
mod content;
mod field;
mod view;

pub use bytes::{ByteCell, ByteRow, list_byte_rows};
pub use cells::{
    create_layout_link, create_spec_constant_table, find_struct, format_block_size, format_layout_link, format_size,
};
pub use content::LayoutContent;
pub use field::Field;
pub use view::{LAYOUT_KEY, LayoutsView, VIEW, list_layout_steps};
