//! The content of the side panels and the hover preview.

mod outline;
mod properties;
mod requirements;
mod type_tree;

pub use outline::{Outline, OutlineGroup, OutlineRow};
pub use properties::{list_id_properties, list_operand_properties, list_position_properties};
pub use requirements::{RequirementInfo, list_requirements};
pub use type_tree::TypeNode;
