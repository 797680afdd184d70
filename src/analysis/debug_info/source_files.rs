//! Resolves the `OpSource` and `DebugSource` instructions of a module to distinct files.
//!
//! A name does not identify a file: a linked module can contain different files of one name, and one file under several
//! `OpString`s. Two declarations are one file if they agree in name and content.

use hashbrown::HashMap;
use rspirv::spirv::Op;

use crate::limits;
use crate::module::{Id, Module, get_string_bytes};

/// A source file that the module names or embeds.
#[derive(Debug)]
pub struct SourceFile {
    pub name: String,
    /// Empty if the module does not embed the text.
    pub text: Vec<u8>,
    /// The number of files that have this name.
    pub name_count: u32,
    /// The 1-based number of this file among the files with this name.
    name_number: u32,
    /// Whether `text` is empty because it exceeds [`limits::MAX_SOURCE_EXPANSION`].
    is_text_omitted: bool,
}

impl SourceFile {
    /// Returns the name, with a number if another file has the same name.
    pub fn get_title(&self) -> String {
        let mut title = if self.name.is_empty() { "Source".into() } else { self.name.clone() };
        if self.name_count > 1 {
            title += &format!(" ({} of {})", self.name_number, self.name_count);
        }
        if self.is_text_omitted {
            title += &format!(
                " (text omitted: the sources exceed {} times the module's size)",
                limits::MAX_SOURCE_EXPANSION
            );
        }
        title
    }
}

#[derive(Default)]
struct Declaration<'a> {
    /// The result of a `DebugSource`.
    id: Option<Id>,
    /// An `OpString`, or [`Id::NULL`].
    name: Id,
    text_parts: Vec<&'a [u8]>,
    checksum: &'a [u8],
}

/// Collects the `OpSource` and `DebugSource` instructions with their continuations.
pub struct Declarations<'a> {
    module: &'a Module,
    /// A continuation belongs to the last declaration of its own kind.
    sources: Vec<Declaration<'a>>,
    debug_sources: Vec<Declaration<'a>>,
    /// A cache, because finding the end of a string takes time in proportion to its length.
    strings: HashMap<Id, &'a [u8]>,
}

impl<'a> Declarations<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { module, sources: Vec::new(), debug_sources: Vec::new(), strings: HashMap::new() }
    }

    /// `operands` are the optional File and Source of an `OpSource`.
    pub fn add_source(&mut self, operands: &'a [u32]) {
        self.sources.push(Declaration { name: operands.first().copied().map_or(Id::NULL, Id), ..Default::default() });
        self.continue_source(operands.get(1..).unwrap_or_default());
    }

    pub fn continue_source(&mut self, words: &'a [u32]) {
        append_text(&mut self.sources, get_string_bytes(words));
    }

    /// `operands` follow File. Version 200 of the NonSemantic set puts a checksum's kind and value before Text.
    pub fn add_debug_source(&mut self, id: Id, name: Id, operands: &[Id]) {
        let (checksum, text) = match *operands {
            [_, checksum, ref text @ ..] => (self.get_string(checksum), text.first()),
            _ => (&[][..], operands.first()),
        };
        let text = text.map_or_default(|id| self.get_string(*id));
        let (checksum, text) = parse_checksum(text).map_or((checksum, text), |checksum| (checksum, &[]));
        self.debug_sources.push(Declaration { id: Some(id), name, text_parts: Vec::new(), checksum });
        append_text(&mut self.debug_sources, text);
    }

    pub fn continue_debug_source(&mut self, string_id: Id) {
        let text = self.get_string(string_id);
        append_text(&mut self.debug_sources, text);
    }

    /// Returns an empty string if `id` is not an `OpString`, such as a `DebugInfoNone`.
    fn get_string(&mut self, id: Id) -> &'a [u8] {
        let definition = self.module.get_definition(id).filter(|definition| definition.op() == Op::String);
        self.strings
            .entry(id)
            .or_insert_with(|| definition.map_or_default(|definition| get_string_bytes(&definition.words[2..])))
    }
}

fn append_text<'a>(declarations: &mut [Declaration<'a>], text: &'a [u8]) {
    if let Some(last) = declarations.last_mut().filter(|_| !text.is_empty()) {
        last.text_parts.push(text);
    }
}

/// Returns the digest in `//__CSK_MD5:0123…`, which SPIRV-LLVM-Translator writes instead of the text.
fn parse_checksum(text: &[u8]) -> Option<&[u8]> {
    const MAX_LENGTH: usize = 128;
    let suffix = text.strip_prefix(b"//__CSK_").filter(|suffix| suffix.len() <= MAX_LENGTH)?;
    let digest = suffix[memchr::memchr(b':', suffix)? + 1..].trim_ascii_end();
    digest.iter().all(u8::is_ascii_hexdigit).then_some(digest)
}

