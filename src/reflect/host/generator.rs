//! Maps struct members to host fields.

use std::sync::Arc;

use hashbrown::HashMap;

use super::names::{NameScope, sanitize_comment};
use super::syntax::{Element, Field, HostLanguage, Struct};
use crate::limits;
use crate::module::Id;
use crate::number::{FloatFormat, NumberKind};
use crate::reflect::checked_size::CheckedSize;
use crate::reflect::declaration::get_owned_name;
use crate::reflect::layout::{MemberLayout, StructLayout};
use crate::reflect::reflection::Reflection;

/// The constraint that the uses of a struct put on its size.
#[derive(Clone, Copy)]
struct SizeConstraint {
    max_size: u64,
    /// Whether the struct is an array element, and is therefore padded to `max_size`.
    is_array_element: bool,
}

/// A host struct that has already been written.
struct DeclaredStruct {
    name: Arc<str>,
    size: u64,
    alignment: u64,
}

struct HostStructGenerator<'a> {
    reflection: &'a Reflection,
    type_names: NameScope,
    declared: HashMap<Id, DeclaredStruct>,
}

impl Reflection {
    /// Returns source code that declares the structs `root_ids`, after the structs nested in them. A struct whose size
    /// is unknown or too large is omitted.
    pub fn generate_host_structs(&self, root_ids: &[Id], language: HostLanguage) -> String {
        let mut generator =
            HostStructGenerator { reflection: self, type_names: NameScope::default(), declared: HashMap::new() };
        let mut text = language.prelude().to_string();
        for (layout, constraint) in generator.collect_structs(root_ids) {
            language.write(&generator.declare_struct(&layout, constraint), &mut text);
        }
        text.trim_start().into()
    }
}

/// Returns each member with the number of bytes from its offset to that of the next member, or to `max_size`.
fn get_available_sizes(layout: &StructLayout, max_size: u64) -> impl Iterator<Item = (&MemberLayout, u64)> {
    let get_offset = |member: &MemberLayout| member.offset.get().unwrap_or(0);
    layout.members.iter().enumerate().map(move |(member_rank, member)| {
        let later_members = &layout.members[member_rank + 1..];
        let next = later_members.get(
            later_members
                .partition_point(|next| next.offset < member.offset + member.type_layout.extent.max(CheckedSize::ONE)),
        );
        (member, next.map_or(max_size, get_offset).saturating_sub(get_offset(member)))
    })
}

