//! Generates C and Rust structs that have the same memory layout as a module's structs.
//!
//! Every gap becomes an explicit padding field. A struct is packed only if natural alignment would change an offset or
//! its size.

mod generator;
mod names;
mod syntax;

pub use syntax::HostLanguage;
