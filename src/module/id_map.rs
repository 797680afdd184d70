//! A side table that is indexed by ID.

use bytemuck::Pod;
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::Id;

/// A value for every ID, `T::default()` until it is set.
///
/// IDs below the dense limit index a vector and the others are hashed, so memory use depends on the size of
/// the module and not on its largest ID.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound(serialize = "T: Pod + Serialize", deserialize = "T: Pod + Deserialize<'de>"))]
pub struct IdMap<T> {
    #[serde(with = "crate::flat")]
    dense: Vec<T>,
    dense_limit: usize,
    sparse: HashMap<Id, T>,
}

impl<T: Copy + Default> IdMap<T> {
    /// Creates an empty map that stores IDs below `limit` in a vector.
    pub fn with_dense_limit(limit: usize) -> Self {
        Self { dense: Vec::new(), dense_limit: limit, sparse: HashMap::new() }
    }

    #[inline]
    pub fn get(&self, id: Id) -> T {
        match self.dense.get(id.0 as usize) {
            Some(value) => *value,
            None if self.sparse.is_empty() => T::default(),
            None => self.get_sparse(id),
        }
    }

    #[inline]
    pub fn set(&mut self, id: Id, value: T) {
        match self.dense.get_mut(id.0 as usize) {
            Some(slot) => *slot = value,
            None => self.set_beyond_dense(id, value),
        }
    }

    #[cold]
    fn get_sparse(&self, id: Id) -> T {
        self.sparse.get(&id).copied().unwrap_or_default()
    }

    #[cold]
    fn set_beyond_dense(&mut self, id: Id, value: T) {
        let index = id.0 as usize;
        if index < self.dense_limit {
            self.dense.resize((index + 1024).min(self.dense_limit), T::default());
            self.dense[index] = value;
        } else {
            self.sparse.insert(id, value);
        }
    }
}
