//! The state that the scan and the propagation share.

use rspirv::spirv::{AccessQualifier, Decoration, FunctionParameterAttribute, StorageClass};

use super::flows::{AccessMask, Transfer};
use super::globals::GlobalUsage;
use crate::analysis::annotations::Annotations;
use crate::analysis::types::Type;
use crate::module::{Id, IdMap, Module};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum IdKind {
    #[default]
    Other,
    /// A type whose values can refer to a global variable or a kernel argument.
    AliasType,
    /// A value of such a type: a pointer, a handle, or a composite that contains one.
    Alias,
    /// A global variable, or a constant that is derived from the address of one.
    Global,
    Function,
}

/// The ID of a function, and an ID that it uses.
pub type UseSite = (Id, Id);

pub struct Scanner<'a> {
    pub module: &'a Module,
    pub annotations: Annotations<'a>,
    pub has_kernel: bool,
    pub kinds: IdMap<IdKind>,
    /// The base of each access chain, which replaces the chain in every recorded access. Null for any other ID.
    pub roots: IdMap<Id>,
    /// The function that is being scanned.
    pub function_id: Id,
    /// Accesses through the ID imply accesses at the use site, mapped by the transfer.
    pub edges: Vec<(Id, (UseSite, Transfer))>,
    /// The accesses that are not yet propagated.
    pub accesses: Vec<(UseSite, AccessMask)>,
    /// Pairs of caller and callee.
    pub calls: Vec<(Id, Id)>,
    pub usage: GlobalUsage,
}

impl<'a> Scanner<'a> {
    pub fn new(module: &'a Module, annotations: Annotations<'a>) -> Self {
        Self {
            module,
            annotations,
            has_kernel: false,
            kinds: IdMap::new(module),
            roots: IdMap::new(module),
            function_id: Id::NULL,
            edges: Vec::new(),
            accesses: Vec::new(),
            calls: Vec::new(),
            usage: GlobalUsage::new(module),
        }
    }

    pub fn is_alias(&self, id: Id) -> bool {
        matches!(self.kinds.get(id), IdKind::Alias | IdKind::Global)
    }

    pub fn is_alias_type(&self, id: Id) -> bool {
        self.kinds.get(id) == IdKind::AliasType
    }

    pub fn get_root(&self, id: Id) -> Id {
        Some(self.roots.get(id)).filter(|root| *root != Id::NULL).unwrap_or(id)
    }

    pub fn has_attribute(&self, parameter: Id, attribute: FunctionParameterAttribute) -> bool {
        let expected = [Decoration::FuncParamAttr as u32, attribute as u32];
        self.has_kernel
            && self.annotations.get_decorations(parameter, None).any(|decoration| decoration.words() == expected)
    }

    /// Removes from an inferred `mask` a write that the declaration of `id` rules out.
    pub fn restrict_access(&self, id: Id, mask: AccessMask) -> AccessMask {
        if mask.to_flags().writes && self.is_read_only(id) { mask.remove(AccessMask::WRITE) } else { mask }
    }

    fn is_read_only(&self, id: Id) -> bool {
        let mut type_id = self.module.get_type_id(id).unwrap_or_default();
        match self.module.get_storage_class(type_id).and_then(StorageClass::from_u32) {
            Some(StorageClass::Input | StorageClass::PushConstant) => return true,
            Some(StorageClass::UniformConstant) if self.has_kernel => return true,
            Some(StorageClass::UniformConstant) => {
                type_id = self.module.get_pointee_type(type_id).unwrap_or_default();
                type_id = self.module.get_array_element_type(type_id).unwrap_or(type_id);
            }
            _ => {}
        }
        match Type::from_id(self.module, type_id) {
            Some(Type::Sampler | Type::SampledImage { .. } | Type::AccelerationStructure) => true,
            Some(Type::Image(image)) => {
                image.sampled() == 1 || image.access_qualifier() == Some(AccessQualifier::ReadOnly as u32)
            }
            _ => self.has_attribute(id, FunctionParameterAttribute::NoWrite),
        }
    }
}
