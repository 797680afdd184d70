//! Dependences between callers and callees: arguments, results, and memory that is copied in and out.

use hashbrown::{HashMap, HashSet};
use rspirv::spirv::{Decoration, ExecutionModel, LinkageType, Op};

use super::budget::Budget;
use super::builder::{Builder, Call, Function};
use super::dependence::{EXTERNAL_CALL, Endpoint, Node, Transfer, get_instruction_node};
use super::direction::Direction;
use super::grouping::group_by_key;
use super::memory::{AccessKind, Object, ObjectIndex, ObjectKind, Pointer};
use super::selection::Selection;
use crate::analysis::Type;
use crate::module::{Id, Instruction, InstructionIndex};

/// A pointer that is passed to a parameter.
struct Binding {
    call: Call,
    argument: Id,
    object: ObjectIndex,
    parameter: ObjectIndex,
}

impl Builder<'_> {
    pub fn declare_functions(&mut self) {
        for (id, section) in self.analysis.functions() {
            let header =
                self.module.iter_range(section.range.clone()).take_while(|instruction| instruction.op() != Op::Label);
            let parameters = header.filter(|instruction| instruction.op() == Op::FunctionParameter);
            let linkage = self.analysis.annotations().get_parameters(id, None, Decoration::LinkageAttributes);
            self.functions.push(Function {
                id,
                range: section.range.clone(),
                parameters: parameters
                    .map(|instruction| (instruction.result_id().unwrap_or_default(), instruction.index))
                    .collect(),
                has_body: self.analysis.has_body(id),
                is_external: linkage.and_then(<[_]>::last).is_some_and(|kind| *kind != LinkageType::Import as u32),
                result_port: self.graph.add_node(),
                effects_port: self.graph.add_node(),
                control_port: self.graph.add_node(),
                incoming_calls: Vec::new(),
                memory_ports: Vec::new(),
            });
        }
    }

    fn find_callee(&self, id: Id) -> Option<usize> {
        self.find_function(self.module.get_definition(id).filter(|instruction| instruction.op() == Op::Function)?.index)
    }

    pub fn is_imported(&self, id: Id) -> bool {
        self.find_callee(id).is_some_and(|function| !self.functions[function].has_body)
    }

    pub fn add_entry_point(&mut self, instruction: Instruction) {
        use ExecutionModel::*;
        let &[model, id, ..] = instruction.operand_words() else { return };
        self.has_shared_outputs |=
            matches!(ExecutionModel::from_u32(model), Some(TessellationControl | MeshNV | MeshEXT | TaskNV));
        self.find_callee(Id(id)).into_iter().for_each(|function| self.functions[function].is_external = true);
    }

    /// Returns false if the callee has no body or does not match the arguments. Pointers are passed later.
    pub fn add_call(&mut self, instruction: Instruction) -> bool {
        let &[result_type, _, callee, ref arguments @ ..] = instruction.operand_ids() else { return false };
        let Some((caller, callee)) = self.find_function(instruction.index).zip(self.find_callee(callee)) else {
            return false;
        };
        let function = &mut self.functions[callee];
        if !function.has_body || function.parameters.len() != arguments.len() {
            return false;
        }
        function.incoming_calls.push(self.calls.len());
        self.calls.push(Call { instruction_index: instruction.index, caller, callee });
        let (site, node) = (instruction.index, get_instruction_node(instruction.index));
        // A call without a result stands for its arguments and its effects.
        let is_void = Type::from_id(self.module, result_type) == Some(Type::Void);
        let effects = if is_void { node } else { self.graph.add_node() };
        if !is_void {
            self.graph.add_edge(function.result_port, node, Transfer::Return(site));
        }
        self.graph.add_edge(function.effects_port, effects, Transfer::Return(site));
        self.graph.add_edge(effects, self.functions[caller].effects_port, Transfer::COMBINE);
        for (argument_index, argument) in arguments.iter().enumerate() {
            let (id, parameter) = self.functions[callee].parameters[argument_index];
            if !self.is_passed_by_reference(id, *argument) {
                let input = self.add_call_input(instruction.index, get_instruction_node(parameter));
                self.add_operand(*argument, input, Transfer::COPY);
                self.graph.add_edge(input, effects, Transfer::COMBINE);
            }
        }
        true
    }

    fn is_passed_by_reference(&self, parameter: Id, argument: Id) -> bool {
        let is_pointer = |id| self.module.get_type_id(id).and_then(|id| self.get_pointer_class(id)).is_some();
        is_pointer(parameter) && is_pointer(argument)
    }

    /// Adds a node for what the call at `instruction_index` passes to the callee's `port`.
    fn add_call_input(&mut self, instruction_index: InstructionIndex, port: Node) -> Node {
        let node = self.graph.add_node();
        self.graph.add_edge(node, port, Transfer::Call(instruction_index));
        self.graph.call_nodes.push((instruction_index, Direction::Sources, node));
        node
    }

    /// Adds a node for what the call at `instruction_index` receives from the callee's `port`.
    fn add_call_output(&mut self, instruction_index: InstructionIndex, port: Node) -> Node {
        let node = self.graph.add_node();
        self.graph.add_edge(port, node, Transfer::Return(instruction_index));
        self.graph.call_nodes.push((instruction_index, Direction::Uses, node));
        node
    }

    /// Makes the parameters of external functions inputs, and their results outputs. A function that no external one
    /// calls is external too.
    pub fn connect_external_callers(&mut self) {
        let mut callees = vec![Vec::new(); self.functions.len()];
        self.calls.iter().for_each(|call| callees[call.caller].push(call.callee));
        let (roots, others): (Vec<_>, Vec<_>) = (0..self.functions.len())
            .partition(|index| self.functions[*index].is_external || self.functions[*index].incoming_calls.is_empty());
        let (root_count, mut is_reachable) = (roots.len(), vec![false; callees.len()]);
        for (root_index, root) in roots.into_iter().chain(others).enumerate() {
            if root_index >= root_count && is_reachable[root] {
                continue;
            }
            let mut pending = vec![root];
            while let Some(function) = pending.pop() {
                if !std::mem::replace(&mut is_reachable[function], true) {
                    pending.extend(&callees[function]);
                }
            }
            let (function, graph) = (&mut self.functions[root], &mut self.graph);
            function.is_external = true;
            for &(id, index) in &function.parameters {
                let argument = graph.add_node();
                graph.add_edge(argument, get_instruction_node(index), Transfer::Call(EXTERNAL_CALL));
                graph.endpoints.push((argument, Direction::Sources, Endpoint::Input(id)));
            }
            let result = graph.add_node();
            graph.add_edge(function.result_port, result, Transfer::Return(EXTERNAL_CALL));
            graph.endpoints.push((result, Direction::Uses, Endpoint::Output(function.id)));
        }
    }

    /// Copies the target of each pointer argument into the callee, and out again if the callee writes it.
    pub fn connect_arguments(&mut self) {
        let bindings = self.find_bindings();
        let to_arguments = Vec::from_iter(bindings.iter().map(|binding| (binding.parameter, binding.object)));
        self.propagate_flag(&to_arguments, |object| &mut object.is_written);
        self.propagate_flag(&to_arguments, |object| &mut object.is_unbounded);
        self.propagate_flag(&to_arguments, |object| &mut object.is_aliased);
        let mut output_ports = HashMap::new();
        for &Binding { call, argument, object, parameter } in &bindings {
            let &Object { node: port, value_type, is_written, is_unbounded, is_aliased, .. } =
                self.memory.get_object(parameter);
            let input = self.add_call_input(call.instruction_index, port);
            if is_aliased {
                // The callee accesses the alias set directly, and needs only the pointer.
                self.memory.merge_alias_sets(object, parameter);
                self.add_pointer_value(argument, input);
                continue;
            }
            let Some(mut pointer) = self.add_address(argument, input) else { continue };
            if is_unbounded || pointer.pointee_type != value_type {
                pointer = self.widen_pointer(pointer);
            }
            self.add_access(call.instruction_index, input, pointer, AccessKind::Read);
            if is_written {
                let output_port = *output_ports.entry(parameter).or_insert_with(|| {
                    let output_port = self.graph.add_node();
                    self.functions[call.callee].memory_ports.push((parameter, port, output_port));
                    output_port
                });
                let output = self.add_call_output(call.instruction_index, output_port);
                self.add_address(argument, output);
                self.add_access(call.instruction_index, output, pointer, AccessKind::Overwrite);
            }
        }
        self.mark_shared_arguments(&bindings);
    }

    fn find_bindings(&mut self) -> Vec<Binding> {
        let mut bindings = Vec::new();
        for call in self.calls.clone() {
            for (argument_index, &argument) in
                self.module.get_instruction(call.instruction_index).get_ids_from(4).iter().enumerate()
            {
                let (id, _) = self.functions[call.callee].parameters[argument_index];
                if self.is_passed_by_reference(id, argument)
                    && let Some((pointer, parameter)) = self.resolve_pointer(argument).zip(self.resolve_pointer(id))
                {
                    if pointer.pointee_type != parameter.pointee_type {
                        self.widen_pointer(pointer);
                    }
                    bindings.push(Binding { call, argument, object: pointer.object, parameter: parameter.object });
                }
            }
        }
        bindings
    }

    /// Copying in and out is exact only if the callee has no other alias of the same memory. Where it may have one, the
    /// argument and the parameter become flow-insensitive.
    fn mark_shared_arguments(&mut self, bindings: &[Binding]) {
        let mut is_accessed_in_callee = vec![false; self.memory.objects.len()];
        for access in self.memory.accesses.iter() {
            let is_global = self.memory.get_object(access.object).kind == ObjectKind::Global;
            is_accessed_in_callee[access.object as usize] |= is_global
                && self
                    .get_function(access.instruction_index)
                    .is_some_and(|function| !function.incoming_calls.is_empty());
        }
        let mut earlier_paths = HashMap::<(InstructionIndex, ObjectIndex), Vec<Selection>>::new();
        for binding in bindings {
            /// Comparing more pairs of arguments could take quadratic time.
            const MAX_COMPARED_PATHS: usize = 16;
            let is_unbounded = self.memory.get_object(binding.object).is_unbounded;
            let pointer = self.memory.pointers.get(binding.argument).filter(|_| !is_unbounded);
            let path = pointer.map_or(Selection::WHOLE, |pointer| pointer.path);
            let paths = earlier_paths.entry((binding.call.instruction_index, binding.object)).or_default();
            let is_repeated = paths.len() > MAX_COMPARED_PATHS
                || paths.iter().any(|earlier| self.selections.overlaps(*earlier, path));
            paths.push(path);
            let object = self.memory.get_object_mut(binding.object);
            object.is_flow_insensitive |=
                object.is_written && (is_repeated || is_accessed_in_callee[binding.object as usize]);
        }
        for object in &mut self.memory.objects {
            let is_exposed = self.has_indirect_calls && object.kind == ObjectKind::Global;
            object.is_flow_insensitive |= object.is_aliased || is_exposed;
        }
        let to_parameters = Vec::from_iter(bindings.iter().map(|binding| (binding.object, binding.parameter)));
        self.propagate_flag(&to_parameters, |object| &mut object.is_flow_insensitive);
    }

    /// Sets a flag on every object that `edges` lead to from one that has it.
    fn propagate_flag(&mut self, edges: &[(ObjectIndex, ObjectIndex)], get_flag: fn(&mut Object) -> &mut bool) {
        let groups = group_by_key(edges, |(source, _)| *source);
        let mut pending = Vec::from_iter(groups.iter().map(|(source, _)| *source));
        pending.retain(|source| *get_flag(self.memory.get_object_mut(*source)));
        let mut groups = HashMap::<_, _>::from_iter(groups);
        while let Some(source) = pending.pop() {
            for (_, target) in groups.remove(&source).unwrap_or_default() {
                *get_flag(self.memory.get_object_mut(*target)) = true;
                pending.push(*target);
            }
        }
    }

    /// Passes each per-invocation global variable as an implicit argument to the functions that access it, directly
    /// or through their callees.
    pub fn connect_globals(&mut self) {
        let is_passed =
            |object: &Object| object.kind == ObjectKind::Global && object.is_written && !object.is_flow_insensitive;
        let mut budget = Budget::new(self.module.len());
        let get_object = |index: &usize| self.memory.accesses[*index].object;
        let indices =
            (0..self.memory.accesses.len()).filter(|index| is_passed(self.memory.get_object(get_object(index))));
        for (object, indices) in group_by_key(indices, get_object) {
            let accesses = indices.iter().map(|index| &self.memory.accesses[*index]);
            let accesses = Vec::from_iter(accesses.filter_map(|access| {
                Some((self.find_function(access.instruction_index)?, access.kind != AccessKind::Read))
            }));
            let users = self.find_callers(accesses.iter().map(|(function, _)| *function), &mut budget);
            let writers = self.find_callers(
                accesses.iter().filter_map(|&(function, is_write)| is_write.then_some(function)),
                &mut budget,
            );
            let Some((users, writers)) = users.zip(writers) else {
                self.memory.get_object_mut(object).is_flow_insensitive = true;
                indices.iter().for_each(|index| {
                    self.graph.add_boundary(self.memory.accesses[*index].node, Endpoint::Approximation);
                });
                continue;
            };
            let first_new_access = self.memory.accesses.len();
            let input_ports = self.pass_global(object, &users, &HashSet::from_iter(writers));
            for index in indices.into_iter().chain(first_new_access..self.memory.accesses.len()) {
                if let Some(function) = self.find_function(self.memory.accesses[index].instruction_index) {
                    self.memory.accesses[index].initial_state = input_ports[&function];
                }
            }
        }
    }

    /// Returns `functions` and their direct and indirect callers, or `None` if that exceeds `budget`.
    fn find_callers(&self, functions: impl Iterator<Item = usize>, budget: &mut Budget) -> Option<Vec<usize>> {
        /// Passing a variable through a call adds about this many nodes and edges.
        const STEPS_PER_CALL: usize = 8;
        let mut seen = HashSet::new();
        let (mut callers, mut next_index) = (Vec::from_iter(functions.filter(|function| seen.insert(*function))), 0);
        while let Some(&function) = callers.get(next_index) {
            let calls = &self.functions[function].incoming_calls;
            budget.consume(STEPS_PER_CALL * calls.len())?;
            callers.extend(calls.iter().map(|call| self.calls[*call].caller).filter(|caller| seen.insert(*caller)));
            next_index += 1;
        }
        Some(callers)
    }

    /// Returns the input port of `object` for each of `users`.
    fn pass_global(&mut self, object: ObjectIndex, users: &[usize], writers: &HashSet<usize>) -> HashMap<usize, Node> {
        let &Object { node: variable, value_type: pointee_type, .. } = self.memory.get_object(object);
        let pointer = Pointer { object, path: Selection::WHOLE, pointee_type, is_exact: true, is_struct_member: false };
        let mut input_ports = HashMap::new();
        for &function in users {
            let (input_port, calls) = (self.graph.add_node(), self.functions[function].incoming_calls.clone());
            input_ports.insert(function, input_port);
            if self.functions[function].is_external {
                self.graph.add_edge(variable, input_port, Transfer::Call(EXTERNAL_CALL));
            }
            let output_port = (writers.contains(&function) && !calls.is_empty()).then(|| self.graph.add_node());
            self.functions[function].memory_ports.extend(output_port.map(|port| (object, input_port, port)));
            for call in calls {
                let instruction_index = self.calls[call].instruction_index;
                let input = self.add_call_input(instruction_index, input_port);
                self.add_access(instruction_index, input, pointer, AccessKind::Read);
                if let Some(port) = output_port {
                    let output = self.add_call_output(instruction_index, port);
                    self.add_access(instruction_index, output, pointer, AccessKind::Overwrite);
                }
            }
        }
        input_ports
    }
}
