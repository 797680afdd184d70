//! The state that the rules share, and the recording of diagnostics.
//!
//! One defect should give one diagnostic. An instruction gets at most one error, the result of an invalid instruction
//! is poisoned so that rules skip its uses, and a violation with the same root cause as an earlier one is dropped.

use hashbrown::HashSet;

use super::features::DeclaredFeatures;
use super::types::TypeInfo;
use super::violation::Violation;
use super::{Report, Rule};
use crate::analysis::{Analysis, Type};
use crate::diagnostic::{Diagnostic, DiagnosticKind, RuleViolation, Severity};
use crate::limits;
use crate::module::{Id, IdMap, IndexRange, Instruction, InstructionIndex, Module};

pub struct Validator<'a> {
    pub analysis: &'a Analysis,
    pub module: &'a Module,
    pub features: DeclaredFeatures,
    pub types: IdMap<TypeInfo>,
    /// The IDs whose definition has an error.
    pub poisoned_ids: IdMap<bool>,
    /// The indices of the instructions that have an error.
    pub reported_indices: HashSet<InstructionIndex>,
    reported_root_causes: HashSet<(Rule, u64)>,
    /// Every operand word of the instructions in `reported_indices`.
    reported_operands: HashSet<Id>,
    /// The counts of reported warnings and errors. Each has its own limit, so that warnings cannot hide an error.
    reported_counts: [usize; 2],
    /// The indices of the instructions that are malformed, duplicated or misplaced.
    misplaced_indices: HashSet<InstructionIndex>,
    /// Whether some words could not be decoded. A declaration that seems to be missing may be among them.
    pub has_undecoded_words: bool,
    pub first_function_index: InstructionIndex,
    pub report: Report,
}

