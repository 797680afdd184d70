//! The library and the command, as one test program so that they are linked once.

#[macro_use]
mod support;

mod analysis;
mod assembler;
mod cli;
mod corruption;
mod custom_view;
mod data_flow;
mod decoder_properties;
mod decompile;
mod decompile_control_flow;
mod decompile_semantics;
mod diff;
mod disassembly;
mod exit_status;
mod glslang_style;
mod grammar;
mod graphs;
mod host_structs;
mod import_cycles;
mod import_properties;
mod input_formats;
mod inspector;
mod interface;
mod layers;
mod layouts;
mod malformed_modules;
mod navigation;
mod noisy_input;
mod numbers;
mod pane;
mod permalinks;
mod public_interface;
mod random_actions;
mod requests;
mod robustness;
mod round_trips;
mod rspirv_agreement;
mod run_features;
mod search;
mod sources;
mod specialization;
mod stripping;
mod tables;
#[cfg(unix)]
mod terminal;
mod test_page;
mod type_trees;
mod unsupported_formats;
mod url_state;
mod validation;
mod workspace;
