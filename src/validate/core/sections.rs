//! The order of a module's sections, and which instructions belong inside or outside functions.

use rspirv::spirv::Op;

use crate::grammar::Class;
use crate::module::{Instruction, Module};
use crate::validate::Rule;
use crate::validate::context::{InstructionContext, run_rule};
use crate::validate::validator::Validator;
use crate::validate::violation::{RuleResult, Violation, require};

const SECTION_NAMES: [&str; 12] = [
    "capabilities",
    "extensions",
    "imports",
    "the memory model",
    "entry points",
    "execution modes",
    "strings and sources",
    "names",
    "processes",
    "annotations",
    "types, constants and global variables",
    "functions",
];
const DECLARATIONS: usize = 10;
const FUNCTIONS: usize = 11;

#[derive(Clone, Copy, PartialEq)]
enum RequiredSection {
    Section(usize),
    DeclarationsOrFunction,
    FunctionBody,
    Unknown,
}

/// Whether `instruction` is a non-semantic or debug extended instruction. One of an unknown set is assumed to be.
pub fn is_non_semantic(module: &Module, instruction: Instruction) -> bool {
    matches!(instruction.op(), Op::ExtInst | Op::ExtInstWithForwardRefsKHR)
        && module.get_extended_set(instruction).is_none_or(|set| set.is_non_semantic || set.is_debug_info())
}

fn get_required_section(module: &Module, instruction: Instruction) -> RequiredSection {
    use Op::*;
    RequiredSection::Section(match (instruction.op(), instruction.class()) {
        (Capability, _) => 0,
        (Extension, _) => 1,
        (ExtInstImport, _) => 2,
        (MemoryModel, _) => 3,
        (EntryPoint, _) => 4,
        (ExecutionMode | ExecutionModeId, _) => 5,
        (String | Source | SourceContinued | SourceExtension, _) => 6,
        (Name | MemberName, _) => 7,
        (ModuleProcessed, _) => 8,
        (_, Class::Annotation) => 9,
        (_, Class::Type | Class::Constant) => DECLARATIONS,
        (Function, _) => FUNCTIONS,
        (Line | NoLine | Variable | UntypedVariableKHR | Undef, _) => return RequiredSection::DeclarationsOrFunction,
        (ExtInst, _) if is_non_semantic(module, instruction) => return RequiredSection::DeclarationsOrFunction,
        (Nop, _) => return RequiredSection::Unknown,
        _ if instruction.is_from_extension() => return RequiredSection::Unknown,
        _ => return RequiredSection::FunctionBody,
    })
}

pub fn validate_section_order(validator: &mut Validator<'_>) {
    let module = validator.module;
    let (mut current_section, mut memory_model_count, mut is_in_orphaned_body) = (0, 0, false);
    let mut is_in_function = false;
    for instruction in module.instructions() {
        let required_section = get_required_section(module, instruction);
        if is_in_function
            && matches!(required_section, RequiredSection::FunctionBody | RequiredSection::DeclarationsOrFunction)
        {
            is_in_function = instruction.op() != Op::FunctionEnd;
            continue;
        }
        memory_model_count += usize::from(instruction.op() == Op::MemoryModel);
        // Report the one instruction that is too early, instead of all the instructions after it.
        let is_early = |section| {
            let mut later = module
                .iter_range(instruction.index + 1..module.end_index())
                .map(|later_instruction| get_required_section(module, later_instruction));
            let mut is_before = || matches!(later.next(), Some(RequiredSection::Section(next)) if (current_section..section).contains(&next));
            section > current_section && section < FUNCTIONS && is_before() && is_before()
        };
        let rule = |context: InstructionContext| -> RuleResult {
            let name = context.opcode_name();
            require!(
                memory_model_count < 2 || context.op() != Op::MemoryModel,
                MemoryModel,
                0,
                "the module already has a memory model"
            );
            match required_section {
                RequiredSection::Section(section) if section < FUNCTIONS => {
                    let expected = SECTION_NAMES[section];
                    require!(
                        section >= current_section,
                        SectionOrder,
                        0,
                        "{name} belongs with {expected}, before {}",
                        SECTION_NAMES[current_section]
                    );
                    require!(
                        !is_early(section),
                        SectionOrder,
                        0,
                        "{name} belongs with {expected}, after the instructions that follow it"
                    );
                }
                // If an `OpFunction` is missing, report only the first instruction of its body.
                RequiredSection::FunctionBody => {
                    require!(
                        is_in_orphaned_body || context.validator.has_undecoded_words,
                        Function,
                        0,
                        "{name} must be inside a function"
                    )
                }
                RequiredSection::DeclarationsOrFunction if matches!(context.op(), Op::Variable | Op::Undef) => {
                    require!(
                        current_section < FUNCTIONS || is_in_orphaned_body,
                        SectionOrder,
                        0,
                        "{name} must come before all functions, or be inside one"
                    );
                }
                _ => {}
            }
            Ok(())
        };
        run_rule(validator, instruction, rule);
        match required_section {
            RequiredSection::Section(section) if !is_early(section) => current_section = current_section.max(section),
            RequiredSection::DeclarationsOrFunction if !is_early(DECLARATIONS) => {
                current_section = current_section.max(DECLARATIONS)
            }
            _ => {}
        }
        if is_in_orphaned_body || required_section == RequiredSection::FunctionBody {
            validator.poison_instruction(instruction);
        }
        is_in_orphaned_body = (is_in_orphaned_body || required_section == RequiredSection::FunctionBody)
            && !matches!(instruction.op(), Op::FunctionEnd | Op::Function)
            && current_section >= DECLARATIONS
            && required_section != RequiredSection::Section(DECLARATIONS);
        is_in_function |= instruction.op() == Op::Function;
    }
    if memory_model_count == 0 && !validator.has_undecoded_words {
        validator
            .report_violation(None, Violation::new(Rule::MemoryModel, 0, "the module has no OpMemoryModel".into()));
    }
}
