//! Memory objects, the pointers into them, and their reads and writes.

use hashbrown::HashMap;

use super::dependence::{Node, Transfer};
use super::direction::Direction;
use super::grouping::group_by_key;
use super::selection::{Selection, Selections};
use crate::module::{Id, IdMap, InstructionIndex, Module};

/// An index in [`Memory::objects`].
pub type ObjectIndex = u32;

#[derive(Clone, Copy, PartialEq)]
pub enum ObjectKind {
    Global,
    Local,
    /// The target of a pointer parameter. A call copies it in and out.
    Parameter,
    /// The target of an `OpPhi` or `OpSelect` of pointers.
    Merged,
    /// The target of any other pointer that is not derived from a variable or parameter.
    Unknown,
}

/// What a pointer with no base points to. Storage images count as pointers to their texels.
pub struct Object {
    pub kind: ObjectKind,
    pub id: Id,
    /// The instruction that defines `id`. It also stands for the initial contents.
    pub node: Node,
    pub class: u32,
    pub value_type: Option<Id>,
    /// Whether it has contents before any store.
    pub is_input: bool,
    pub is_written: bool,
    /// Whether an access can extend beyond `value_type`, by pointer arithmetic or a cast.
    pub is_unbounded: bool,
    /// Whether it shares its alias set with other objects.
    pub is_aliased: bool,
    /// Whether any write can reach any read, since other invocations or other pointers access it too.
    pub is_flow_insensitive: bool,
    /// Its parent in the union-find forest of alias sets.
    pub parent: ObjectIndex,
}

impl Object {
    /// The index of the instruction that defines `id`.
    pub fn definition_index(&self) -> InstructionIndex {
        InstructionIndex::new(self.node as usize)
    }
}

#[derive(Clone, Copy)]
pub struct Pointer {
    pub object: ObjectIndex,
    pub path: Selection,
    /// `None` if members within `path` cannot be distinguished.
    pub pointee_type: Option<Id>,
    /// Whether it covers all of `path`, so that a store overwrites that.
    pub is_exact: bool,
    /// Whether `path` ends at a struct member, from which pointer arithmetic reaches other types.
    pub is_struct_member: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum AccessKind {
    Read,
    /// Earlier contents may remain.
    Write,
    Overwrite,
}

#[derive(Clone, Copy)]
pub struct MemoryAccess {
    pub instruction_index: InstructionIndex,
    /// The node of the value that is read or written.
    pub node: Node,
    pub kind: AccessKind,
    pub object: ObjectIndex,
    /// The object's contents on entry to the function. It identifies the variable there.
    pub initial_state: Node,
    pub path: Selection,
    /// Whether the value has the type of `path`, so that their members correspond.
    pub is_typed: bool,
}

impl MemoryAccess {
    /// Returns the same access, except that a write may leave earlier contents.
    pub fn weaken(self) -> Self {
        Self { kind: if self.kind == AccessKind::Overwrite { AccessKind::Write } else { self.kind }, ..self }
    }

    /// Returns the transfer of the edge from a memory state to this read, or from this write to a memory state.
    pub fn get_transfer(&self) -> Transfer {
        let is_read = self.kind == AccessKind::Read;
        let (from, to) = if is_read { (self.path, Selection::WHOLE) } else { (Selection::WHOLE, self.path) };
        if self.is_typed { Transfer::Copy { from, to } } else { Transfer::Combine { from, to } }
    }
}

pub struct Memory {
    pub objects: Vec<Object>,
    pub pointers: IdMap<Option<Pointer>>,
    /// [`Memory::group_accesses`] moves them to `accesses_by_alias_set`.
    pub accesses: Vec<MemoryAccess>,
    accesses_by_alias_set: HashMap<ObjectIndex, Vec<MemoryAccess>>,
    /// Pointers that are used as values, with their users.
    pub escapes: Vec<(Id, Node)>,
    /// The instructions whose operand is a global variable itself.
    pub global_uses: Vec<(ObjectIndex, Node)>,
    /// The pointer that a local variable holds, if it only ever holds that one.
    pub spilled_pointers: HashMap<Id, Id>,
    /// Outgoing ray payloads and callable data, by storage class and location.
    pub payloads: HashMap<(u32, u32), Id>,
}

impl Memory {
    pub fn new(module: &Module) -> Self {
        Self {
            objects: Vec::new(),
            pointers: IdMap::new(module),
            accesses: Vec::new(),
            accesses_by_alias_set: HashMap::new(),
            escapes: Vec::new(),
            global_uses: Vec::new(),
            spilled_pointers: HashMap::new(),
            payloads: HashMap::new(),
        }
    }

