//! Writes a struct declaration in C or in Rust.

use std::fmt::Write;
use std::sync::Arc;

/// The language of generated structs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HostLanguage {
    /// C11, which C++11 compilers also accept.
    C,
    Rust,
}

pub struct Struct {
    pub name: Arc<str>,
    pub size: u64,
    pub is_packed: bool,
    pub fields: Vec<Field>,
    pub notes: Vec<String>,
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub offset: u64,
    pub element: Element,
    /// The array lengths, outermost first. `None` is a runtime array.
    pub lengths: Vec<Option<u64>>,
    pub comment: String,
    pub is_padding: bool,
}

#[derive(Clone)]
pub enum Element {
    /// `kind` is the first letter of the Rust type: `u`, `i` or `f`.
    Scalar {
        kind: char,
        size: u64,
    },
    Struct {
        name: Arc<str>,
        size: u64,
        alignment: u64,
    },
}

impl Element {
    pub const BYTE: Self = Self::Scalar { kind: 'u', size: 1 };

    pub fn alignment(&self) -> u64 {
        let (Self::Scalar { size: alignment, .. } | Self::Struct { alignment, .. }) = self;
        *alignment
    }
}

impl Field {
    pub fn padding(name: String, offset: u64, end: u64) -> Self {
        let lengths = vec![Some(end - offset)];
        Self { name, offset, element: Element::BYTE, lengths, comment: String::new(), is_padding: true }
    }

    pub fn size(&self) -> u64 {
        let (Element::Scalar { size, .. } | Element::Struct { size, .. }) = self.element;
        self.lengths.iter().fold(size, |size, length| size.saturating_mul(length.unwrap_or(0)))
    }

    pub fn is_runtime_sized(&self) -> bool {
        self.lengths.first() == Some(&None)
    }

    /// Formats the trailing comment, which shows the member's type in the shader.
    fn format_comment(&self) -> String {
        if self.is_padding { String::new() } else { format!(" // {}", self.comment) }
    }
}

impl HostLanguage {
    pub(super) fn prelude(self) -> &'static str {
        match self {
            Self::C => "#include <assert.h>\n#include <stddef.h>\n#include <stdint.h>\n",
            Self::Rust => "",
        }
    }

    pub(super) fn write(self, host_struct: &Struct, output: &mut String) {
        output.push('\n');
        host_struct.notes.iter().for_each(|note| *output += &format!("// {note}\n"));
        let result = match self {
            _ if host_struct.fields.is_empty() => writeln!(output, "// {} has size 0.", host_struct.name),
            Self::C => write_c(host_struct, output),
            Self::Rust => write_rust(host_struct, output),
        };
        result.expect("writing to a String cannot fail");
    }
}

fn write_c(Struct { name, size, is_packed, fields, .. }: &Struct, output: &mut String) -> std::fmt::Result {
    // A flexible array cannot be a struct's only member.
    let is_only_array = matches!(&fields[..], [field] if field.is_runtime_sized());
    output.push_str(if *is_packed { "#pragma pack(push, 1)\n" } else { "" });
    writeln!(output, "struct {name} {{")?;
    for field in fields {
        let element = match &field.element {
            Element::Scalar { kind: 'f', size } => if *size == 4 { "float" } else { "double" }.into(),
            Element::Scalar { kind, size } => format!("{}int{}_t", if *kind == 'u' { "u" } else { "" }, size * 8),
            Element::Struct { name, .. } => format!("struct {name}"),
        };
        let lengths = field.lengths.iter().map(|length| length.or(is_only_array.then_some(1)));
        let lengths: String =
            lengths.map(|length| length.map_or("[]".into(), |length| format!("[{length}]"))).collect();
        writeln!(output, "    {element} {}{lengths};{}", field.name, field.format_comment())?;
    }
    output.push_str(if *is_packed { "};\n#pragma pack(pop)\n" } else { "};\n" });
    for Field { name: field, offset, .. } in fields.iter().filter(|field| !field.is_padding) {
        writeln!(output, "static_assert(offsetof(struct {name}, {field}) == {offset}, \"{name}.{field}\");")?;
    }
    if is_only_array { Ok(()) } else { writeln!(output, "static_assert(sizeof(struct {name}) == {size}, \"{name}\");") }
}

fn write_rust(Struct { name, size, is_packed, fields, .. }: &Struct, output: &mut String) -> std::fmt::Result {
    writeln!(output, "#[repr(C{})]\n#[derive(Clone, Copy)]", if *is_packed { ", packed" } else { "" })?;
    if fields.iter().any(|field| field.name.contains(char::is_uppercase) || field.name.contains("__")) {
        output.push_str("#[allow(non_snake_case)]\n");
    }
    if name.contains('_') || !name.starts_with(char::is_uppercase) {
        output.push_str("#[allow(non_camel_case_types)]\n");
    }
    writeln!(output, "pub struct {name} {{")?;
    for field in fields {
        let element = match &field.element {
            Element::Scalar { kind, size } => format!("{kind}{}", size * 8),
            Element::Struct { name, .. } => name.to_string(),
        };
        let field_type =
            field.lengths.iter().rfold(element, |inner, length| format!("[{inner}; {}]", length.unwrap_or(0)));
        writeln!(output, "    pub {}: {field_type},{}", field.name, field.format_comment())?;
    }
    output.push_str("}\n");
    for Field { name: field, offset, .. } in fields.iter().filter(|field| !field.is_padding) {
        writeln!(output, "const _: () = assert!(core::mem::offset_of!({name}, {field}) == {offset});")?;
    }
    writeln!(output, "const _: () = assert!(core::mem::size_of::<{name}>() == {size});")
}
