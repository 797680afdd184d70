//! Assigns identifiers, so that no two IDs that are visible in one function have the same one.

use hashbrown::HashSet;
use rspirv::spirv::{Op, StorageClass};

use super::operators;
use super::side_tables::{Flag, SideTables};
use crate::analysis::{Analysis, MemberRef};
use crate::grammar::{Class, tables};
use crate::module::Id;

const KEYWORDS: &str = "break case const continue default discard else false goto if inf NaN null reinterpret return \
    struct switch true undef unreachable while";

/// Replaces the characters of `name` that would make it read as an expression, as in DXC's `in.var.COLOR`.
fn sanitize_identifier(name: &str) -> String {
    let prefix = name.starts_with(|first: char| first.is_ascii_digit()).then_some('_');
    prefix
        .into_iter()
        .chain(name.chars().map(|character| if character.is_alphanumeric() { character } else { '_' }))
        .collect()
}

/// The sanitized debug name of `id`, or `None` if it has none.
pub fn get_debug_identifier(analysis: &Analysis, id: Id) -> Option<String> {
    analysis.get_display_name(id).filter(|name| !name.is_empty()).map(|name| sanitize_identifier(&name))
}

/// The prefix before the number of an unnamed `id`, which keeps a stripped module readable.
pub fn get_default_prefix(analysis: &Analysis, id: Id) -> &'static str {
    use StorageClass::*;
    let Some(definition) = analysis.module().get_definition(id) else { return "" };
    match (definition.op(), definition.words.get(3).and_then(|class| StorageClass::from_u32(*class))) {
        (Op::Label, _) => "block",
        (Op::TypeStruct, _) => "Struct",
        (Op::Function, _) => "function",
        (Op::FunctionParameter, _) => "param",
        (Op::Variable, Some(Input)) => "in",
        (Op::Variable, Some(Output)) => "out",
        (Op::Variable, Some(Uniform | UniformConstant)) => "uniform",
        (Op::Variable, Some(StorageBuffer)) => "buffer",
        (Op::Variable, Some(PushConstant)) => "push",
        (Op::Variable, Some(Workgroup)) => "shared",
        (Op::Variable, _) => "var",
        _ => "",
    }
}

/// Keywords take precedence, then globals, then the members of anonymous blocks, then locals.
pub fn assign_identifiers(analysis: &Analysis, tables: &mut SideTables) {
    let module = analysis.module();
    let (mut globals, mut blocks, mut locals) = (Vec::new(), Vec::new(), Vec::new());
    for id in analysis.annotations().target_ids() {
        let Some(definition) = module.get_definition(id) else { continue };
        let has_empty_name = || analysis.annotations().get_debug_name(id, None).is_some_and(|name| name.is_empty());
        match analysis.logical_layout().get_section(definition.index).function_id() {
            _ if definition.class() == Class::Type && definition.op() != Op::TypeStruct => {}
            Some(function) if function != id => locals.push((function, id)),
            _ if let Some(block) = module.get_variable_data_type(id)
                && has_empty_name() =>
            {
                blocks.push((id, block))
            }
            _ => globals.push((definition.op(), id)),
        }
    }

    // Variables are never called, so one may share its name with a struct or a built-in function.
    let mut callable_names = collect_built_in_names(analysis);
    let enumerants = [&tables::Scope, &tables::MemorySemantics].into_iter().flat_map(|kind| kind.enumerants);
    let reserved_names = KEYWORDS.split(' ').chain(enumerants.map(|enumerant| enumerant.name));
    let mut global_names = HashSet::<String>::from_iter(reserved_names.map(String::from));
    for (op, id) in globals {
        claim_name(analysis, tables, id, |name| match op {
            Op::TypeStruct => callable_names.insert(name),
            Op::Function => callable_names.insert(name.clone()) && global_names.insert(name),
            _ => global_names.insert(name),
        });
        rename_members(analysis, tables, id);
    }
    for (id, block) in blocks {
        let has_unique_members = (0..module.get_member_types(block).len() as u32).all(|member| {
            let name = get_member_name(analysis, tables, (block, member));
            !collides_with_numbered_name(analysis, block, &name) && global_names.insert(name)
        });
        if has_unique_members {
            tables.set_id_flag(module, id, Flag::AnonymousBlock);
        }
        claim_name(analysis, tables, id, |name| global_names.insert(name));
    }
    let mut local_names = HashSet::with_capacity(locals.len());
    for (function, id) in locals {
        claim_name(analysis, tables, id, |name| !global_names.contains(&name) && local_names.insert((function, name)));
    }
}