/// The index of a distinct name, the text, and the checksum of a file without text.
type FileKey<'a> = (usize, Vec<u8>, &'a [u8]);

/// Assigns a file index to each distinct file.
pub struct FileTable<'a> {
    declarations: Declarations<'a>,
    /// Each distinct name, with the indices of its files.
    names: Vec<(&'a [u8], Vec<u32>)>,
    name_indices: HashMap<&'a [u8], usize>,
    name_indices_by_id: HashMap<Id, usize>,
    file_indices: HashMap<FileKey<'a>, u32>,
    /// The key is the result ID of an `OpString` or a `DebugSource`.
    file_indices_by_id: HashMap<Id, u32>,
    files: Vec<SourceFile>,
}

impl<'a> FileTable<'a> {
    pub fn new(mut declarations: Declarations<'a>) -> Self {
        let mut all_declarations = std::mem::take(&mut declarations.sources);
        all_declarations.append(&mut declarations.debug_sources);
        let mut remaining_bytes = declarations.module.byte_length().saturating_mul(limits::MAX_SOURCE_EXPANSION);
        let (names, name_indices, name_indices_by_id, file_indices, file_indices_by_id, files) = Default::default();
        let mut table =
            Self { declarations, names, name_indices, name_indices_by_id, file_indices, file_indices_by_id, files };
        let (with_content, without_content): (Vec<_>, Vec<_>) = all_declarations
            .into_iter()
            .partition(|declaration| !declaration.text_parts.is_empty() || !declaration.checksum.is_empty());
        // Declarations that repeat the same strings are recognized by address, without reading the text again.
        let mut files_by_address = HashMap::new();
        for Declaration { id, name, text_parts, checksum } in with_content {
            let name_index = table.get_name_index(name);
            let addresses = Vec::from_iter(text_parts.iter().chain([&checksum]).map(|part| part.as_ptr()));
            let parts = text_parts.iter().chain([&checksum, &table.names[name_index].0]);
            let byte_count = parts.fold(0, |sum: usize, part| sum.saturating_add(part.len()));
            let file_index = *files_by_address.entry((name_index, addresses)).or_insert_with(|| {
                if byte_count > remaining_bytes {
                    let file_index = table.insert_file((name_index, Vec::new(), &[]));
                    table.files[file_index as usize].is_text_omitted = true;
                    return file_index;
                }
                remaining_bytes -= byte_count;
                table.insert_file((name_index, text_parts.concat(), if text_parts.is_empty() { checksum } else { &[] }))
            });
            table.file_indices_by_id.extend(id.map(|id| (id, file_index)));
            table.file_indices_by_id.entry(name).or_insert(file_index);
        }
        for Declaration { id, name, .. } in
            without_content.into_iter().filter(|declaration| declaration.name != Id::NULL)
        {
            let file_index = table.resolve_id(name);
            table.file_indices_by_id.extend(id.map(|id| (id, file_index)));
        }
        table
    }

    /// Returns the index of the file that `id`, an `OpString` or a `DebugSource`, refers to. A name alone selects the
    /// only file that has it. If there are several, it gets a file without text, because any choice could show the
    /// wrong lines.
    pub fn resolve_id(&mut self, id: Id) -> u32 {
        if let Some(file_index) = self.file_indices_by_id.get(&id) {
            return *file_index;
        }
        let name_index = self.get_name_index(id);
        let file_index = match self.names[name_index].1[..] {
            [only_file] => only_file,
            _ => self.insert_file((name_index, Vec::new(), &[])),
        };
        self.file_indices_by_id.insert(id, file_index);
        file_index
    }

    pub fn into_files(mut self) -> Vec<SourceFile> {
        for ((name_index, text, _), index) in self.file_indices {
            let file = &mut self.files[index as usize];
            (file.text, file.name_count) = (text, self.names[name_index].1.len() as u32);
        }
        self.files
    }

    fn get_name_index(&mut self, string_id: Id) -> usize {
        *self.name_indices_by_id.entry(string_id).or_insert_with(|| {
            let name = self.declarations.get_string(string_id);
            *self.name_indices.entry(name).or_insert_with(|| {
                self.names.push((name, Vec::new()));
                self.names.len() - 1
            })
        })
    }

    /// Returns the file's index. Its text stays in `key` until [`FileTable::into_files`].
    fn insert_file(&mut self, key: FileKey<'a>) -> u32 {
        let (name, indices) = &mut self.names[key.0];
        *self.file_indices.entry(key).or_insert_with(|| {
            indices.push(self.files.len() as u32);
            self.files.push(SourceFile {
                name: String::from_utf8_lossy(name).into(),
                text: Vec::new(),
                name_count: 1,
                name_number: indices.len() as u32,
                is_text_omitted: false,
            });
            self.files.len() as u32 - 1
        })
    }
}
