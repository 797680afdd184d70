//! Prints one instruction in the style of `glslang -H`, with the actual names where glslang prints `Bad`.

use rspirv::spirv::Op;

use super::raw::{write_raw_instruction, write_raw_word};
use super::sink::{Sink, Token};
use crate::analysis::{GlslangContext, PrintSequenceIndex};
use crate::assemble::glslang::{BOUND_PREFIX, GENERATOR_PREFIX, VERSION_PREFIX};
use crate::grammar::{Enumeration, ExtendedSet, OperandKind, glslang, tables};
use crate::module::{Header, Id, Instruction, Module, Operand, OperandValue, get_string_bytes};
use crate::number::{write_formatted, write_u32};

const RESULT_WIDTH: usize = 16;
const TYPE_WIDTH: usize = 12;
const OPCODE_COLUMN: usize = RESULT_WIDTH + TYPE_WIDTH + 2;

/// Returns the header comments, and the empty line after them.
pub fn format_header_lines(header: Header) -> Vec<String> {
    vec![
        format!("{VERSION_PREFIX} {:x}", header.version),
        format!("{GENERATOR_PREFIX} {:x}", header.generator),
        format!("{BOUND_PREFIX} {}", header.bound),
        String::new(),
    ]
}

/// Describes the information in `instruction` that the glslang style omits, if any.
pub fn describe_information_loss(module: &Module, instruction: Instruction) -> Option<String> {
    match (instruction.op(), instruction.operand_words()) {
        (Op::TypeImage, [_, _, _, 2, ..]) => {
            return Some("the glslang style prints depth 2 (unknown) the same as depth 1".into());
        }
        _ if instruction.opcode.is_some_and(glslang::may_omit_mask_bits) => {}
        _ => return None,
    }
    let mut loss = None;
    module.walk_operands(instruction, |operand| {
        if let OperandValue::Enum(kind, word) = operand.value
            && let Some(omitted_bits @ 1..) = glslang::get_named_bits(kind).map(|named| word & !named)
        {
            loss = Some(format!("the glslang style omits {}", kind.format_value(omitted_bits)));
        }
    });
    loss
}

pub(super) struct LineWriter<'a, S> {
    context: &'a GlslangContext,
    instruction: Instruction<'a>,
    sink: &'a mut S,
    print_index: PrintSequenceIndex,
    /// How the operands after an enumerant or inner opcode are printed, regardless of their kind in the grammar.
    trailing_operands: TrailingOperands,
    /// Whether the last mask name ended in a space that also separates the next operand.
    has_space: bool,
    /// The word offset from which switch cases or group members are printed two words per line.
    first_pair_word_offset: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum TrailingOperands {
    None,
    Numbers,
    Ids,
}

impl<'a, S: Sink> LineWriter<'a, S> {
    #[inline]
    pub fn write(module: &'a Module, context: &'a GlslangContext, instruction: Instruction<'a>, sink: &'a mut S) {
        let print_index = PrintSequenceIndex::at_result(instruction.index);
        let first_pair_word_offset = match instruction.op() {
            Op::Switch => 3,
            Op::GroupMemberDecorate => 2,
            _ => usize::MAX,
        };
        let mut line = Self {
            context,
            instruction,
            sink,
            print_index,
            trailing_operands: TrailingOperands::None,
            has_space: false,
            first_pair_word_offset,
        };
        let Some(opcode) = instruction.opcode else {
            line.sink.push_spaces(OPCODE_COLUMN);
            return write_raw_instruction(module, instruction, line.sink);
        };
        let result_word_offset = usize::from(glslang::get_result_word_offset(opcode).unwrap_or(0));
        let get_id =
            |word_offset: usize| instruction.get_id(word_offset).filter(|id| word_offset > 0 && *id != Id::NULL);
        line.sink.begin_word(result_word_offset);
        line.write_column(get_id(result_word_offset), RESULT_WIDTH, Token::ResultId);
        line.sink.push(if get_id(result_word_offset).is_some() { ":" } else { " " });
        line.sink.begin_word(result_word_offset.saturating_sub(1));
        line.write_column(get_id(result_word_offset.saturating_sub(1)), TYPE_WIDTH, Token::Id);
        line.sink.push_spaces(1 + 2 * context.get_depth(print_index));
        line.sink.begin_word(0);
        line.write_name(Token::Opcode(opcode.class), glslang::get_opcode_name(opcode));

        line.print_index = PrintSequenceIndex::at_operands(instruction.index);
        match (opcode.op, instruction.operand_words()) {
            (
                Op::TypeImage,
                &[_, component, dimension, depth, arrayed, multisampled, sampled @ ..=2, format, ref access @ ..],
            ) => {
                line.write_image_type(
                    Id(component),
                    dimension,
                    [depth, arrayed, multisampled],
                    sampled,
                    format,
                    access,
                );
            }
            (_, [_, _, data @ ..]) if opcode.name.ends_with("ConstantDataKHR") && is_single_string(data) => {
                line.write_string(get_string_bytes(data))
            }
            _ => {
                _ = module.walk_operands(
                    instruction,
                    #[inline(always)]
                    |operand| {
                        if operand.word_offset > result_word_offset {
                            line.sink.begin_word(operand.word_offset);
                            line.write_operand(operand);
                        }
                    },
                )
            }
        }
    }

