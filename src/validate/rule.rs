//! The validation rules, with the section of the specification that states each.

use crate::diagnostic::Severity;
use crate::grammar::{get_opcode_url, get_specification_url};
use crate::module::{Instruction, Module, OperandValue};

/// The anchor of a rule that the description of the violating instruction's opcode states.
const OWN_OPCODE: &str = "";
const LOGICAL_LAYOUT: &str = "_logical_layout_of_a_module";
const UNIVERSAL: &str = "_universal_validation_rules";
const STRUCTURED: &str = "StructuredControlFlow";

macro_rules! rules {
    ($($rule:ident $name:literal $anchor:expr,)*) => {
        /// A validation rule.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Rule { $($rule,)* }

        impl Rule {
            pub const ALL: &[Rule] = &[$(Rule::$rule,)*];

            /// The stable name of the rule. Scripts match it in the JSON output, so it must not change.
            pub fn name(self) -> &'static str {
                [$($name,)*][self as usize]
            }

            fn anchor(self) -> &'static str {
                [$($anchor,)*][self as usize]
            }
        }
    };
}

rules! {
    Header "header" "_physical_layout_of_a_spir_v_module_and_instruction",
    IdDefined "id-defined" UNIVERSAL,
    IdOrder "id-order" LOGICAL_LAYOUT,
    IdKind "id-kind" OWN_OPCODE,
    IdScope "id-scope" UNIVERSAL,
    SectionOrder "section-order" LOGICAL_LAYOUT,
    MemoryModel "memory-model" "OpMemoryModel",
    Capability "capability" "Capabilities",
    Version "version" OWN_OPCODE,
    Type "type" OWN_OPCODE,
    UniqueType "unique-type" UNIVERSAL,
    Constant "constant" OWN_OPCODE,
    ResultType "result-type" OWN_OPCODE,
    OperandType "operand-type" OWN_OPCODE,
    OperandCount "operand-count" OWN_OPCODE,
    Index "index" OWN_OPCODE,
    ConstantOperand "constant-operand" OWN_OPCODE,
    Variable "variable" OWN_OPCODE,
    StorageClass "storage-class" OWN_OPCODE,
    LogicalPointer "logical-pointer" UNIVERSAL,
    Alignment "alignment" "Memory_Operands",
    Image "image" OWN_OPCODE,
    ImageOperands "image-operands" "Image_Operands",
    Function "function" "OpFunction",
    MissingParameter "missing-parameter" "OpFunctionParameter",
    Call "call" OWN_OPCODE,
    Return "return" OWN_OPCODE,
    Block "block" UNIVERSAL,
    BlockOrder "block-order" UNIVERSAL,
    Dominance "dominance" UNIVERSAL,
    Phi "phi" OWN_OPCODE,
    Merge "merge" STRUCTURED,
    BackEdge "back-edge" STRUCTURED,
    Selection "selection" STRUCTURED,
    ConstructExit "construct-exit" STRUCTURED,
    DecorationTarget "decoration-target" "Decoration",
    RepeatedDecoration "repeated-decoration" "Decoration",
    BuiltInMembers "built-in-members" UNIVERSAL,
    ExplicitLayout "explicit-layout" "Decoration",
    Linkage "linkage" UNIVERSAL,
    EntryPoint "entry-point" "OpEntryPoint",
    Interface "interface" "OpEntryPoint",
    ExecutionMode "execution-mode" "Execution_Mode",
    ExecutionModel "execution-model" OWN_OPCODE,
}

impl Rule {
    /// A rule is a warning if spirv-val accepts its violation, by default or with an option.
    pub fn severity(self) -> Severity {
        if matches!(self, Self::ExplicitLayout | Self::MissingParameter) { Severity::Warning } else { Severity::Error }
    }

    /// Whether the rule constrains the position of an instruction.
    pub(super) fn is_placement_rule(self) -> bool {
        matches!(self, Self::SectionOrder | Self::Function | Self::Block | Self::Merge | Self::Variable | Self::Phi)
    }

    pub(super) fn get_url(self, module: &Module, instruction: Option<Instruction>) -> String {
        let get_own_url = |instruction: Instruction| {
            let extended = module.collect_operands(instruction).into_iter().find_map(|operand| match operand.value {
                OperandValue::Extended(set, opcode) => get_opcode_url(opcode, Some(set)),
                _ => None,
            });
            extended.or_else(|| get_opcode_url(instruction.opcode?, None))
        };
        instruction
            .filter(|_| self.anchor() == OWN_OPCODE)
            .and_then(get_own_url)
            .unwrap_or_else(|| get_specification_url(self.anchor()))
    }
}
