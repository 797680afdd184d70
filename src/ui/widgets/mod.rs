//! Small components that know nothing of the page's layout.

pub mod dialog;
pub mod divider;
pub mod file_picker;
pub mod icons;
pub mod option_checkbox;
pub mod pager;
pub mod progress;
pub mod select;
pub mod spans;
pub mod table;
pub mod time;
pub mod tree;
pub mod virtual_list;
