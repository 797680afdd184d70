//! The model of IDs. A seen ID is coded as its pool, and then as one bit for each candidate there, most likely first.
//! A new ID is coded as its distance from the cursor, counted in unseen IDs.

use hashbrown::HashMap;

use super::hash::hash;
use super::mixer::{Mixer, SymbolKind};
use crate::module::{Id, WordIndex};

/// The number of candidates that are coded with one bit each. Later ones are coded by rank.
const MAX_CANDIDATES: usize = 48;

const UNUSED_VALUES: u32 = 0;
const USED_VALUES: u32 = 1;
const NEW: u32 = 2;
const LOWEST_NEW: u32 = 3;
/// The pools of undefined IDs that were referenced before the first function, or within functions.
const ANNOTATED: u32 = 4;
const FORWARD_REFERENCED: u32 = 5;
/// The first of the declaration pools. Each kind of declaration has two: unused and used.
const DECLARED: u32 = 6;
const POOL_BITS: u32 = 5;

#[derive(Clone, Copy, Default)]
pub struct IdInfo {
    pub opcode: u32,
    /// A hash of the definition, which does not depend on ID numbering.
    pub signature: u32,
    pub type_id: Id,
    pub type_signature: u32,
    /// A hash of the last name or decoration.
    pub annotation: u32,
    /// The number of annotated members.
    pub member_count: u32,
    /// The start and the end of the operands in the module's words.
    pub operands: (WordIndex, WordIndex),
    pool: u32,
    use_count: u32,
    last_slot: u32,
    /// The number of times that it was a rejected candidate since it was last used.
    miss_count: u32,
}

/// The contexts from which an operand is predicted.
#[derive(Clone, Copy, Default)]
pub struct OperandContext {
    /// `slot` hashes the opcode and operand index, `prefix` adds earlier operands, and `history` earlier instructions.
    pub slot: u32,
    pub prefix: u32,
    pub history: u32,
    /// Like `prefix`, but with the operands' IDs instead of their signatures.
    pub exact: u32,
    /// The predicted type of the ID, or the predicted ID if it is a type.
    pub likely_type: Id,
}

#[derive(Default)]
pub struct IdModel {
    pub is_in_functions: bool,
    infos: HashMap<Id, IdInfo>,
    /// Every seen ID, sorted.
    seen_ids: Vec<Id>,
    /// Each pool has its most recent ID last, except that `ANNOTATED` is sorted.
    pools: [Vec<Id>; 1 << POOL_BITS],
    /// The last ID that was defined, or referenced before its definition.
    cursor: Id,
}

impl IdModel {
    pub fn get(&self, id: Id) -> IdInfo {
        self.infos.get(&id).copied().unwrap_or_default()
    }

    pub fn annotate(&mut self, id: Id, annotation: u32, member_count: u32) {
        if let Some(info) = self.infos.get_mut(&id) {
            (info.annotation, info.member_count) = (annotation, info.member_count.max(member_count));
        }
    }

    /// Returns the unused value at `depth`, where 0 is the most recent.
    pub fn get_unused_value(&self, depth: usize) -> IdInfo {
        self.pools[UNUSED_VALUES as usize].iter().nth_back(depth).map_or_default(|id| self.get(*id))
    }

    /// Compilers allocate IDs in order of first use, so the IDs after the cursor predict the next instruction.
    pub fn hash_upcoming_ids(&self) -> u32 {
        let [first, second] = [1, 2].map(|step| self.get(Id(self.cursor.0.wrapping_add(step))));
        hash([first.opcode, first.type_signature, first.use_count.min(1), first.pool, second.pool])
    }

    pub fn upcoming_annotation(&self) -> u32 {
        self.get_candidate(ANNOTATED, 0).map_or(0, |id| self.get(id).annotation)
    }

