//! What a module requires of the application that runs it: bindings, memory layouts, inputs and outputs.
//!
//! Start with [`Reflection`]. The page's tables and the CLI's JSON are both built from the structs here.

mod checked_size;
mod conformance;
mod constants;
mod declaration;
mod entry_points;
mod host;
mod layout;
mod layouts;
mod measure;
mod operations;
mod reflection;
mod report;
mod resources;
mod rules;
mod spec_constants;
mod stage;
mod summary;

pub use checked_size::CheckedSize;
pub use constants::{Constants, Specialization};
pub use declaration::Declaration;
pub use entry_points::{Argument, EntryPoint, Interface, UsedVariable};
pub use host::HostLanguage;
pub use layout::{ArrayLayout, MatrixLayout, MemberLayout, StructLayout, TypeLayout};
pub use layouts::Layouts;
pub use reflection::Reflection;
pub use report::Report;
pub use resources::{BufferReference, Descriptor, InterfaceBlock, PushConstants, Resources, Variable, VariableKind};
pub use rules::{LayoutConformance, LayoutNote, LayoutRule};
pub use spec_constants::{SpecConstant, SpecializationError};
pub use stage::StageVariable;
pub use summary::{SizeStatistics, Summary};
