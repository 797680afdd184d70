//! The lazy cache of a module's analyses.

use std::borrow::Borrow;
use std::sync::OnceLock;

use hashbrown::HashSet;

use super::access::{IndexStep, IndexedAccess, MemberRef};
use super::annotations::{AnnotationIndex, Annotations};
use super::call_graph::CallGraph;
use super::constants;
use super::debug_info::Sources;
use super::glslang::GlslangContext;
use super::logical_layout::{LogicalLayout, Section};
use super::names::{Namer, Names, assign_names};
use super::usage::{self, GlobalUsage, Use};
use crate::assemble::SymbolNames;
use crate::module::{Id, Instruction, Module, Operand};
use crate::number::Number;

/// A module with its analyses, each of which is computed on first use.
pub struct Analysis {
    module: Module,
    symbol_names: SymbolNames,
    glslang_context: OnceLock<GlslangContext>,
    names: OnceLock<Names>,
    annotation_index: OnceLock<AnnotationIndex>,
    logical_layout: OnceLock<LogicalLayout>,
    /// One scan of the module computes both.
    usage: OnceLock<(CallGraph, GlobalUsage)>,
    sources: OnceLock<Sources>,
    duplicate_name_structs: OnceLock<HashSet<Id>>,
}

impl Analysis {
    /// Takes ownership of `module`, and computes nothing yet.
    pub fn new(module: Module) -> Self {
        Self::with_names(module, SymbolNames::new())
    }

    /// For a module that was assembled from text. Its `symbol_names` take precedence over all other names.
    pub fn with_names(module: Module, symbol_names: SymbolNames) -> Self {
        Self {
            module,
            symbol_names,
            glslang_context: OnceLock::new(),
            names: OnceLock::new(),
            annotation_index: OnceLock::new(),
            logical_layout: OnceLock::new(),
            usage: OnceLock::new(),
            sources: OnceLock::new(),
            duplicate_name_structs: OnceLock::new(),
        }
    }

    pub fn module(&self) -> &Module {
        &self.module
    }

    /// The unique name of each ID in the disassembly.
    pub fn names(&self) -> &Names {
        self.names.get_or_init(|| assign_names(&self.module, &self.symbol_names))
    }

    /// Computes [`Self::names`] in short steps, between which a user interface can handle events.
    pub fn list_naming_steps(&self) -> impl Iterator<Item = ()> {
        let mut namer = None;
        std::iter::from_fn(move || {
            let namer = self
                .names
                .get()
                .is_none()
                .then(|| namer.get_or_insert_with(|| Namer::new(&self.module, &self.symbol_names)))?;
            namer.run_step().into_iter().for_each(|names| _ = self.names.set(names));
            Some(())
        })
    }

    /// The names that IDs had in the assembly text that the module was imported from.
    pub fn symbol_names(&self) -> &SymbolNames {
        &self.symbol_names
    }

    /// Returns the symbol names that differ from the names derived from the binary alone.
    pub fn find_added_names(&self) -> SymbolNames {
        if self.symbol_names.is_empty() {
            return SymbolNames::new();
        }
        let derived_names = assign_names(&self.module, &[]);
        self.symbol_names.iter().filter(|(id, name)| derived_names.get(*id) != Some(name)).cloned().collect()
    }

    /// The debug names and decorations of IDs and struct members.
    pub fn annotations(&self) -> Annotations<'_> {
        Annotations::new(&self.module, self.annotation_index.get_or_init(|| AnnotationIndex::new(&self.module)))
    }

    /// The ID descriptions and indentation of glslang's disassembly style.
    pub fn glslang_context(&self) -> &GlslangContext {
        self.glslang_context.get_or_init(|| GlslangContext::new(&self.module))
    }

    /// The module's sections and functions.
    pub fn logical_layout(&self) -> &LogicalLayout {
        self.logical_layout.get_or_init(|| LogicalLayout::new(&self.module))
    }

    /// The callers and callees of each function.
    pub fn call_graph(&self) -> &CallGraph {
        &self.usage().0
    }

    /// The reads and writes of global variables and of parameters.
    pub fn global_usage(&self) -> &GlobalUsage {
        &self.usage().1
    }

    fn usage(&self) -> &(CallGraph, GlobalUsage) {
        self.usage.get_or_init(|| usage::analyze_usage(&self.module, self.logical_layout(), self.annotations()))
    }

    /// The source files, and the source line of each instruction.
    pub fn sources(&self) -> &Sources {
        self.sources.get_or_init(|| Sources::new(&self.module))
    }

    /// The structs that share their name with another struct.
    pub(super) fn duplicate_name_structs(&self) -> &HashSet<Id> {
        self.duplicate_name_structs.get_or_init(|| self.annotations().find_duplicate_name_structs())
    }

    /// The instructions outside functions.
    pub fn global_instructions(&self) -> impl Iterator<Item = Instruction<'_>> {
        self.logical_layout().get_global_instructions(&self.module)
    }

    /// The ID and the section of each function, in module order.
    pub fn functions(&self) -> impl Iterator<Item = (Id, &Section)> {
        self.logical_layout().functions()
    }

    /// Returns false if `function_id` is an imported function or is not a function.
    pub fn has_body(&self, function_id: Id) -> bool {
        self.logical_layout().has_body(&self.module, function_id)
    }

    /// Returns the value of a scalar constant, or the default value of a specialization constant.
    pub fn get_constant_number(&self, id: Id) -> Option<Number> {
        constants::get_constant_number(&self.module, id)
    }

    /// Returns the value of a non-negative integer constant that specialization cannot change.
    pub fn get_constant_integer(&self, id: Id) -> Option<u32> {
        constants::get_constant_integer(&self.module, id)
    }

    /// Returns the name of the scope, memory semantics or other enumerant that `operand` passes as a constant's ID.
    pub fn get_enumerant_name(&self, operand: &Operand) -> Option<String> {
        constants::get_enumerant_name(&self.module, operand)
    }

    /// Whether `access` selects a member of a GLSL block with no instance name, whose variable has an empty name.
    pub fn is_anonymous_block(&self, access: &IndexedAccess) -> bool {
        self.annotations().get_debug_name(access.base, None).is_some_and(|name| name.is_empty())
            && matches!(access.decode_steps(&self.module).next(), Some(IndexStep::Member(_)))
    }

    /// Returns the instructions that use `member`, in module order and once each.
    pub fn find_member_uses(&self, member: MemberRef) -> Vec<Use> {
        usage::find_member_uses(&self.module, self.logical_layout(), member)
    }
}

impl Borrow<Module> for Analysis {
    fn borrow(&self) -> &Module {
        &self.module
    }
}

impl std::fmt::Debug for Analysis {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Analysis").field("instruction_count", &self.module.len()).finish_non_exhaustive()
    }
}
