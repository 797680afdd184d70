//! Generated modules round-trip through each disassembly style.

use proptest::prelude::*;
use proptest::sample::Index;
use rspirv::spirv::Op;
use spvscope::analysis::Analysis;
use spvscope::diagnostic::DiagnosticKind;
use spvscope::disassemble::{self, Options};
use spvscope::grammar::{Opcode, OperandKind, OperandSpec, Quantifier, glslang, tables};
use spvscope::import;

use crate::support::*;

const STRINGS: [&str; 7] = ["", "main", "f(vf4;", "a) b", "say \"hi\" \\", "色 ; %1", "one\n  two\n"];

/// Returns declarations in which IDs 1 to 5 are numeric types, 6 and 7 are values of the first two, and 8 is an import.
fn build_prelude() -> Vec<u32> {
    words![
        TypeInt(1, 32, 1),
        TypeInt(2, 64, 0),
        TypeFloat(3, 32),
        TypeFloat(4, 64),
        TypeFloat(5, 16),
        Undef(1, 6),
        Undef(2, 7),
        ExtInstImport(8, "GLSL.std.450"),
    ]
}

struct OperandGenerator<'a> {
    random_words: std::iter::Cycle<std::slice::Iter<'a, u32>>,
    words: Vec<u32>,
    /// The word to emit for the result ID.
    result_id: u32,
    op: Op,
}

impl OperandGenerator<'_> {
    fn generate_below(&mut self, count: usize) -> usize {
        *self.random_words.next().unwrap() as usize % count
    }

    fn push_random_words(&mut self, count: usize, mask: u32) {
        self.words.extend(self.random_words.by_ref().take(count).map(|word| word & mask));
    }

    fn generate_operands(&mut self, specs: &[OperandSpec]) {
        for spec in specs {
            let count = [1, self.generate_below(2), self.generate_below(4)][spec.quantifier as usize];
            (0..count).for_each(|_| self.generate_operand(spec));
            if count == 0 && spec.quantifier == Quantifier::Optional {
                return;
            }
        }
    }

    fn generate_operand(&mut self, spec: &OperandSpec) {
        use OperandKind::*;
        let word = match spec.kind {
            ResultId => self.result_id,
            ResultType => 1 + self.generate_below(5) as u32,
            Id if spec.name == "Selector" => 6 + self.generate_below(2) as u32,
            Id if spec.name == "Set" => 8,
            Id | ScopeId | SemanticsId => 1 + self.generate_below(30) as u32,
            Integer if self.op == Op::TypeImage => self.generate_below(2) as u32,
            Integer => self.generate_below(70) as u32,
            Float => return self.push_random_words(1, u32::MAX),
            TypedNumber if self.words[0] == 5 => return self.push_random_words(1, 0xFFFF),
            TypedNumber => {
                return self.push_random_words(if self.words[0].is_multiple_of(2) { 2 } else { 1 }, u32::MAX);
            }
            CaseNumber => return self.push_random_words(self.words[0] as usize - 5, u32::MAX),
            Text => {
                // In glslang's style, only these opcodes can have a multi-line string.
                let string_count = STRINGS.len() - usize::from(!matches!(self.op, Op::Name | Op::String | Op::Source));
                let string = STRINGS[self.generate_below(string_count)];
                return self.words.extend(string.words());
            }
            Pair(pair_specs) => return self.generate_operands(pair_specs),
            ExtendedOpcode | SpecOpcode => {
                let (table, skipped_count) =
                    if let SpecOpcode = spec.kind { (&tables::CORE[70..80], 2) } else { (tables::GLSL, 0) };
                let inner = Some(&table[self.generate_below(table.len())])
                    .filter(|inner| skipped_count == 0 || inner.can_be_spec_operation());
                let inner = inner.unwrap_or(Opcode::from_number(Op::IAdd as u32).unwrap());
                self.words.push(inner.number);
                return self.generate_operands(&inner.operands[skipped_count..]);
            }
            Enum(kind) => {
                let mut pick_value = || kind.enumerants[self.generate_below(kind.enumerants.len())].value;
                let value = (pick_value() | if kind.is_mask { pick_value() } else { 0 })
                    & glslang::get_named_bits(kind).unwrap_or(u32::MAX);
                self.words.push(value);
                return kind.iter_enumerants(value).for_each(|enumerant| self.generate_operands(enumerant.parameters));
            }
        };
        self.words.push(word);
    }
}

fn arbitrary_module() -> impl Strategy<Value = Vec<u32>> {
    let opcode = prop_oneof![0..80usize, 0..tables::CORE.len()].prop_map(|opcode_index| &tables::CORE[opcode_index]);
    prop::collection::vec((opcode, any::<[u32; 16]>()), 1..25).prop_map(|instructions| {
        let mut body = build_prelude();
        for ((opcode, random_words), result_id) in
            instructions.iter().filter(|(opcode, _)| opcode.op != Op::ExtInstImport).zip(9..)
        {
            let mut generator = OperandGenerator {
                random_words: random_words.iter().cycle(),
                words: Vec::new(),
                result_id,
                op: opcode.op,
            };
            let is_extended = matches!(opcode.op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR);
            generator.generate_operands(&opcode.operands[..opcode.operands.len() - usize::from(is_extended)]);
            body.extend(instruction(opcode.number, &[generator.words]));
        }
        with_header(body)
    })
}

fn round_trip(words: &[u32], options: Options) -> (String, spvscope::module::Module) {
    let text = disassemble::to_string(&Analysis::new(decode(words)), options);
    let module = import::import_modules(text.as_bytes()).unwrap().modules.remove(0).module;
    (text, module)
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn assembly_round_trips(words in arbitrary_module(), nested_indent: bool, comments: bool) {
        let (text, module) = round_trip(&words, Options { names: false, nested_indent, comments, ..Options::default() });
        prop_assert!(module.to_bytes() == bytes(&words), "{:?} in\n{}", crate::assembler::format_diagnostics(&module), text);
    }

    #[test]
    fn glslang_style_round_trips(words in arbitrary_module()) {
        let (text, module) = round_trip(&words, Options { glslang: true, ..Options::default() });
        prop_assert!(module.to_bytes() == bytes(&words), "{:?} in\n{}", crate::assembler::format_diagnostics(&module), text);
    }

    #[test]
    fn malformed_text_gives_diagnostics_and_never_panics(words in arbitrary_module(), glslang: bool, edits in prop::collection::vec((any::<Index>(), 0..6usize, "[ -~\n]{0,3}"), 1..8)) {
        let mut text = round_trip(&words, Options { glslang, ..Options::default() }).0.into_bytes();
        for (offset, removed_count, inserted_text) in edits {
            let offset = offset.index(text.len());
            text.splice(offset..text.len().min(offset + removed_count), inserted_text.bytes());
        }
        for imported in import::import_modules(&text).map_or_default(|output| output.modules) {
            let line_count = text.split(|byte| *byte == b'\n').count();
            for diagnostic in imported.module.diagnostics().iter().filter(|diagnostic| diagnostic.kind == DiagnosticKind::SyntaxError) {
                prop_assert!((1..=line_count + 1).contains(&diagnostic.source_location.as_ref().unwrap().line));
            }
            disassemble::to_string(&Analysis::with_names(imported.module, imported.names), Options::default());
        }
    }
}
