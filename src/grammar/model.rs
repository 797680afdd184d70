//! The types of the entries in the grammar tables.

use rspirv::spirv::Op;

/// The word count of a module's header, including the magic number.
pub const HEADER_WORDS: usize = 5;

/// The lowest opcode or enumerant value that is allocated to extensions.
pub const FIRST_EXTENSION_VALUE: u32 = 4096;

/// A core or extended instruction.
#[derive(Debug)]
pub struct Opcode {
    pub number: u32,
    pub name: &'static str,
    /// The opcode for matching. It is `Nop` for an extended instruction and for an opcode that rspirv does not define.
    pub op: Op,
    pub class: Class,
    /// The index of the word that holds the result ID. If it is 2, word 1 holds the result type.
    pub result_word_offset: Option<u8>,
    pub requirements: &'static Requirements,
    pub operands: &'static [OperandSpec],
}

/// The category of an opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Capabilities, extensions, imports, the memory model, entry points and execution modes.
    Mode,
    Debug,
    Annotation,
    Type,
    Constant,
    Memory,
    ControlFlow,
    Other,
}

/// What a module must declare to use an opcode or an enumerant.
#[derive(Debug)]
pub struct Requirements {
    /// The first minor version of SPIR-V 1.x that has it in the core, or `None` if only extensions provide it.
    pub min_version: Option<u8>,
    /// The last minor version that has it, if it was removed.
    pub max_version: Option<u8>,
    /// The module must declare one of these capabilities.
    pub capabilities: &'static [&'static str],
    /// Any one of these extensions provides it.
    pub extensions: &'static [&'static str],
}

/// The grammar's description of one operand.
#[derive(Debug)]
pub struct OperandSpec {
    pub kind: OperandKind,
    pub quantifier: Quantifier,
    pub name: &'static str,
}

/// How many times an operand occurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    One,
    Optional,
    Many,
}

/// How an operand is encoded.
#[derive(Clone, Copy, Debug)]
pub enum OperandKind {
    ResultType,
    ResultId,
    Id,
    ScopeId,
    SemanticsId,
    Integer,
    Float,
    Text,
    /// A number as wide as the instruction's result type.
    TypedNumber,
    /// A number as wide as the selector of its `OpSwitch`.
    CaseNumber,
    /// An instruction of the set that the operand before it names. That instruction's operands follow.
    ExtendedOpcode,
    /// The opcode inside `OpSpecConstantOp`. That opcode's operands follow.
    SpecOpcode,
    Pair(&'static [OperandSpec; 2]),
    Enum(&'static Enumeration),
}

/// An operand kind with named values: a `ValueEnum`, or a `BitEnum` if `is_mask` is set.
#[derive(Debug)]
pub struct Enumeration {
    pub name: &'static str,
    pub is_mask: bool,
    pub enumerants: &'static [Enumerant],
}

/// A named value or bit of an [`Enumeration`].
#[derive(Debug)]
pub struct Enumerant {
    pub value: u32,
    pub name: &'static str,
    pub requirements: &'static Requirements,
    pub parameters: &'static [OperandSpec],
}

impl Opcode {
    /// A core opcode's name without `Op`.
    #[inline]
    pub fn unprefixed_name(&self) -> &'static str {
        &self.name["Op".len()..]
    }

    /// Whether this may be the operation of an `OpSpecConstantOp`. That opcode itself may not, which bounds recursion.
    pub fn can_be_spec_operation(&self) -> bool {
        self.result_word_offset == Some(2) && self.op != Op::SpecConstantOp
    }
}

impl Requirements {
    /// Whether every module meets these requirements.
    #[inline]
    pub(crate) fn is_unconditional(&self) -> bool {
        self.capabilities.is_empty() && self.min_version == Some(0) && self.max_version.is_none()
    }
}

impl Enumeration {
    /// Returns the enumerant with `value`.
    #[inline]
    pub fn find(&self, value: u32) -> Option<&'static Enumerant> {
        // The common values are contiguous, so their index is known without a search.
        let dense_index = if self.is_mask { value.bit_width() } else { value };
        self.enumerants.get(dense_index as usize).filter(|enumerant| enumerant.value == value).or_else(|| {
            let index = self.enumerants.binary_search_by_key(&value, |enumerant| enumerant.value).ok()?;
            Some(&self.enumerants[index])
        })
    }

    /// Yields the enumerant for `word`, or for each bit of a mask from the lowest up. An unknown value yields `None`.
    #[inline]
    fn decompose_word(&self, word: u32) -> impl Iterator<Item = Option<&'static Enumerant>> {
        let mut remaining_bits = Some(word);
        std::iter::from_fn(move || {
            let bits = remaining_bits?;
            let value = if self.is_mask { bits.isolate_lowest_one() } else { bits };
            remaining_bits = Some(bits ^ value).filter(|bits| *bits != 0);
            Some(self.find(value))
        })
    }

    /// Iterates over the known enumerants in `word`, in the order of their parameters.
    #[inline]
    pub fn iter_enumerants(&self, word: u32) -> impl Iterator<Item = &'static Enumerant> {
        self.decompose_word(word).flatten()
    }

    /// Whether the enumeration defines `word`, or for a mask, every bit of it.
    #[inline]
    pub fn is_known(&self, word: u32) -> bool {
        self.decompose_word(word).all(|enumerant| enumerant.is_some())
    }

    /// Formats `word` by name, such as `Acquire` or `Volatile`, with a bar between mask bits, or as a number if it is
    /// unknown.
    pub fn format_value(&self, word: u32) -> String {
        match self.find(word) {
            Some(enumerant) => enumerant.name.into(),
            None if self.is_known(word) => {
                self.iter_enumerants(word).map(|enumerant| enumerant.name).collect::<Vec<_>>().join("|")
            }
            None => word.to_string(),
        }
    }
}
