//! A multimap from a key to a stack of candidate IDs.

use hashbrown::HashMap;

use crate::module::Id;

const NO_ENTRY: u32 = u32::MAX;

/// The stacks are linked through one vector, since most have a single ID and there may be a million.
pub struct CandidateStacks {
    by_key: HashMap<u32, Stack>,
    /// Each ID, with the entry index of the one below it in its stack.
    entries: Vec<(Id, u32)>,
}

struct Stack {
    top_index: u32,
    /// The number of pushed IDs minus the number of the other side's IDs with the same key.
    balance: i32,
}

impl CandidateStacks {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { by_key: HashMap::with_capacity(capacity), entries: Vec::with_capacity(capacity) }
    }

    pub fn push(&mut self, key: u32, id: Id) {
        let stack = self.by_key.entry(key).or_insert(Stack { top_index: NO_ENTRY, balance: 0 });
        self.entries.push((id, stack.top_index));
        (stack.top_index, stack.balance) = (self.entries.len() as u32 - 1, stack.balance + 1);
    }

    pub fn pop(&mut self, key: u32) -> Option<Id> {
        let stack = self.by_key.get_mut(&key)?;
        let (id, next_index) = *self.entries.get(stack.top_index as usize)?;
        stack.top_index = next_index;
        Some(id)
    }

    /// Counts an ID of the other side that has this key.
    pub fn count_other_side(&mut self, key: u32) {
        self.by_key.get_mut(&key).into_iter().for_each(|stack| stack.balance -= 1);
    }

    /// Whether both sides have the same number of IDs with `key`.
    pub fn is_balanced(&self, key: u32) -> bool {
        self.by_key.get(&key).is_some_and(|stack| stack.balance == 0)
    }
}