    pub fn code_id(&mut self, mixer: &mut Mixer, context: OperandContext, id: Id) -> Id {
        let distance = self.get_unseen_rank(id).wrapping_sub(self.get_unseen_rank(self.cursor));
        let new_pool = if distance != 0 && self.get_unseen_rank(id) == 1 { LOWEST_NEW } else { NEW };
        let (last_unused, previous_unused, upcoming) =
            (self.get_unused_value(0), self.get_unused_value(1), self.hash_upcoming_ids());
        let contexts = [
            context.slot,
            context.prefix,
            context.history,
            context.exact,
            hash([context.slot, last_unused.signature, previous_unused.signature]),
            hash([
                context.slot,
                last_unused.opcode,
                previous_unused.opcode,
                u32::from(last_unused.type_id == context.likely_type),
            ]),
            hash([context.slot, upcoming]),
            hash([context.slot, self.get(context.likely_type).pool, self.get(self.cursor).annotation]),
        ];
        let pool = mixer.code_bits(
            SymbolKind::Pool,
            &contexts,
            POOL_BITS,
            self.infos.get(&id).map_or(new_pool, |info| info.pool),
        );
        match pool {
            LOWEST_NEW => self.get_unseen_id(1),
            NEW => {
                let contexts = [context.slot, context.prefix, context.history, hash([context.slot, upcoming]), 0];
                let distance = from_zigzag(mixer.code_number(SymbolKind::Distance, &contexts, to_zigzag(distance)));
                self.get_unseen_id(self.get_unseen_rank(self.cursor).wrapping_add(distance))
            }
            _ => self.code_candidate(mixer, context, pool, id),
        }
    }

    fn code_candidate(&mut self, mixer: &mut Mixer, context: OperandContext, pool: u32, id: Id) -> Id {
        let count = self.pools[pool as usize].len();
        for rank in 0..count.min(MAX_CANDIDATES) {
            let candidate = self.get_candidate(pool, rank).unwrap_or(Id::NULL);
            let Some(info) = self.infos.get_mut(&candidate) else { continue };
            let is_likely =
                u32::from(context.likely_type == candidate) + 2 * u32::from(context.likely_type == info.type_id);
            let cursor_distance = (candidate.0.wrapping_sub(self.cursor.0) as i32).clamp(-3, 5) as u32;
            let (rank_hash, remaining_count) = (hash([pool, rank.min(12) as u32]), (count - rank).min(4) as u32);
            let contexts = [
                hash([context.slot, rank_hash, is_likely, remaining_count]),
                hash([context.slot, pool, cursor_distance, info.miss_count.min(2)]),
                hash([context.slot, info.signature, is_likely]),
                hash([context.prefix, info.signature, info.annotation]),
                hash([context.prefix, info.type_signature, rank_hash]),
                hash([context.history, info.signature]),
                hash([context.history, rank_hash]),
                hash([context.exact, candidate.0]),
                hash([context.slot, info.last_slot, info.use_count.min(4), is_likely, info.opcode]),
            ];
            if rank + 1 == count || mixer.code_bit(SymbolKind::Candidate, &contexts, candidate == id) {
                return candidate;
            }
            info.miss_count += 1;
        }
        let rank = (MAX_CANDIDATES..count).position(|rank| self.get_candidate(pool, rank) == Some(id)).unwrap_or(0);
        let rank = mixer.code_number(SymbolKind::Distance, &[hash([pool, 1]), 1], rank as u32);
        self.get_candidate(pool, MAX_CANDIDATES.saturating_add(rank as usize)).unwrap_or(Id::NULL)
    }

    fn get_candidate(&self, pool: u32, rank: usize) -> Option<Id> {
        let ids = Some(&self.pools[pool as usize]).filter(|ids| rank < ids.len())?;
        Some(match pool {
            ANNOTATED => ids[(ids.partition_point(|id| *id < self.cursor) + rank) % ids.len()],
            // Functions use declarations in the order of their definition.
            DECLARED.. if pool.is_multiple_of(2) && self.is_in_functions => ids[rank],
            _ => ids[ids.len() - 1 - rank],
        })
    }

