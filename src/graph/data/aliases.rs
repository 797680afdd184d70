//! Alias sets, and the dependences through flow-insensitive memory.

use hashbrown::{HashMap, HashSet};
use rspirv::spirv::{Decoration, Op, StorageClass};

use super::builder::Builder;
use super::dependence::{Endpoint, Node, Transfer};
use super::direction::Direction;
use super::grouping::group_by_key;
use super::memory::{AccessKind, MemoryAccess, Object, ObjectIndex, ObjectKind};
use crate::module::Id;

/// Objects with the same key may alias.
#[derive(PartialEq, Eq, Hash)]
enum AliasKey {
    /// Any escaped or unknown pointer of this storage class.
    Class(u32),
    Descriptor {
        set: u32,
        binding: u32,
    },
}

impl Builder<'_> {
    pub fn resolve_aliases(&mut self) {
        let mut keys = Vec::new();
        for (id, user) in std::mem::take(&mut self.memory.escapes) {
            self.add_pointer_value(id, user);
            let Some(pointer) = self.resolve_pointer(id) else { continue };
            let user = self.graph.get_instruction_index(user).map(|index| self.module.get_instruction(index));
            let merged =
                user.filter(|user| matches!(user.op(), Op::Phi | Op::Select)).and_then(|user| user.result_id());
            match merged.and_then(|id| self.memory.pointers.get(id)) {
                Some(merged) => self.memory.merge_alias_sets(merged.object, pointer.object),
                None => keys.push((AliasKey::Class(self.memory.get_object(pointer.object).class), pointer.object)),
            }
            self.memory.get_object_mut(pointer.object).is_aliased = true;
        }
        let annotations = self.analysis.annotations();
        for (object, index) in self.memory.objects.iter().zip(0..) {
            let is_declared_aliased = || annotations.has_decoration(object.id, None, Decoration::Aliased);
            if object.kind == ObjectKind::Unknown || object.kind != ObjectKind::Merged && is_declared_aliased() {
                keys.push((AliasKey::Class(object.class), index));
            }
            if object.kind == ObjectKind::Global
                && let Some(set) = annotations.get_first_parameter(object.id, None, Decoration::DescriptorSet)
                && let Some(binding) = annotations.get_first_parameter(object.id, None, Decoration::Binding)
            {
                keys.push((AliasKey::Descriptor { set, binding }, index));
            }
        }
        // A generic pointer can point into several storage classes.
        let get_generic_key = || AliasKey::Class(StorageClass::Generic as u32);
        let has_generic = keys.iter().any(|(key, _)| *key == get_generic_key());
        let mut first_objects = HashMap::new();
        for (key, object) in keys {
            let key = if has_generic && matches!(key, AliasKey::Class(_)) { get_generic_key() } else { key };
            self.memory.merge_alias_sets(*first_objects.entry(key).or_insert(object), object);
        }
    }

    /// Whether `object` is an output of the module if it is written.
    fn is_externally_visible(&self, object: &Object) -> bool {
        match object.kind {
            ObjectKind::Global => object.class != StorageClass::Private as u32,
            ObjectKind::Parameter => {
                self.get_function(object.definition_index()).is_some_and(|function| function.is_external)
            }
            _ => false,
        }
    }

    /// Adds the endpoints of all accesses: outputs, and pointers whose target is unknown.
    pub fn add_memory_endpoints(&mut self) {
        let (objects, mut output_nodes, mut unknown_sets) = (&self.memory.objects, HashMap::new(), HashSet::new());
        for object in objects.iter().filter(|object| object.is_aliased) {
            if object.kind == ObjectKind::Unknown {
                unknown_sets.insert(object.parent);
            } else if self.is_externally_visible(object) {
                let node = *output_nodes.entry(object.parent).or_insert_with(|| self.graph.add_node());
                self.graph.endpoints.push((node, Direction::Uses, Endpoint::Output(object.id)));
            }
        }
        for access in &self.memory.accesses {
            let object = &objects[access.object as usize];
            let direction = if access.kind == AccessKind::Read { Direction::Sources } else { Direction::Uses };
            if matches!(object.kind, ObjectKind::Merged | ObjectKind::Unknown) && unknown_sets.contains(&object.parent)
            {
                self.graph.endpoints.push((access.node, direction, Endpoint::UnknownPointer(object.id)));
            }
            if direction == Direction::Uses && self.is_externally_visible(object) {
                self.graph.endpoints.push((access.node, direction, Endpoint::Output(object.id)));
            } else if direction == Direction::Uses
                && !matches!(object.kind, ObjectKind::Local | ObjectKind::Global)
                && let Some(outputs) = output_nodes.get(&object.parent)
            {
                self.graph.add_edge(access.node, *outputs, Transfer::COMBINE);
            }
        }
    }

    /// Connects the flow-insensitive `accesses`, by alias set.
    pub fn connect_alias_sets(&mut self, accesses: Vec<MemoryAccess>) {
        // For each set, the function that contains all of its objects, if any. Its calls then do not share that memory.
        let mut scopes = HashMap::<ObjectIndex, Option<usize>>::new();
        for object in self.memory.objects.iter().filter(|object| object.is_flow_insensitive) {
            let is_shared = matches!(object.kind, ObjectKind::Global | ObjectKind::Unknown);
            let function =
                (!is_shared).then(|| self.analysis.logical_layout().get_section_index(object.definition_index()));
            let scope = scopes.entry(object.parent).or_insert(function);
            *scope = scope.filter(|_| *scope == function);
        }
        let get_set = |access: &MemoryAccess| self.memory.get_object(access.object).parent;
        for (set, accesses) in group_by_key(accesses, get_set) {
            self.connect_unordered(&accesses, scopes[&set].is_none());
        }
    }

    /// Lets every write in `accesses` reach every read, and returns the memory states in between. Objects of one type
    /// share a state in which members stay distinct; objects of different types may overlap in any way.
    pub fn connect_unordered(&mut self, accesses: &[MemoryAccess], is_module_scope: bool) -> Vec<Node> {
        let first_node = self.graph.node_count() as Node;
        // For each type, the state that writes of that type reach, and the state that writes of other types reach.
        let (mut indices, mut states) = (HashMap::<Option<Id>, usize>::new(), Vec::<[Node; 2]>::new());
        for access in accesses {
            let index = *indices.entry(self.memory.get_object(access.object).value_type).or_insert_with(|| {
                states.push([self.graph.add_node(), self.graph.add_node()]);
                states.len() - 1
            });
            let [same_type, other_types] = states[index];
            if access.kind == AccessKind::Read {
                self.graph.add_edge(same_type, access.node, access.get_transfer());
                self.graph.add_edge(other_types, access.node, Transfer::COMBINE);
                if self.memory.get_object(access.object).kind != ObjectKind::Merged {
                    self.graph.add_edge(access.initial_state, access.node, access.get_transfer());
                }
            } else {
                self.graph.add_edge(access.node, same_type, access.get_transfer());
            }
        }
        // Prefix and suffix unions connect each type to all others with a linear number of edges.
        for _ in 0..2 {
            let mut union = None;
            for [[same_type, _], [_, other_types]] in states.array_windows() {
                let extended = self.graph.add_node();
                for source in union.replace(extended).into_iter().chain([*same_type]) {
                    self.graph.add_edge(source, extended, Transfer::COMBINE);
                }
                self.graph.add_edge(extended, *other_types, Transfer::COMBINE);
            }
            states.reverse();
        }
        if is_module_scope {
            (first_node..self.graph.node_count() as Node).for_each(|node| self.graph.set_module_scope(node));
        }
        states.into_iter().map(|[same_type, _]| same_type).collect()
    }
}