    pub fn get_object(&self, object: ObjectIndex) -> &Object {
        &self.objects[object as usize]
    }

    pub fn get_object_mut(&mut self, object: ObjectIndex) -> &mut Object {
        &mut self.objects[object as usize]
    }

    /// Returns the representative of the alias set of `object`, and shortens the path to it.
    pub fn find_alias_set(&mut self, mut object: ObjectIndex) -> ObjectIndex {
        while self.get_object(object).parent != object {
            let grandparent = self.get_object(self.get_object(object).parent).parent;
            self.get_object_mut(object).parent = grandparent;
            object = grandparent;
        }
        object
    }

    pub fn merge_alias_sets(&mut self, first: ObjectIndex, second: ObjectIndex) {
        let [first_set, second_set] = [first, second].map(|object| self.find_alias_set(object));
        self.get_object_mut(first_set.max(second_set)).parent = first_set.min(second_set);
        for object in [first, second].into_iter().filter(|_| first != second) {
            self.get_object_mut(object).is_aliased = true;
        }
    }

    /// Groups `accesses` by alias set. Every `parent` must be the representative of its set.
    pub fn group_accesses(&mut self) {
        let accesses = std::mem::take(&mut self.accesses);
        let groups = group_by_key(accesses, |access| self.get_object(access.object).parent);
        self.accesses_by_alias_set.extend(groups);
    }

    /// The writes to memory that calls do not copy in and out.
    pub fn get_shared_writes(&self) -> impl Iterator<Item = &MemoryAccess> {
        self.accesses_by_alias_set.values().flatten().filter(|access| {
            let object = self.get_object(access.object);
            access.kind != AccessKind::Read
                && (object.is_aliased || object.kind == ObjectKind::Global && object.is_flow_insensitive)
        })
    }

    /// Returns the initial contents of the target of the pointer `id`, if it has any.
    pub fn get_input_contents(&self, id: Id) -> Option<(Node, Selection)> {
        let pointer = self.pointers.get(id)?;
        let object = self.get_object(pointer.object);
        object.is_input.then_some((object.node, pointer.path))
    }

    /// Returns the writes (`Sources`) or reads (`Uses`) of the target of the pointer `id`, if it is derived from a
    /// variable or parameter. Each has the part of its value that overlaps the target.
    pub fn find_accesses(&self, id: Id, direction: Direction, selections: &mut Selections) -> Vec<(Node, Selection)> {
        let Some(pointer) = self.pointers.get(id) else { return Vec::new() };
        let object = self.get_object(pointer.object);
        if matches!(object.kind, ObjectKind::Merged | ObjectKind::Unknown) {
            return Vec::new();
        }
        let accesses = self
            .accesses_by_alias_set
            .get(&object.parent)
            .into_iter()
            .flatten()
            .filter(|access| (access.kind == AccessKind::Read) == (direction == Direction::Uses));
        Vec::from_iter(accesses.filter_map(|access| {
            if access.object != pointer.object {
                return Some((access.node, Selection::WHOLE));
            }
            let selection = match selections.overlaps(pointer.path, access.path) {
                true if access.is_typed => selections.rebase(pointer.path, access.path, Selection::WHOLE),
                true => Selection::WHOLE,
                false => return None,
            };
            Some((access.node, selection))
        }))
    }
}
