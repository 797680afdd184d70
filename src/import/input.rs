//! The importer's entry points.

use super::error::ImportError;
use super::format::InputFormat;
use super::output::{ImportOutput, ImportedModule};
use super::unsupported::UnsupportedFormat;
use super::{binary, detect};
use crate::limits;
use crate::module::Module;

/// Imports every module in `bytes`, which may be in any supported format.
pub fn import_modules(bytes: &[u8]) -> Result<ImportOutput, ImportError> {
    check_input_size(bytes.len() as u64)?;
    let mut context = detect::create_context();
    context.require_module(bytes)?;
    Ok(context.output)
}

fn check_input_size(size: u64) -> Result<usize, ImportError> {
    usize::try_from(size)
        .ok()
        .filter(|size| *size <= limits::MAX_INPUT_BYTES)
        .ok_or(ImportError::InputTooLarge { size: Some(size) })
}

/// A word-aligned input buffer, in which a binary module is decoded without a copy.
#[derive(Debug)]
pub struct InputBuffer {
    words: Vec<u32>,
    byte_length: usize,
}

impl InputBuffer {
    /// Allocates `byte_length` zero bytes, which the caller fills through `bytes_mut`.
    pub fn zeroed(byte_length: u64) -> Result<Self, ImportError> {
        let byte_length = check_input_size(byte_length)?;
        Ok(Self { words: vec![0; byte_length.div_ceil(4)], byte_length })
    }

    /// Returns the contents of the buffer.
    pub fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.byte_length]
    }

    /// Returns the contents of the buffer for writing.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.words)[..self.byte_length]
    }

    /// Whether the buffer starts with the SPIR-V magic number, in either byte order.
    pub fn is_binary(&self) -> bool {
        Module::has_magic(self.bytes())
    }

    /// Imports every module in the buffer, which may be in any supported format.
    pub fn import_modules(self) -> Result<ImportOutput, ImportError> {
        if self.is_binary() { self.import_binary() } else { import_modules(self.bytes()) }
    }

    /// Imports one or more concatenated binary modules. Returns an error unless [`Self::is_binary`] is true.
    ///
    /// The result equals that of `import_modules`, but a program that only calls this method links no text importer,
    /// archive reader, assembler or permalink decoder.
    pub fn import_binary(self) -> Result<ImportOutput, ImportError> {
        if !self.is_binary() {
            return Err(UnsupportedFormat::Binary.into());
        }
        let mut output = ImportOutput::default();
        binary::split_modules(Module::from_word_buffer(self.words, self.byte_length), &mut |module| {
            output.push_module(ImportedModule {
                module,
                names: Vec::new(),
                formats: vec![InputFormat::Binary],
                path: None,
            })
        })?;
        Ok(output)
    }
}
