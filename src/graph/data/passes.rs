//! Runs the passes that build a [`DependenceGraph`].

use std::sync::Mutex;

use rspirv::spirv::Op;

use super::builder::Builder;
use super::dependence::{DependenceGraph, get_instruction_node};
use super::memory::Memory;
use super::selection::Selections;
use crate::analysis::{Analysis, Type};

pub struct Dependences {
    pub graph: DependenceGraph,
    pub memory: Memory,
    /// Searches intern further selections.
    pub selections: Mutex<Selections>,
}

pub fn build_dependences(analysis: &Analysis) -> Dependences {
    let module = analysis.module();
    let mut builder = Builder {
        analysis,
        module,
        graph: DependenceGraph::new(module.len()),
        memory: Memory::new(module),
        selections: Selections::new(),
        functions: Vec::new(),
        calls: Vec::new(),
        has_indirect_calls: false,
        has_shared_outputs: false,
    };
    builder.declare_functions();
    for section in &analysis.logical_layout().sections {
        if section.function_id().is_some() {
            builder.find_spilled_pointers(section.range.clone());
        }
        for instruction in module.iter_range(section.range.clone()) {
            if section.function_id().is_none() {
                builder.graph.set_module_scope(get_instruction_node(instruction.index));
            }
            let is_executable = section.function_id().is_some()
                || instruction.result_type().is_some_and(|id| Type::from_id(module, id) != Some(Type::Void));
            if instruction.op() == Op::EntryPoint {
                builder.add_entry_point(instruction);
            } else if is_executable && !module.is_debug(instruction) {
                builder.add_instruction(instruction);
            }
        }
    }
    builder.resolve_aliases();
    builder.connect_external_callers();
    builder.connect_arguments();
    builder.connect_globals();
    builder.connect_memory();
    builder.connect_effects();
    builder.memory.group_accesses();
    Dependences { graph: builder.graph, memory: builder.memory, selections: Mutex::new(builder.selections) }
}
