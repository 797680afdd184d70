//! The symbol table. `%7` is ID 7, and named IDs take the free numbers in order of appearance.
//!
//! The free numbers are known only at the end, so until then a named ID's words hold the index of its name.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashMap, HashTable};

use crate::module::{Id, IdMap, WordIndex};
use crate::number::parse_unsigned;

/// The symbolic name of each named ID in a text, without the `%`.
pub type SymbolNames = Vec<(Id, Box<[u8]>)>;

/// The preferred number of each named ID, so that an edited module keeps its numbering.
pub type IdAssignments = HashMap<Box<[u8]>, Id>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Numeric(Id),
    Named(u32),
}

pub struct SymbolTable<'a> {
    /// The hash and the index of each name. These entries are more cache-friendly than the names, and the table can
    /// grow without rehashing the names.
    indices: HashTable<(u32, u32)>,
    hasher: DefaultHashBuilder,
    names: Vec<&'a [u8]>,
    /// The indices of the words that hold a name index.
    named_word_indices: Vec<WordIndex>,
    is_assigned: IdMap<bool>,
    max_id: Id,
}

/// The result of assigning an ID to each symbol.
pub struct ResolvedSymbols {
    pub names: SymbolNames,
    pub bound: u32,
}

impl<'a> SymbolTable<'a> {
    pub fn new(text: &[u8]) -> Self {
        let is_assigned = IdMap::with_dense_limit(text.len());
        Self {
            indices: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            names: Vec::new(),
            named_word_indices: Vec::new(),
            is_assigned,
            max_id: Id::NULL,
        }
    }

    /// Returns the symbol for `token`, or `None` if it is not a valid ID.
    #[inline(always)]
    pub fn intern(&mut self, token: &'a [u8]) -> Option<Symbol> {
        let name = token.strip_prefix(b"%")?;
        if name.first()?.is_ascii_digit()
            && let Some(id) = parse_unsigned(name).and_then(|number| u32::try_from(number).ok()).map(Id)
        {
            self.is_assigned.set(id, true);
            self.max_id = self.max_id.max(id);
            return Some(Symbol::Numeric(id));
        }
        let hash = self.hasher.hash_one(name) as u32;
        let existing = self
            .indices
            .find(widen_hash(hash), |(other_hash, index)| *other_hash == hash && self.names[*index as usize] == name);
        existing.map(|(_, index)| *index).or_else(|| self.insert_name(name, hash)).map(Symbol::Named)
    }

    fn insert_name(&mut self, name: &'a [u8], hash: u32) -> Option<u32> {
        // spirv-as allows no dots or dashes, but other tools print them.
        name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(byte)).then(|| {
            let index = self.names.len() as u32;
            self.indices.insert_unique(widen_hash(hash), (hash, index), |(hash, _)| widen_hash(*hash));
            self.names.push(name);
            index
        })
    }

    #[inline(always)]
    pub fn push(&mut self, symbol: Symbol, words: &mut Vec<u32>) {
        match symbol {
            Symbol::Numeric(id) => words.push(id.0),
            Symbol::Named(index) => {
                self.named_word_indices.push(WordIndex::new(words.len()));
                words.push(index);
            }
        }
    }

    /// Discards the references to symbols in the words from `word_index` on, which the caller has removed.
    pub fn truncate_references(&mut self, word_index: WordIndex) {
        self.named_word_indices.truncate(self.named_word_indices.partition_point(|index| *index < word_index));
    }

    pub fn get_name(&self, symbol: Symbol) -> &'a [u8] {
        match symbol {
            Symbol::Named(index) => self.names[index as usize],
            Symbol::Numeric(_) => b"",
        }
    }

    /// Assigns an ID to each name, preferring `assignments`, and patches `words`.
    pub fn resolve(mut self, words: &mut [u32], assignments: &IdAssignments) -> ResolvedSymbols {
        // `Id::NULL` marks a name that is not assigned yet.
        let mut names = SymbolNames::with_capacity(self.names.len());
        for name in self.names {
            let preferred_id =
                assignments.get(name).copied().filter(|id| !self.is_assigned.get(*id)).unwrap_or(Id::NULL);
            self.is_assigned.set(preferred_id, true);
            names.push((preferred_id, name.into()));
        }
        let mut free_ids = (1..=u32::MAX).map(Id).filter(|id| !self.is_assigned.get(*id));
        for (id, _) in &mut names {
            if *id == Id::NULL {
                *id = free_ids.next().unwrap_or_default();
            }
            self.max_id = self.max_id.max(*id);
        }
        for word_index in self.named_word_indices {
            let operand = &mut words[word_index];
            let (id, _) = &names[*operand as usize];
            *operand = id.0;
        }
        ResolvedSymbols { names, bound: self.max_id.0.saturating_add(1) }
    }
}

/// Repeats `hash` in both halves, because the table uses both the high and the low bits.
fn widen_hash(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl ResolvedSymbols {
    pub fn get_id(&self, symbol: Symbol) -> Id {
        match symbol {
            Symbol::Numeric(id) => id,
            Symbol::Named(index) => self.names[index as usize].0,
        }
    }
}