impl<'a> Validator<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        let module = analysis.module();
        let is_undecoded = |diagnostic: &Diagnostic| {
            diagnostic.severity() == Severity::Error && !matches!(diagnostic.kind, DiagnosticKind::Redefined { .. })
        };
        Self {
            analysis,
            module,
            features: DeclaredFeatures::new(module),
            types: IdMap::new(module),
            poisoned_ids: IdMap::new(module),
            reported_indices: HashSet::new(),
            reported_root_causes: HashSet::new(),
            reported_operands: HashSet::new(),
            reported_counts: [0; 2],
            misplaced_indices: HashSet::new(),
            first_function_index: analysis
                .functions()
                .next()
                .map_or(module.end_index(), |(_, section)| section.range.start),
            has_undecoded_words: module.diagnostics().iter().any(is_undecoded),
            report: Report { diagnostics: Vec::new(), omitted_count: module.omitted_diagnostic_count() },
        }
    }

    /// Adds the decoder's diagnostics to the report. One corrupt result ID leaves one ID redefined and another
    /// undefined, so that pair is merged.
    pub fn import_decode_diagnostics(&mut self) {
        let diagnostics = self.module.diagnostics();
        for diagnostic in diagnostics {
            if let DiagnosticKind::Redefined { id, .. } = diagnostic.kind {
                self.poisoned_ids.set(id, true);
            }
        }
        let [first, second] = diagnostics else {
            return diagnostics.iter().for_each(|diagnostic| self.import_decode_diagnostic(diagnostic));
        };
        let (redefinition, undefined_use) =
            if matches!(first.kind, DiagnosticKind::Redefined { .. }) { (first, second) } else { (second, first) };
        let (DiagnosticKind::Redefined { .. }, DiagnosticKind::Undefined(undefined_id), None) =
            (redefinition.kind, undefined_use.kind, &redefinition.source_location)
        else {
            return diagnostics.iter().for_each(|diagnostic| self.import_decode_diagnostic(diagnostic));
        };
        let message = format!("{}, and %{undefined_id} is never defined", redefinition.message());
        undefined_use
            .instruction_index
            .into_iter()
            .for_each(|index| self.poison_instruction(self.module.get_instruction(index)));
        let violation =
            Violation { related: redefinition.related.clone(), ..Violation::new(Rule::IdDefined, 0, message) };
        self.report_violation(
            redefinition.instruction_index.map(|index| self.module.get_instruction(index)),
            violation,
        );
    }

    /// Promotes a decoder warning to an error if it violates a rule and every word was decoded.
    fn import_decode_diagnostic(&mut self, diagnostic: &Diagnostic) {
        let rule = match diagnostic.kind {
            DiagnosticKind::Undefined(_) => Some(Rule::IdDefined),
            DiagnosticKind::UnknownVersion(_)
            | DiagnosticKind::BoundTooLarge(_)
            | DiagnosticKind::BoundTooSmall { .. } => Some(Rule::Header),
            DiagnosticKind::UnterminatedFunction => Some(Rule::Function),
            _ => None,
        };
        let violation = rule.filter(|_| !self.has_undecoded_words).map(|rule| {
            Box::new(RuleViolation {
                name: rule.name().into(),
                url: rule.get_url(self.module, None),
                message: diagnostic.message(),
            })
        });
        let kind = if violation.is_some() { DiagnosticKind::RuleViolation(Severity::Error) } else { diagnostic.kind };
        self.report.diagnostics.push(Diagnostic { kind, violation, ..diagnostic.clone() });
        self.misplaced_indices
            .extend(diagnostic.instruction_index.filter(|_| !matches!(diagnostic.kind, DiagnosticKind::Undefined(_))));
        diagnostic
            .instruction_index
            .into_iter()
            .for_each(|index| self.poison_instruction(self.module.get_instruction(index)));
    }

    #[cold]
    pub fn report_violation(
        &mut self,
        instruction: Option<Instruction>,
        Violation { rule, word_offset, message, root_cause_key, related }: Violation,
    ) {
        // The result stays usable if only a module-level declaration is missing. A warning must not suppress an
        // error, so it poisons nothing.
        let is_error = rule.severity() == Severity::Error;
        if is_error && !matches!(rule, Rule::Capability | Rule::Version | Rule::SectionOrder) {
            instruction.into_iter().for_each(|instruction| self.poison_instruction(instruction));
        }
        let index = instruction.map(|instruction| instruction.index);
        // A misplaced instruction makes its neighbors appear misplaced.
        let is_cascading_error = matches!(rule, Rule::Block | Rule::Function)
            && index.is_some_and(|index| {
                (index.saturating_sub(3)..index + 4)
                    .iter()
                    .any(|neighbor_index| self.misplaced_indices.contains(&neighbor_index))
            });
        self.misplaced_indices.extend(index.filter(|_| rule.is_placement_rule()));
        if is_cascading_error
            || root_cause_key.is_some_and(|root_cause_key| !self.reported_root_causes.insert((rule, root_cause_key)))
        {
            return;
        }
        instruction.filter(|_| is_error).into_iter().for_each(|instruction| self.mark_reported(instruction));
        let reported_count = &mut self.reported_counts[usize::from(is_error)];
        if *reported_count >= limits::MAX_DIAGNOSTICS {
            return self.report.omitted_count += 1;
        }
        *reported_count += 1;
        self.report.diagnostics.push(Diagnostic {
            instruction_index: index,
            byte_offset: index.map_or(0, |index| self.module.get_byte_offset(index) + 4 * word_offset),
            kind: DiagnosticKind::RuleViolation(rule.severity()),
            source_location: None,
            related,
            violation: Some(Box::new(RuleViolation {
                name: rule.name().into(),
                url: rule.get_url(self.module, instruction),
                message,
            })),
        });
    }

    /// Whether `id` is an operand of an instruction that has an error.
    pub fn is_used_by_invalid_instruction(&self, id: Id) -> bool {
        self.reported_operands.contains(&id)
    }

    fn mark_reported(&mut self, instruction: Instruction) {
        if self.reported_indices.insert(instruction.index) {
            self.reported_operands.extend(instruction.operand_ids());
        }
    }

    pub fn poison_instruction(&mut self, instruction: Instruction) {
        self.mark_reported(instruction);
        self.get_first_defined_id(instruction).into_iter().for_each(|id| self.poisoned_ids.set(id, true));
    }

    /// Returns the result ID of `instruction`, unless an earlier instruction defines it.
    pub fn get_first_defined_id(&self, instruction: Instruction) -> Option<Id> {
        instruction
            .result_id()
            .filter(|id| self.module.get_definition(*id).is_some_and(|first| first.index == instruction.index))
    }

    /// Whether the instruction at `instruction_index` already has an error.
    #[inline]
    pub fn is_reported(&self, instruction_index: InstructionIndex) -> bool {
        !self.reported_indices.is_empty() && self.reported_indices.contains(&instruction_index)
    }

    /// Caches the type that `instruction` declares, unless the declaration has an error.
    pub fn record_type(&mut self, instruction: Instruction) {
        let Some(id) = self.get_first_defined_id(instruction).filter(|id| !self.poisoned_ids.get(*id)) else { return };
        // A continued struct has members that its declaration does not list.
        let declaration = Type::from_instruction(instruction)
            .filter(|declaration| !declaration.is_struct() || !self.is_continued(instruction));
        self.types.set(id, TypeInfo::new(self.analysis, &self.types, id, declaration));
    }

    /// Whether the operands of `instruction` continue in the next instruction.
    pub fn is_continued(&self, instruction: Instruction) -> bool {
        let next =
            self.module.iter_range(instruction.index + 1..self.module.end_index()).next().and_then(|next| next.opcode);
        next.is_some_and(|next| next.name.ends_with("ContinuedINTEL"))
    }
}
