//! Assigns names in module order, as spirv-dis does.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashMap, HashTable};
use rspirv::spirv::{Decoration, Op};

use super::standard::{get_built_in_name, get_scalar_name};
use super::table::Names;
use crate::analysis::types::Type;
use crate::grammar::{Class, tables};
use crate::module::{Id, Instruction, InstructionIndex, Module, OperandValue, get_string_bytes};
use crate::number::write_u32;

/// spirv-dis uses the ID's number instead of a longer name.
const MAX_NAME_LENGTH: usize = 256;

/// The symbol names or instructions that one step handles.
const STEP_LENGTH: usize = 8 << 10;

/// Names the IDs of `module`. `symbol_names`, from assembly text, take precedence.
pub fn assign_names(module: &Module, symbol_names: &[(Id, Box<[u8]>)]) -> Names {
    let mut namer = Namer::new(module, symbol_names);
    std::iter::repeat(()).find_map(|()| namer.run_step()).expect("the last step returns the names")
}

pub struct Namer<'a> {
    remaining_symbols: std::slice::Chunks<'a, (Id, Box<[u8]>)>,
    next_instruction_index: InstructionIndex,
    module: &'a Module,
    names: Names,
    /// The name number and the hash of each assigned name. The stored hash lets the table grow without rehashing.
    used_names: HashTable<(u32, u32)>,
    hasher: DefaultHashBuilder,
    /// The next suffix to try, by the number of a duplicated name, so that N duplicates take O(N) time.
    next_suffixes: HashMap<u32, u32>,
    /// Whether any name consists of digits, and can therefore collide with an ID's number.
    has_numeric_names: bool,
    /// The name under construction.
    name: Vec<u8>,
}

impl<'a> Namer<'a> {
    pub fn new(module: &'a Module, symbol_names: &'a [(Id, Box<[u8]>)]) -> Self {
        Self {
            remaining_symbols: symbol_names.chunks(STEP_LENGTH),
            next_instruction_index: InstructionIndex::ZERO,
            module,
            names: Names::empty(module),
            used_names: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            next_suffixes: HashMap::new(),
            has_numeric_names: false,
            name: Vec::new(),
        }
    }

    /// The last step returns the names.
    pub fn run_step(&mut self) -> Option<Names> {
        if let Some(symbols) = self.remaining_symbols.next() {
            for (id, name) in symbols {
                self.name.clear();
                self.name.extend_from_slice(name);
                self.assign_name(*id, InstructionIndex::ZERO);
            }
            return None;
        }
        let start = self.next_instruction_index;
        self.next_instruction_index = self.module.end_index().min(start + STEP_LENGTH);
        for instruction in self.module.iter_range(start..self.next_instruction_index) {
            // Most instructions are in function bodies and produce no name.
            if self.has_numeric_names
                || !matches!(instruction.class(), Class::Memory | Class::ControlFlow | Class::Other)
            {
                self.visit_instruction(instruction);
            }
        }
        (self.next_instruction_index == self.module.end_index())
            .then(|| std::mem::replace(&mut self.names, Names::empty(self.module)))
    }

    fn visit_instruction(&mut self, instruction: Instruction) {
        self.name.clear();
        let id = match (instruction.op(), instruction.operand_words()) {
            (Op::Name, &[target, ref name @ ..]) => {
                self.name.extend_from_slice(get_string_bytes(name));
                Id(target)
            }
            (Op::Decorate, &[target, decoration, built_in]) if decoration == Decoration::BuiltIn as u32 => {
                let Some(name) = get_built_in_name(built_in) else { return };
                self.push(&name);
                Id(target)
            }
            _ => match instruction.result_id() {
                Some(id) if self.build_derived_name(instruction).is_some() => id,
                Some(id) if self.has_numeric_names => {
                    write_u32(&mut self.name, id.0);
                    if self.find_name_number(self.hash_name()).is_none() {
                        return;
                    }
                    id
                }
                _ => return,
            },
        };
        if self.names.get(id).is_none() && !self.keeps_number(id, instruction.index) {
            self.assign_name(id, instruction.index);
        }
    }

    /// Builds the name of a type. Returns `None`, and writes nothing, if spirv-dis derives no name for it.
    fn build_type_name(&mut self, instruction: Instruction) -> Option<()> {
        use NamePart::*;
        let format_storage_class = |storage_class| tables::StorageClass.format_value(storage_class);
        match Type::from_instruction(instruction)? {
            Type::Vector { component_type, component_count } => {
                self.push_parts(&[Text("v"), Number(component_count), NameOf(component_type)]);
            }
            Type::Matrix { column_type, column_count } => {
                self.push_parts(&[Text("mat"), Number(column_count), NameOf(column_type)])
            }
            Type::Array { element_type, length_id } => {
                self.push_parts(&[Text("_arr_"), NameOf(element_type), Text("_"), NameOf(length_id)]);
            }
            Type::RuntimeArray { element_type } => self.push_parts(&[Text("_runtimearr_"), NameOf(element_type)]),
            Type::Pointer { storage_class, pointee_type } => {
                self.push_parts(&[
                    Text("_ptr_"),
                    Text(&format_storage_class(storage_class)),
                    Text("_"),
                    NameOf(pointee_type),
                ]);
            }
            Type::UntypedPointer { storage_class } => {
                self.push_parts(&[Text("_ptr_"), Text(&format_storage_class(storage_class))])
            }
            Type::Opaque { name } => {
                let name = get_string_bytes(name);
                self.push("Opaque_");
                self.name.extend_from_slice(if name.is_empty() { b"_" } else { name });
            }
            Type::Struct { .. } => self.push_parts(&[Text("_struct_"), Number(instruction.result_id()?.0)]),
            Type::Other { op: Op::TypeNodePayloadArrayAMDX, operands: &[element_type] } => {
                self.push_parts(&[Text("_payloadarr_"), NameOf(Id(element_type))]);
            }
            Type::Other { op: Op::TypePipe, operands: &[access_qualifier] } => {
                self.push_parts(&[Text("Pipe"), Text(&tables::AccessQualifier.format_value(access_qualifier))]);
            }
            Type::Other {
                op:
                    Op::TypeEvent
                    | Op::TypeDeviceEvent
                    | Op::TypeReserveId
                    | Op::TypeQueue
                    | Op::TypePipeStorage
                    | Op::TypeNamedBarrier,
                ..
            } => self.push(instruction.opcode?.name.strip_prefix("OpType")?),
            other => self.push(&get_scalar_name(other)?),
        }
        Some(())
    }