    #[inline(always)]
    fn write_operand(&mut self, operand: Operand) {
        match (operand.value, self.trailing_operands) {
            _ if operand.word_offset >= self.first_pair_word_offset => self.write_word_pairs(operand),
            (OperandValue::Id(id), TrailingOperands::None | TrailingOperands::Ids) => {
                self.write_space();
                self.write_id(id, Token::Id);
            }
            _ => self.write_other_operand(operand),
        }
    }

    fn write_other_operand(&mut self, operand: Operand) {
        let words = &self.instruction.words[operand.word_offset..][..operand.word_count];
        match (operand.value, self.trailing_operands) {
            (OperandValue::Raw(word), _) if !matches!(operand.spec.kind, OperandKind::TypedNumber) => {
                self.write_space();
                write_raw_word(word, self.sink);
            }
            (OperandValue::String(text), TrailingOperands::None) => self.write_string(text),
            (OperandValue::Enum(kind, word), trailing_operands)
                if trailing_operands == TrailingOperands::None && glslang::get_named_bits(kind).is_some()
                    || kind.name == "BuiltIn" =>
            {
                self.write_enumerant(kind, word, operand.word_offset + 1 < self.instruction.words.len());
            }
            (OperandValue::Extended(..) | OperandValue::UnknownExtended(_) | OperandValue::SpecOpcode(_), _) => {
                self.write_inner_opcode(words[0], operand.word_offset)
            }
            (value, trailing_operands) => {
                for &word in words {
                    self.write_space();
                    match (value, trailing_operands) {
                        (OperandValue::Id(_), _) => {
                            self.sink.write_token(Token::Id(Id(word)), |text| write_u32(text, word))
                        }
                        // glslang appends an ID's description even to a literal that equals the ID.
                        (_, TrailingOperands::Ids) => self.write_id(Id(word), |_| Token::Number),
                        _ => self.sink.write_token(Token::Number, |text| write_u32(text, word)),
                    }
                }
                if matches!(value, OperandValue::Enum(kind, _) if kind.name == "TensorOperands") {
                    self.trailing_operands = TrailingOperands::Ids;
                }
            }
        }
    }

    fn write_enumerant(&mut self, kind: &'static Enumeration, word: u32, has_more_operands: bool) {
        // An alignment leaves a trailing space, if no other operand of its mask follows.
        let follows_alignment = kind.name == "TensorAddressingOperands"
            && self.instruction.words.get(6).is_some_and(|access| access & 0x1A == 2);
        self.has_space = false;
        self.sink.push(if follows_alignment { "  " } else { " " });
        if !kind.is_mask || word == 0 {
            let spelling =
                kind.find(word).filter(|_| !kind.is_mask).map(|enumerant| glslang::get_enumerant_name(kind, enumerant));
            self.write_name(Token::Enum, spelling.unwrap_or(["", "None", ""]));
        }
        let named = word & glslang::get_named_bits(kind).unwrap_or(0);
        for part in kind.iter_enumerants(named).filter(|_| kind.is_mask && named != 0) {
            self.write_name(Token::Enum, glslang::get_enumerant_name(kind, part));
            self.sink.push(" ");
        }
        match (kind.name, self.instruction.op()) {
            ("MemoryAccess" | "TensorAddressingOperands", _) if word == 0 && has_more_operands => self.sink.push(" "),
            ("ImageOperands" | "MemoryAccess" | "TensorAddressingOperands", _) => {
                self.has_space = kind.iter_enumerants(named).any(|part| !part.parameters.is_empty());
            }
            (_, Op::DecorateId | Op::MemberDecorateIdEXT | Op::ExecutionModeId) => {
                self.trailing_operands = TrailingOperands::Ids
            }
            (_, Op::Decorate | Op::MemberDecorate | Op::ExecutionMode | Op::LoopMerge) => {
                self.trailing_operands = TrailingOperands::Numbers
            }
            _ => {}
        }
    }

    fn write_inner_opcode(&mut self, number: u32, word_offset: usize) {
        self.write_space();
        self.trailing_operands = TrailingOperands::Ids;
        let import_name = self.context.get_description(Id(self.instruction.words[word_offset - 1]), self.print_index);
        let name = find_extended_name(import_name, number).filter(|_| self.instruction.op() == Op::ExtInst);
        self.sink.write_token(Token::InnerOpcode, |text| {
            write_u32(text, number);
            name.into_iter().for_each(|name| write_formatted(text, format_args!("({name})")));
        });
    }