/// `insert` adds a name to the scope of `id`, and returns whether it was unused.
fn claim_name(analysis: &Analysis, tables: &mut SideTables, id: Id, insert: impl FnOnce(String) -> bool) {
    if get_debug_identifier(analysis, id)
        .is_some_and(|name| collides_with_numbered_name(analysis, id, &name) || !insert(name))
    {
        tables.set_id_flag(analysis.module(), id, Flag::Renamed);
    }
}

/// Appends the member's index to a name that an earlier member has.
fn rename_members(analysis: &Analysis, tables: &mut SideTables, struct_id: Id) {
    let mut member_names = HashSet::new();
    for member in 0..analysis.module().get_member_types(struct_id).len() as u32 {
        let mut name = get_member_name(analysis, tables, (struct_id, member));
        while let Some(duplicate) = member_names.replace(name) {
            name = format!("{duplicate}_{member}");
            tables.renamed_members.insert((struct_id, member), name.clone());
        }
    }
}

pub fn get_member_name(analysis: &Analysis, tables: &SideTables, member: MemberRef) -> String {
    tables
        .renamed_members
        .get(&member)
        .cloned()
        .unwrap_or_else(|| sanitize_identifier(&analysis.get_member_name(member)))
}

/// The names that can precede an argument list and belong to no function or struct of the module.
fn collect_built_in_names(analysis: &Analysis) -> HashSet<String> {
    let mut names = HashSet::from_iter(KEYWORDS.split(' ').chain(["with", "equal", "notEqual"]).map(String::from));
    let operations =
        tables::CORE.iter().filter(|opcode| matches!(opcode.class, Class::Memory | Class::ControlFlow | Class::Other));
    names.extend(
        operations
            .flat_map(|opcode| [opcode.unprefixed_name(), operators::get_function_name(opcode)])
            .map(String::from),
    );
    let mut imported_sets = HashSet::new();
    for instruction in analysis.global_instructions() {
        let Some(id) = instruction.result_id() else { continue };
        match instruction.op() {
            Op::TypeStruct | Op::TypePointer | Op::TypeArray | Op::TypeRuntimeArray | Op::TypeFunction => {}
            Op::ExtInstImport
                if let Some(set) = analysis.module().get_imported_set(id)
                    && imported_sets.insert(set.name) =>
            {
                names.extend(set.opcodes.iter().map(|opcode| operators::get_extended_name(set, opcode)));
            }
            _ => names.extend((instruction.class() == Class::Type).then(|| analysis.format_type(id))),
        }
    }
    names
}

/// Whether `name`, such as `_12` or `x_12`, is the numbered identifier of an ID other than `id`.
fn collides_with_numbered_name(analysis: &Analysis, id: Id, name: &str) -> bool {
    name.rsplit_once('_').and_then(|(_, suffix)| suffix.parse().ok().map(Id)).is_some_and(|other_id| {
        other_id != id
            && analysis.module().is_defined(other_id)
            && name.strip_suffix(&format!("_{other_id}"))
                == Some(
                    &get_debug_identifier(analysis, other_id)
                        .unwrap_or_else(|| get_default_prefix(analysis, other_id).into()),
                )
    })
}