    /// Builds the name of a type or a constant. Returns `None` for any other instruction.
    #[inline]
    fn build_derived_name(&mut self, instruction: Instruction) -> Option<()> {
        use NamePart::*;
        match (instruction.op(), instruction.operand_ids()) {
            (Op::ConstantTrue, _) => self.push("true"),
            (Op::ConstantFalse, _) => self.push("false"),
            (Op::Constant, &[type_id, ..]) => {
                self.push_parts(&[NameOf(type_id), Text("_")]);
                self.module.visit_operands(instruction, &mut |operand| {
                    if let OperandValue::Number(number) = operand.value {
                        number.write_assembly(&mut self.name);
                    }
                });
                self.replace_bytes(|byte| byte == b'-', b'n');
            }
            _ => return self.build_type_name(instruction),
        }
        Some(())
    }

    fn push(&mut self, text: &str) {
        self.name.extend_from_slice(text.as_bytes());
    }

    fn replace_bytes(&mut self, should_replace: impl Fn(u8) -> bool, replacement: u8) {
        self.name.iter_mut().for_each(|byte| *byte = if should_replace(*byte) { replacement } else { *byte });
    }

    fn push_parts(&mut self, parts: &[NamePart]) {
        for part in parts {
            match *part {
                NamePart::Text(text) => self.push(text),
                NamePart::Number(number) => write_u32(&mut self.name, number),
                NamePart::NameOf(id) => self.names.write(id, &mut self.name),
            }
        }
    }

    /// Sanitizes the name under construction, makes it unique and assigns it to `id`.
    fn assign_name(&mut self, id: Id, instruction_index: InstructionIndex) {
        if self.name.len() > MAX_NAME_LENGTH {
            self.name.clear();
            write_u32(&mut self.name, id.0);
        } else if self.name.is_empty() {
            self.push("_");
        }
        self.replace_bytes(|byte| !byte.is_ascii_alphanumeric(), b'_');

        let name_as_id = self.parse_name_as_id();
        self.has_numeric_names |= name_as_id.is_some();
        let mut hash = self.hash_name();
        let duplicate = self.find_name_number(hash);
        if duplicate.is_some() || name_as_id.is_some_and(|other_id| self.keeps_number(other_id, instruction_index)) {
            self.add_suffix(duplicate);
            hash = self.hash_name();
        }
        self.used_names
            .insert_unique(widen_hash(hash), (self.names.next_name_number(), hash), |entry| widen_hash(entry.1));
        self.names.set(id, &self.name);
    }

    fn add_suffix(&mut self, duplicate: Option<u32>) {
        let base_length = self.name.len();
        let mut suffix = duplicate.and_then(|number| self.next_suffixes.get(&number).copied()).unwrap_or(0);
        loop {
            self.push_parts(&[NamePart::Text("_"), NamePart::Number(suffix)]);
            suffix += 1;
            if self.find_name_number(self.hash_name()).is_none() {
                break;
            }
            self.name.truncate(base_length);
        }
        if let Some(number) = duplicate {
            self.next_suffixes.insert(number, suffix);
        }
    }

    fn hash_name(&self) -> u32 {
        self.hasher.hash_one(&self.name[..]) as u32
    }

    /// Returns the number of the assigned name that equals the name under construction.
    fn find_name_number(&self, hash: u32) -> Option<u32> {
        let is_same =
            |&(number, entry_hash): &(u32, u32)| entry_hash == hash && self.names.get_text(number) == self.name;
        self.used_names.find(widen_hash(hash), is_same).map(|entry| entry.0)
    }

    /// Parses the name under construction as an ID's number.
    fn parse_name_as_id(&self) -> Option<Id> {
        matches!(self.name[0], b'1'..=b'9').then(|| str::from_utf8(&self.name).ok()?.parse().ok().map(Id))?
    }

    /// Whether `id` was defined without a name before `instruction_index`. It then keeps its number, which no other ID
    /// may use as a name.
    fn keeps_number(&self, id: Id, instruction_index: InstructionIndex) -> bool {
        self.names.get(id).is_none()
            && self.module.get_definition(id).is_some_and(|definition| definition.index < instruction_index)
    }
}

/// Repeats `hash` in both halves, because the table uses both the high and the low bits.
fn widen_hash(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

enum NamePart<'a> {
    Text(&'a str),
    Number(u32),
    NameOf(Id),
}