    /// glslang assumes that each case literal is one word, so wider literals span its lines. Every word is printed.
    fn write_word_pairs(&mut self, operand: Operand) {
        let (is_switch, first) = (self.instruction.op() == Op::Switch, self.first_pair_word_offset);
        for word_offset in operand.word_offset..operand.word_offset + operand.word_count {
            if (word_offset - first).is_multiple_of(2) {
                self.sink.push(if word_offset == first { " \n" } else { "\n" });
                self.sink.push_spaces(OPCODE_COLUMN + 2 * self.context.get_depth(self.print_index));
                self.sink.push(if is_switch { "     case " } else { "     Type " });
            } else {
                self.sink.push(if is_switch { ": " } else { ", member " });
            }
            let word = self.instruction.words[word_offset];
            let token = if let OperandValue::Id(_) = operand.value { Token::Id(Id(word)) } else { Token::Number };
            if (word_offset - first).is_multiple_of(2) == is_switch {
                self.sink.write_token(token, |text| write_u32(text, word));
            } else {
                self.write_id(Id(word), |_| token);
            }
        }
    }

    fn write_image_type(
        &mut self,
        component: Id,
        dimension: u32,
        flags: [u32; 3],
        sampled: u32,
        format: u32,
        access: &[u32],
    ) {
        let write_enum_name = |line: &mut Self, kind: &'static Enumeration, word| match kind.find(word) {
            Some(enumerant) => line.write_name(Token::Enum, ["", enumerant.name, ""]),
            None => write_raw_word(word, line.sink),
        };
        self.write_space();
        self.write_id(component, Token::Id);
        self.write_space();
        write_enum_name(self, &tables::Dim, dimension);
        let flags = flags.into_iter().zip([" depth", " array", " multi-sampled"]).filter(|(word, _)| *word != 0);
        flags.for_each(|(_, flag)| self.write_name(Token::Enum, ["", flag, ""]));
        self.write_name(Token::Enum, [" ", ["runtime", "sampled", "nonsampled"][sampled as usize], " format:"]);
        write_enum_name(self, &tables::ImageFormat, format);
        for &word in access {
            self.write_space();
            write_enum_name(self, &tables::AccessQualifier, word);
        }
    }

    fn write_string(&mut self, string: &[u8]) {
        let follows_string = self.sink.text().ends_with(b"\"");
        self.sink.push(if follows_string { " \"" } else { "  \"" });
        self.sink.write_token(Token::StringLiteral, |text| text.extend_from_slice(string));
        self.sink.push_closing_quote();
    }

    #[inline(always)]
    fn write_column(&mut self, id: Option<Id>, width: usize, token: fn(Id) -> Token) {
        let length = id.map_or(0, |id| match self.context.get_description(id, self.print_index).len() {
            0 => id.0.ilog10() as usize + 1,
            description_length => id.0.ilog10() as usize + 1 + description_length + 2,
        });
        self.sink.push_spaces(width.saturating_sub(length));
        id.into_iter().for_each(|id| self.write_id(id, token));
    }

    #[inline(always)]
    fn write_id(&mut self, id: Id, token: impl FnOnce(Id) -> Token) {
        let description = self.context.get_description(id, self.print_index);
        self.sink.write_token(token(id), |text| {
            write_u32(text, id.0);
            if !description.is_empty() {
                text.push(b'(');
                text.extend_from_slice(description);
                text.push(b')');
            }
        });
    }

    #[inline(always)]
    fn write_name(&mut self, token: Token, spelling: glslang::NameParts) {
        self.sink.write_token(token, |text| {
            spelling.iter().filter(|part| !part.is_empty()).for_each(|part| text.extend_from_slice(part.as_bytes()));
        });
    }

    #[inline(always)]
    fn write_space(&mut self) {
        if !std::mem::take(&mut self.has_space) {
            self.sink.push(" ");
        }
    }
}

fn is_single_string(words: &[u32]) -> bool {
    let (bytes, length): (&[u8], _) = (bytemuck::cast_slice(words), get_string_bytes(words).len());
    length / 4 + 1 == words.len() && bytes[length..].iter().all(|byte| *byte == 0)
}

/// glslang identifies the set by the description `import`, and treats an unknown set as GLSL.std.450.
fn find_extended_name(import: &[u8], number: u32) -> Option<&'static str> {
    let glsl = &ExtendedSet::all()[0];
    match ExtendedSet::from_import_name(import).map(|set| (set, set.name)) {
        Some((_, "OpenCL.std" | "OpenCL.DebugInfo.100")) => None,
        Some((set, name))
            if name.starts_with("SPV_AMD")
                || name.starts_with("NonSemantic.Debug")
                || name == "NonSemantic.Shader.DebugInfo." =>
        {
            set.find(number).map(|opcode| opcode.name)
        }
        _ => glsl
            .find(number)
            .map(|opcode| opcode.name)
            .filter(|name| *name != "IMix")
            .or((number <= glsl.opcodes.len() as u32).then_some("Unknown")),
    }
}
