//! Imports, disassembles, validates and reflects SPIR-V modules, including malformed ones.
//!
//! The library is synchronous, and uses neither the DOM nor the file system.
//!
//! # Disassembly
//!
//! [`Module::from_bytes`] decodes a binary. It never fails: each defect becomes one of the module's
//! [diagnostics](Module::diagnostics). An [`Analysis`] owns a module, and computes its names, control flow and other
//! side tables on first use.
//!
//! ```
//! use spvscope::{Analysis, Module, disassemble};
//!
//! let words: [u32; 7] = [0x0723_0203, 0x0001_0000, 0, 1, 0, 0x0002_0011, 1];
//! let module = Module::from_bytes(words.map(u32::to_le_bytes).as_flattened());
//! let options = disassemble::Options { header: false, indent: false, ..Default::default() };
//! assert_eq!(disassemble::to_string(&Analysis::new(module), options), "OpCapability Shader\n");
//! ```
//!
//! # Import and validation
//!
//! [`import_modules`] accepts every [input format](import::InputFormat), such as assembly, a C array or a zip file.
//! [`validate::validate`] reports all violations of the universal rules that it implements.
//!
//! ```
//! use spvscope::{Analysis, Severity, import_modules, validate};
//!
//! // A 64-bit float requires the `Float64` capability.
//! let assembly = "
//!     OpCapability Shader
//!     OpCapability Linkage
//!     OpMemoryModel Logical GLSL450
//!     %double = OpTypeFloat 64
//! ";
//! let module = import_modules(assembly.as_bytes())?.modules.remove(0).module;
//! let report = validate::validate(&Analysis::new(module));
//! assert_eq!(report.diagnostics[0].severity(), Severity::Error);
//! assert!(report.diagnostics[0].message().contains("Float64"));
//! # Ok::<(), spvscope::ImportError>(())
//! ```
//!
//! # Reflection
//!
//! A [`Reflection`] has a module's bindings, layouts and entry points for one set of specialization values.
//!
//! ```
//! use std::sync::Arc;
//!
//! use spvscope::{Analysis, Module, Reflection, reflect::Specialization};
//!
//! # let bytes = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/examples/histogram.comp.spv"));
//! let analysis = Arc::new(Analysis::new(Module::from_bytes(bytes)));
//! let reflection = Reflection::new(analysis, Specialization::new());
//! assert_eq!(reflection.entry_points()[0].execution_model, "GLCompute");
//! for descriptor in &reflection.resources().descriptors {
//!     println!("set {}, binding {}: {}", descriptor.set, descriptor.binding, descriptor.descriptor_type);
//! }
//! ```
//!
//! # Other entry points
//!
//! | Item | Result |
//! |---|---|
//! | [`assemble::assemble`] | A module from assembly text |
//! | [`decompile::PseudoCode`] | C-like pseudo-code, with a source map |
//! | [`diff::compare`] | The differences between two modules, ignoring ID numbering |
//! | [`graph`] | Control-flow, call and data-flow graphs |
//! | [`permalink::Link`] | Modules encoded as a URL fragment |
//!
//! # Cargo features
//!
//! Everything above needs no feature, so depend on the crate with `default-features = false`.
//!
//! | Feature | Adds |
//! |---|---|
//! | `cli` (default) | The `spvscope` binary, with clap |
//! | `web` | The `page` and `worker` binaries for `wasm32-unknown-unknown`, with Yew |
//! | `app` | The application state that both of those use. It has no stable API. |

// The modules are grouped by layer, lowest first; see `docs/architecture.md`.
mod flat;
pub mod grammar;
pub mod index;
pub mod limits;
pub mod lines;
pub mod number;

pub mod diagnostic;
pub mod module;

pub mod analysis;
pub mod assemble;

pub mod disassemble;
pub mod reflect;
pub mod validate;

pub mod decompile;
pub mod diff;
pub mod graph;
pub mod import;
pub mod permalink;
pub mod search;

#[cfg(feature = "app")]
#[doc(hidden)]
pub mod app;

pub use analysis::Analysis;
pub use diagnostic::{Diagnostic, Severity};
pub use import::{ImportError, import_modules};
pub use index::{Id, InstructionIndex};
pub use module::{Instruction, Module};
pub use reflect::Reflection;
