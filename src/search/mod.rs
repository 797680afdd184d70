//! Text search, and navigation by ID, name, instruction number, byte offset or validation message.

mod destination;
mod find;
mod go_to;
mod message;
mod names;

pub use destination::Destination;
pub use find::{Match, Query};
pub use go_to::find_destinations;
pub use names::resolve_id;
