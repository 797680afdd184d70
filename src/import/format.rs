//! The input formats that the importer recognizes.

/// A representation of a module, or a container or encoding that encloses one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputFormat {
    Binary,
    Assembly,
    Glslang,
    Array,
    HexDump,
    HexStream,
    Base64,
    Gzip,
    Zip,
    Markdown,
    RawString,
    StringLiteral,
    Comments,
    TerminalColors,
    Permalink,
    QuotedPrintable,
    HtmlEntities,
    PercentEncoding,
    MailQuote,
    Diff,
    WrappedLines,
}

impl InputFormat {
    /// Returns the name that the user interface and error messages show.
    pub fn name(self) -> &'static str {
        match self {
            Self::Binary => "binary",
            Self::Assembly => "assembly",
            Self::Glslang => "glslang disassembly",
            Self::Array => "array",
            Self::HexDump => "hex dump",
            Self::HexStream => "hex",
            Self::Base64 => "base64",
            Self::Gzip => "gzip",
            Self::Zip => "zip",
            Self::Markdown => "Markdown",
            Self::RawString => "raw string",
            Self::StringLiteral => "string literal",
            Self::Comments => "comments",
            Self::TerminalColors => "terminal colors",
            Self::Permalink => "link",
            Self::QuotedPrintable => "quoted-printable",
            Self::HtmlEntities => "HTML entities",
            Self::PercentEncoding => "percent-encoding",
            Self::MailQuote => "mail quote",
            Self::Diff => "diff",
            Self::WrappedLines => "wrapped lines",
        }
    }
}
