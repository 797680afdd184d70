//! The assembler's input.

/// A text and its location in the input file.
#[derive(Clone, Copy, Debug)]
pub struct InputText<'a> {
    /// The text, which need not be valid UTF-8.
    pub bytes: &'a [u8],
    /// The 1-based line number of the start of `bytes`.
    pub first_line: usize,
}

impl<'a> InputText<'a> {
    /// Creates a text that starts on line 1.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, first_line: 1 }
    }
}
