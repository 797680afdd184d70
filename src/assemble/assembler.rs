//! The parser state that statements and operands share.

use hashbrown::HashMap;

use super::builder::ModuleBuilder;
use super::lexer::Lexer;
use super::symbols::{Symbol, SymbolTable};
use super::text::InputText;
use crate::grammar::ExtendedSet;
use crate::module::NumberType;

pub struct Assembler<'a> {
    pub lexer: Lexer<'a>,
    pub builder: ModuleBuilder<'a>,
    pub symbols: SymbolTable<'a>,
    /// The scalar numeric type that each type ID declares, or `None` for any other type.
    pub number_types: HashMap<Symbol, Option<NumberType>>,
    /// The type of each integer value whose `OpSwitch` literals are not plain 32-bit words.
    pub selector_types: HashMap<Symbol, NumberType>,
    /// Whether any declared type needs entries in `selector_types`.
    pub has_selector_types: bool,
    /// The instruction set of each `OpExtInstImport`, or `None` if it is unknown.
    pub imports: HashMap<Symbol, Option<&'static ExtendedSet>>,
    /// The types that were inferred for undefined type IDs in a partial module.
    pub assumed_types: Vec<(Symbol, NumberType)>,
    /// The instruction sets that were inferred for undefined set IDs in a partial module.
    pub assumed_imports: Vec<(Symbol, &'static ExtendedSet)>,
    /// The current instruction's result token, until the grammar's result operand is reached.
    pub pending_result: Option<&'a [u8]>,
    /// The current instruction's result, once it has been emitted.
    pub result_symbol: Option<Symbol>,
    /// The current instruction's first ID operand.
    pub first_id: Option<Symbol>,
    /// The most recent ID operand.
    pub last_id: Option<Symbol>,
}

impl<'a> Assembler<'a> {
    pub fn new(text: InputText<'a>) -> Self {
        Self {
            lexer: Lexer::new(text.bytes),
            builder: ModuleBuilder::new(text),
            symbols: SymbolTable::new(text.bytes),
            number_types: HashMap::new(),
            selector_types: HashMap::new(),
            has_selector_types: false,
            imports: HashMap::new(),
            assumed_types: Vec::new(),
            assumed_imports: Vec::new(),
            pending_result: None,
            result_symbol: None,
            first_id: None,
            last_id: None,
        }
    }
}
