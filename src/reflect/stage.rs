//! An entry point's inputs and outputs, with the location of each member of their blocks and structs.

use rspirv::spirv::{Decoration, ExecutionModel, StorageClass};
use serde::Serialize;

use super::checked_size::CheckedSize;
use super::declaration::get_owned_name;
use super::reflection::Reflection;
use crate::analysis::MemberRef;
use crate::grammar::tables;
use crate::limits;
use crate::module::{Id, decode_string};

/// An input or output variable, or a member of one. In a list, members follow their parent with `depth` plus one.
#[derive(Clone, Debug, Default, Serialize)]
pub struct StageVariable {
    /// The ID of the variable.
    pub id: Id,
    pub member: Option<MemberRef>,
    pub depth: usize,
    /// Such as `vertex.light.color`.
    pub name: String,
    pub type_id: Id,
    #[serde(rename = "type")]
    pub type_name: String,
    /// For a member of an array of structs, the location in the first element.
    pub location: Option<CheckedSize>,
    /// The number of locations that it consumes. For an arrayed interface, the number for one vertex or primitive.
    #[serde(rename = "locations")]
    pub location_count: Option<CheckedSize>,
    pub component: Option<u32>,
    pub index: Option<u32>,
    pub built_in: Option<String>,
    pub semantic: Option<String>,
    /// Interpolation and similar decorations, including those of its parents.
    pub qualifiers: Vec<&'static str>,
    /// Whether some of its members are omitted because of a limit.
    #[serde(rename = "is_cut")]
    pub is_truncated: bool,
}

const QUALIFIERS: [Decoration; 11] = {
    use Decoration::*;
    [
        Flat,
        NoPerspective,
        Centroid,
        Sample,
        Patch,
        PerVertexKHR,
        PerPrimitiveEXT,
        PerViewNV,
        PerTaskNV,
        ExplicitInterpAMD,
        Invariant,
    ]
};

impl Reflection {
    /// Returns the variables of `interface` that have `storage_class`, sorted by location, with the built-ins last.
    pub(super) fn reflect_stage_variables(
        &self,
        model: u32,
        storage_class: StorageClass,
        interface: &[Id],
    ) -> Vec<StageVariable> {
        let module = self.analysis().module();
        let has_storage_class = |id: &&Id| {
            module.get_type_id(**id).and_then(|pointer| module.get_storage_class(pointer)) == Some(storage_class as u32)
        };
        let mut remaining_members = limits::MAX_INTERFACE_MEMBERS;
        let mut groups = Vec::from_iter(interface.iter().filter(has_storage_class).map(|&id| {
            let (data_type, mut rows) = (module.get_variable_data_type(id).unwrap_or_default(), Vec::new());
            let name = get_owned_name(self.analysis(), id, None).unwrap_or_default();
            let variable =
                self.apply_decorations(StageVariable { id, name, type_id: data_type, ..Default::default() }, id, None);
            let array =
                self.layouts().get_array(data_type).filter(|_| self.is_arrayed(model, storage_class, &variable));
            self.append_rows(
                variable,
                array.map_or(data_type, |array| array.inner_type),
                &mut rows,
                &mut remaining_members,
            );
            rows
        }));
        groups.sort_by_key(|rows| rows.iter().find_map(|row| Some((row.location?, row.component))).ok_or(()));
        groups.concat()
    }

    /// Whether the outermost array of `variable` is indexed by vertex or primitive, and therefore consumes no
    /// locations.
    fn is_arrayed(&self, model: u32, storage_class: StorageClass, variable: &StageVariable) -> bool {
        let element = self.layouts().get_element_type(variable.type_id);
        let has_decoration = |decoration| {
            let annotations = self.analysis().annotations();
            annotations.has_decoration(variable.id, None, decoration)
                || annotations.has_decoration(element, Some(0), decoration)
        };
        match (ExecutionModel::from_u32(model), storage_class) {
            (Some(ExecutionModel::TessellationControl), _) => !has_decoration(Decoration::Patch),
            (Some(ExecutionModel::TessellationEvaluation), StorageClass::Input) => !has_decoration(Decoration::Patch),
            (Some(ExecutionModel::Geometry), StorageClass::Input) => true,
            (Some(ExecutionModel::MeshEXT | ExecutionModel::MeshNV), StorageClass::Output) => true,
            (Some(ExecutionModel::Fragment), StorageClass::Input) => has_decoration(Decoration::PerVertexKHR),
            _ => false,
        }
    }

    fn apply_decorations(&self, mut row: StageVariable, id: Id, member_index: Option<u32>) -> StageVariable {
        row.type_name = self.analysis().format_type(row.type_id);
        for decoration in self.analysis().annotations().get_decorations(id, member_index) {
            let words = decoration.words();
            match (words.first().and_then(|word| Decoration::from_u32(*word)), words) {
                (Some(Decoration::Location), &[_, location]) => row.location = Some(CheckedSize::new(location)),
                (Some(Decoration::Component), &[_, component]) => row.component = Some(component),
                (Some(Decoration::Index), &[_, index]) => row.index = Some(index),
                (Some(Decoration::BuiltIn), &[_, built_in]) => {
                    row.built_in = Some(tables::BuiltIn.format_value(built_in))
                }
                (Some(Decoration::UserSemantic), [_, text @ ..]) => {
                    row.semantic = Some(decode_string(text).into());
                }
                (Some(qualifier), _) if QUALIFIERS.contains(&qualifier) => {
                    let name = tables::Decoration.find(qualifier as u32).map(|enumerant| enumerant.name);
                    row.qualifiers.extend(name.filter(|name| !row.qualifiers.contains(name)));
                }
                _ => {}
            }
        }
        row
    }

    /// Appends `row` and its members to `rows`. `per_vertex_type` is the row's type without the array of an arrayed
    /// interface.
    fn append_rows(
        &self,
        mut row: StageVariable,
        per_vertex_type: Id,
        rows: &mut Vec<StageVariable>,
        remaining_members: &mut usize,
    ) {
        row.location = row.location.filter(|_| row.built_in.is_none());
        row.location_count = row.location.map(|_| self.layouts().get_type_layout(per_vertex_type).location_count);
        let (row_index, struct_id) = (rows.len(), self.layouts().get_element_type(per_vertex_type));
        rows.push(row.clone());
        let mut next_location = row.location;
        for (member_index, &type_id) in (0..).zip(self.analysis().module().get_member_types(struct_id)) {
            if *remaining_members == 0 || row.depth == limits::MAX_INTERFACE_MEMBER_DEPTH {
                rows[row_index].is_truncated = true;
                break;
            }
            *remaining_members -= 1;
            let member_name = self.analysis().get_member_name((struct_id, member_index));
            let member_row = StageVariable {
                id: row.id,
                member: Some((struct_id, member_index)),
                depth: row.depth + 1,
                name: if row.name.is_empty() { member_name.into() } else { format!("{}.{member_name}", row.name) },
                type_id,
                location: next_location,
                qualifiers: row.qualifiers.clone(),
                ..Default::default()
            };
            let member_row_index = rows.len();
            self.append_rows(
                self.apply_decorations(member_row, struct_id, Some(member_index)),
                type_id,
                rows,
                remaining_members,
            );
            next_location = rows[member_row_index]
                .location
                .zip(rows[member_row_index].location_count)
                .map(|(first, count)| first + count)
                .or(next_location);
        }
    }
}
