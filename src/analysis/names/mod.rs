//! The unique name that spirv-dis gives each ID, such as `main`, `v4float` or `_ptr_Input_int`.

mod namer;
mod standard;
mod table;

pub(super) use namer::{Namer, assign_names};
pub(super) use standard::{get_built_in_name, get_scalar_name};
pub use table::Names;