    /// Returns the rank of `id` among the unseen IDs.
    fn get_unseen_rank(&self, id: Id) -> u32 {
        id.0 - self.seen_ids.partition_point(|other| *other < id) as u32
    }

    fn get_unseen_id(&self, rank: u32) -> Id {
        let (mut low, mut high) = (0, self.seen_ids.len());
        while low < high {
            let middle = low.midpoint(high);
            (low, high) =
                if self.seen_ids[middle].0 - middle as u32 <= rank { (middle + 1, high) } else { (low, middle) };
        }
        Id(rank.wrapping_add(low as u32))
    }

    pub fn record_use(&mut self, id: Id, slot: u32) {
        let info = self.get(id);
        let pool = match info.pool {
            _ if info.opcode != 0 => info.pool | 1,
            ANNOTATED => ANNOTATED,
            _ if self.is_in_functions => FORWARD_REFERENCED,
            _ => ANNOTATED,
        };
        if info.opcode == 0 && (pool == FORWARD_REFERENCED || !self.is_in_functions) {
            self.cursor = id;
        }
        self.insert(id, IdInfo { pool, use_count: info.use_count + 1, last_slot: slot, miss_count: 0, ..info });
    }

    pub fn define(&mut self, id: Id, definition: IdInfo) {
        let kind = match definition.opcode {
            19..=22 => Some(0),
            23 | 24 => Some(1),
            32 => Some(2),
            25..=38 | 4472 | 5341 => Some(3),
            43 => Some(4),
            1 | 41..=52 => Some(5),
            59 if !self.is_in_functions => Some(6),
            55 | 59 => Some(7),
            248 => Some(8),
            7 | 11 | 54 => Some(9),
            _ => None,
        };
        let pool = kind.map_or(UNUSED_VALUES, |kind| DECLARED + 2 * kind + u32::from(definition.opcode == 248));
        self.insert(id, IdInfo { pool, use_count: 0, last_slot: 0, miss_count: 0, ..definition });
        self.cursor = id;
    }

    fn insert(&mut self, id: Id, info: IdInfo) {
        match self.infos.insert(id, info) {
            Some(old) => {
                let pool = &mut self.pools[old.pool as usize];
                pool.iter().rposition(|other| *other == id).map(|pool_index| pool.remove(pool_index));
            }
            None => self.seen_ids.insert(self.seen_ids.partition_point(|other| *other < id), id),
        }
        let pool = &mut self.pools[info.pool as usize];
        let pool_index = if info.pool == ANNOTATED { pool.partition_point(|other| *other < id) } else { pool.len() };
        pool.insert(pool_index, id);
    }

    /// Demotes the values and variables that the function left unused, since they are no longer likely.
    pub fn end_function(&mut self) {
        for pool in [UNUSED_VALUES, DECLARED + 14] {
            for id in std::mem::take(&mut self.pools[pool as usize]) {
                self.infos.entry(id).and_modify(|info| info.pool = USED_VALUES);
                self.pools[USED_VALUES as usize].push(id);
            }
        }
    }

    /// The pointer types that are among the candidates.
    pub fn pointer_types(&self) -> impl Iterator<Item = Id> {
        [DECLARED + 5, DECLARED + 4]
            .into_iter()
            .flat_map(move |pool| (0..MAX_CANDIDATES).map_while(move |rank| self.get_candidate(pool, rank)))
    }

    pub fn max_id(&self) -> Id {
        self.seen_ids.last().copied().unwrap_or(Id::NULL)
    }
}

pub fn to_zigzag(difference: u32) -> u32 {
    difference << 1 ^ (difference as i32 >> 31) as u32
}

pub fn from_zigzag(number: u32) -> u32 {
    number >> 1 ^ (number & 1).wrapping_neg()
}
