//! Modules to test with.

use std::io::Write;
use std::rc::Rc;

use proptest::test_runner::{Config, RngSeed};
use spvscope::analysis::Analysis;
use spvscope::app::project::{Document, list_id_assignments};
use spvscope::app::text::{Formatter, Line, Row, TextSpan};
use spvscope::app::workspace::Pane;
use spvscope::assemble::{AssembledModule, InputText, assemble};
use spvscope::decompile::PseudoCode;
use spvscope::diagnostic::DiagnosticKind;
use spvscope::disassemble::{self, Options};
use spvscope::module::{Id, InstructionIndex, MAGIC, Module};

pub use crate::test_page::{TestPage, TestWorker};

pub const EXAMPLES: [&str; 6] =
    ["lighting.frag", "skinning.vert", "histogram.comp", "mirrors.rgen", "tree-search.comp", "tonemap.frag"];

pub fn example_path(name: &str) -> String {
    format!("{}/assets/examples/{name}.spv", env!("CARGO_MANIFEST_DIR"))
}

pub fn example(name: &str) -> Vec<u32> {
    std::fs::read(example_path(name)).unwrap().as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect()
}

pub trait Argument {
    fn words(self) -> Vec<u32>;
}

impl Argument for u32 {
    fn words(self) -> Vec<u32> {
        vec![self]
    }
}

impl Argument for Id {
    fn words(self) -> Vec<u32> {
        vec![self.0]
    }
}

impl Argument for Vec<u32> {
    fn words(self) -> Vec<u32> {
        self
    }
}

impl Argument for &str {
    fn words(self) -> Vec<u32> {
        let mut bytes = self.as_bytes().to_vec();
        bytes.resize(self.len() / 4 * 4 + 4, 0);
        bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect()
    }
}

pub fn instruction(opcode: u32, arguments: &[Vec<u32>]) -> Vec<u32> {
    let arguments = arguments.concat();
    [vec![(arguments.len() as u32 + 1) << 16 | opcode], arguments].concat()
}

/// Instructions as words: `words![Name(1, "x"), TypeBool(1)]`.
macro_rules! words {
    ($($op:ident($($argument:expr),*)),* $(,)?) => {
        [$(crate::support::instruction(
            rspirv::spirv::Op::$op as u32,
            &[$(crate::support::Argument::words($argument)),*],
        )),*].concat()
    };
}

pub fn with_header(body: Vec<u32>) -> Vec<u32> {
    [vec![MAGIC, 0x0001_0600, 0, body.len().max(1000) as u32, 0], body].concat()
}

pub fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub fn decode(words: &[u32]) -> Module {
    Module::from_bytes(&bytes(words))
}

pub fn analyze(body: Vec<u32>) -> Analysis {
    Analysis::new(decode(&with_header(body)))
}

/// Assembly in which `;` also ends a line. IDs keep the names that are written.
pub fn assemble_document(text: &str) -> Rc<Document> {
    let assembled = assemble(InputText::new(text.replace(';', "\n").as_bytes()), &Default::default());
    assert!(!assembled.module.has_syntax_errors(), "{:?}", assembled.module.diagnostics());
    Document::new("test.spvasm".into(), "assembly".into(), assembled)
}

/// The ID that was written as `%name`.
pub fn get_id(document: &Document, name: &str) -> Id {
    list_id_assignments(document)[name.as_bytes()]
}

/// Returns the index of the instruction that defines `%name`.
pub fn get_index(document: &Document, name: &str) -> InstructionIndex {
    document.module().get_definition(get_id(document, name)).unwrap().index
}

pub const SCALARS: &str = "%void = OpTypeVoid; %action = OpTypeFunction %void; %bool = OpTypeBool
    %int = OpTypeInt 32 1; %uint = OpTypeInt 32 0; %float = OpTypeFloat 32; %double = OpTypeFloat 64
    %vec2 = OpTypeVector %float 2; %vec3 = OpTypeVector %float 3; %vec4 = OpTypeVector %float 4
    %mat2x3 = OpTypeMatrix %vec3 2; %u0 = OpConstant %uint 0; %u1 = OpConstant %uint 1; %u2 = OpConstant %uint 2
    %u3 = OpConstant %uint 3;";

/// A struct with offsets. Each member is a type, its offset and any other decorations, with commas between.
pub fn laid_out(name: &str, members: &[&str]) -> String {
    let (mut text, mut types) = (format!("OpName %{name} \"{name}\";"), String::new());
    for (n, member) in members.iter().enumerate() {
        let (type_name, rest) = member.split_once(' ').unwrap();
        types += &format!(" %{type_name}");
        text.extend(
            format!("Offset {rest}").split(',').map(|decoration| format!("OpMemberDecorate %{name} {n} {decoration};")),
        );
    }
    format!("{text} %{name} = OpTypeStruct{types};")
}

pub fn load_document(words: &[u32]) -> Rc<Document> {
    create_document(decode(words))
}

pub fn create_document(module: Module) -> Rc<Document> {
    Document::new("test.spv".into(), "binary".into(), AssembledModule { module, names: Vec::new() })
}

/// Returns a formatter with the default options.
pub fn create_formatter(document: &Document) -> Formatter<'_> {
    Formatter { document, options: Default::default() }
}

/// Returns the first row of the instruction at `instruction_index`.
pub fn get_first_row(instruction_index: usize) -> Row {
    Row::first_line(InstructionIndex::new(instruction_index))
}

/// Renders `row`, which `pane` must show.
pub fn render_line(pane: &Pane, row: Row) -> Line {
    assert!(pane.rows.contains(row), "{row:?} is hidden");
    pane.render_row(pane.rows.find_nearest_index(row)).line
}

pub fn get_cursor_text(pane: &Pane) -> String {
    join_spans(&pane.render_row(pane.cursor_index().unwrap()).line.spans).trim().into()
}

pub fn copy_selected_rows(pane: &Pane) -> String {
    let mut text = Vec::new();
    pane.write_selected_rows(&mut |chunk| text.extend_from_slice(chunk));
    String::from_utf8(text).unwrap()
}

pub const BARE: Options = Options {
    glslang: false,
    names: false,
    header: false,
    indent: false,
    offsets: false,
    comments: false,
    nested_indent: false,
    reorder_blocks: false,
    unknown_as_words: false,
};

pub fn lines(module: Module) -> Vec<String> {
    disassemble::to_string(&Analysis::new(module), BARE).lines().map(String::from).collect()
}

/// Each diagnostic's instruction number, byte offset and kind.
pub fn problems(module: &Module) -> Vec<(Option<usize>, usize, DiagnosticKind)> {
    module
        .diagnostics()
        .iter()
        .map(|diagnostic| {
            (diagnostic.instruction_index.map(InstructionIndex::number), diagnostic.byte_offset, diagnostic.kind)
        })
        .collect()
}

pub fn pseudo_text(analysis: &Analysis) -> String {
    let mut text = Vec::new();
    let pseudo = PseudoCode::new(analysis);
    pseudo.write::<Vec<u8>, _>(analysis, &mut |chunk| text.write_all(chunk)).unwrap();
    String::from_utf8(text).unwrap()
}

pub fn join_spans(spans: &[TextSpan]) -> String {
    spans.iter().map(|span| span.text.as_str()).collect()
}

pub fn id_named(analysis: &Analysis, name: &str) -> Id {
    analysis.annotations().target_ids().find(|id| analysis.format_label(*id) == name).unwrap()
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(0x0723_0203), failure_persistence: None, ..Config::default() }
}