impl HostStructGenerator<'_> {
    /// Returns the structs in declaration order. A parent is declared after its nested structs, so a backward pass sees
    /// every use of a struct before the struct itself.
    fn collect_structs(&self, root_ids: &[Id]) -> Vec<(Arc<StructLayout>, SizeConstraint)> {
        let (module, layouts) = (self.reflection.analysis().module(), self.reflection.layouts());
        let get_sort_key = |id| (module.get_definition(id).map(|definition| definition.index), id);
        let unconstrained = SizeConstraint { max_size: u64::MAX, is_array_element: false };
        let mut pending =
            std::collections::BTreeMap::from_iter(root_ids.iter().map(|id| (get_sort_key(*id), unconstrained)));
        let mut structs = Vec::new();
        while let Some(((_, id), constraint)) = pending.pop_last() {
            let Some(layout) = layouts.get_struct(id).filter(|layout| layout.type_layout.size.get().is_some()) else {
                continue;
            };
            for (member, available_size) in get_available_sizes(layout, constraint.max_size) {
                if let Some(nested) = layouts.get_nested_struct(id, member) {
                    let stride = member.array.and_then(|array| array.element_stride.get());
                    let merged = pending.entry(get_sort_key(nested.id)).or_insert(unconstrained);
                    *merged = SizeConstraint {
                        max_size: merged.max_size.min(stride.unwrap_or(available_size)),
                        is_array_element: merged.is_array_element || stride.is_some(),
                    };
                }
            }
            structs.push((layout.clone(), constraint));
        }
        structs.reverse();
        structs
    }

    fn declare_struct(&mut self, layout: &StructLayout, constraint: SizeConstraint) -> Struct {
        let analysis = self.reflection.analysis();
        let (mut fields, mut notes, mut names) = (Vec::new(), Vec::new(), NameScope::default());
        let (mut end, mut is_runtime_sized) = (0, false);
        for (member, available_size) in get_available_sizes(layout, constraint.max_size) {
            let name = names.assign_name(&analysis.get_member_name((layout.id, member.index)));
            let offset = member.offset.get().unwrap_or(0);
            let mut field = self.create_field(member, name, offset, available_size);
            if offset < end || is_runtime_sized || field.size() == 0 && !field.is_runtime_sized() {
                notes.push(format!(
                    "{} at offset {offset} is omitted: it overlaps another member or has size 0.",
                    field.name
                ));
                continue;
            }
            fields
                .extend((offset > end).then(|| Field::padding(names.assign_name(&format!("_pad{end}")), end, offset)));
            (end, is_runtime_sized) = (offset + field.size(), field.is_runtime_sized());
            field.comment = sanitize_comment(&field.comment);
            fields.push(field);
        }
        let natural_alignment = fields.iter().map(|field| field.element.alignment()).max().unwrap_or(1);
        let size = match () {
            () if is_runtime_sized => end,
            () if constraint.is_array_element => constraint.max_size.max(end),
            () => end.next_multiple_of(natural_alignment).min(constraint.max_size).max(end),
        };
        fields.extend((size > end).then(|| Field::padding(names.assign_name(&format!("_pad{end}")), end, size)));
        let is_packed =
            size % natural_alignment != 0 || fields.iter().any(|field| field.offset % field.element.alignment() != 0);
        let requested_name =
            get_owned_name(analysis, layout.id, None).unwrap_or_else(|| format!("Struct{}", layout.id));
        let name: Arc<str> = self.type_names.assign_name(&requested_name).into();
        self.declared.insert(
            layout.id,
            DeclaredStruct { name: name.clone(), size, alignment: if is_packed { 1 } else { natural_alignment } },
        );
        Struct { name, size, is_packed, fields, notes }
    }

    /// The field is a byte array if no host array type has the member's strides and fits in `available_size`.
    fn create_field(&self, member: &MemberLayout, name: String, offset: u64, available_size: u64) -> Field {
        let mut comment = self.reflection.analysis().format_type(member.type_id);
        if let Some(matrix) = member.matrix {
            comment += if matrix.is_row_major { ", row-major" } else { ", column-major" };
        }
        if let Some(stride) =
            member.array.map(|array| array.element_stride).filter(|stride| *stride != member.element_layout.size)
        {
            comment += &format!(", stride {stride}");
        }
        let bytes =
            if member.runtime_stride().is_some() { None } else { Some(member.type_layout.extent.get().unwrap_or(0)) };
        let byte_field =
            Field { name, offset, element: Element::BYTE, lengths: vec![bytes], comment, is_padding: false };
        let typed_field =
            self.get_field_type(member).map(|(element, lengths)| Field { element, lengths, ..byte_field.clone() });
        typed_field.filter(|field| field.size() <= available_size).unwrap_or(byte_field)
    }

    /// Returns the element type and the array lengths, outermost first. Stride padding extends the innermost array of
    /// scalars.
    fn get_field_type(&self, member: &MemberLayout) -> Option<(Element, Vec<Option<u64>>)> {
        let layouts = self.reflection.layouts();
        let arrays = std::iter::successors(member.array, |array| {
            layouts.get_array(array.inner_type).filter(|_| array.inner_type != array.element_type)
        });
        let mut dimensions = Vec::from_iter(
            arrays.take(limits::MAX_HOST_ARRAY_DIMENSIONS + 1).map(|array| (array.length, array.stride)),
        );
        dimensions.extend(member.matrix.map(|matrix| (Some(CheckedSize::new(matrix.vector_count)), matrix.stride)));
        let vector = layouts.get_columns(member.element_type()).map_or(member.element_type(), |(column, _)| column);
        let element = self.get_element(layouts.get_components(vector).0)?;
        let element_size = member.matrix.map_or(member.element_layout.size, |matrix| matrix.vector_size).get()?;
        let mut size = dimensions.last().map_or(Some(element_size), |(_, stride)| stride.get())?;
        let mut lengths = Vec::new();
        match element {
            Element::Struct { size: struct_size, .. } if dimensions.is_empty() => size = struct_size,
            Element::Struct { size: struct_size, .. } if struct_size != size => return None,
            Element::Scalar { size: scalar_size, .. } if size < element_size || size % scalar_size != 0 => return None,
            Element::Scalar { size: scalar_size, .. } if size > scalar_size => lengths.push(Some(size / scalar_size)),
            _ => {}
        }
        for (dimension_index, (length, stride)) in dimensions.iter().enumerate().rev() {
            let count = length.map(|length| length.get().unwrap_or(0));
            if stride.get() != Some(size) || size == 0 || count == Some(0) || count.is_none() && dimension_index > 0 {
                return None;
            }
            lengths.push(count);
            size = size.checked_mul(count.unwrap_or(0))?;
        }
        lengths.reverse();
        (dimensions.len() <= limits::MAX_HOST_ARRAY_DIMENSIONS).then_some((element, lengths))
    }

    fn get_element(&self, id: Id) -> Option<Element> {
        if let Some(DeclaredStruct { name, size, alignment }) = self.declared.get(&id) {
            return Some(Element::Struct { name: name.clone(), size: *size, alignment: *alignment });
        }
        let kind = match self.reflection.analysis().module().get_number_type(id).and_then(|number| number.kind) {
            Some(NumberKind::Signed) => 'i',
            Some(NumberKind::Float(FloatFormat::SINGLE | FloatFormat::DOUBLE)) => 'f',
            _ => 'u',
        };
        Some(Element::Scalar {
            kind,
            size: self.reflection.layouts().get_scalar_size(id).filter(|size| *size <= 8)?.into(),
        })
    }
}
