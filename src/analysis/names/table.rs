//! Stores the name of each ID in one buffer.

use crate::module::{Id, IdMap, Module};
use crate::number::write_u32;

/// Maps IDs to names, which contain only ASCII letters, digits and underscores. Most IDs have no name and are printed
/// as numbers.
pub struct Names {
    text: Vec<u8>,
    /// Name N is `text[ends[N - 1]..ends[N]]`.
    ends: Vec<usize>,
    /// The N of each ID's name, or 0 if it has none.
    name_numbers: IdMap<u32>,
}

impl Names {
    /// Creates a table in which no ID of `module` has a name.
    pub fn empty(module: &Module) -> Self {
        Self { text: Vec::new(), ends: vec![0], name_numbers: IdMap::new(module) }
    }

    /// Assigns `name` to `id`. The caller must keep names unique.
    pub fn set(&mut self, id: Id, name: &[u8]) {
        self.text.extend_from_slice(name);
        self.name_numbers.set(id, self.next_name_number());
        self.ends.push(self.text.len());
    }

    /// Returns the name of `id`, without `%`.
    #[inline]
    pub fn get(&self, id: Id) -> Option<&[u8]> {
        Some(self.name_numbers.get(id))
            .filter(|name_number| *name_number != 0)
            .map(|name_number| self.get_text(name_number))
    }

    /// Appends the name or the number of `id` to `output`, without `%`.
    #[inline(always)]
    pub fn write(&self, id: Id, output: &mut Vec<u8>) {
        match self.get(id) {
            Some(name) => output.extend_from_slice(name),
            None => write_u32(output, id.0),
        }
    }

    /// Formats `id` as in the disassembly, with `%`.
    pub fn format_id(&self, id: Id) -> String {
        let mut text = vec![b'%'];
        self.write(id, &mut text);
        String::from_utf8_lossy_owned(text)
    }

    /// The name number that the next call of [`Names::set`] assigns.
    pub(super) fn next_name_number(&self) -> u32 {
        self.ends.len() as u32
    }

    #[inline]
    pub(super) fn get_text(&self, name_number: u32) -> &[u8] {
        &self.text[self.ends[name_number as usize - 1]..self.ends[name_number as usize]]
    }
}

impl std::fmt::Debug for Names {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Names").finish_non_exhaustive()
    }
}
