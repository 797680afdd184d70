//! The lazy cache of a module's reflection under one specialization.

use std::sync::{Arc, OnceLock};

use super::constants::{Constants, Specialization};
use super::layouts::Layouts;
use super::resources::{Descriptor, PushConstants, Resources};
use crate::analysis::Analysis;
use crate::module::Id;

/// A module with one set of values for its specialization constants. Each result is computed on first use.
#[derive(Debug)]
pub struct Reflection {
    analysis: Arc<Analysis>,
    /// The values that override the defaults of specialization constants.
    pub specialization: Specialization,
    constants: OnceLock<Arc<Constants>>,
    layouts: OnceLock<Layouts>,
    resources: OnceLock<Resources>,
}

impl Reflection {
    /// An empty `specialization` leaves every constant at its default.
    pub fn new(analysis: Arc<Analysis>, specialization: Specialization) -> Self {
        let (constants, layouts, resources) = Default::default();
        Self { analysis, specialization, constants, layouts, resources }
    }

    pub fn analysis(&self) -> &Analysis {
        &self.analysis
    }

    /// The values of constants after specialization.
    pub fn constants(&self) -> &Arc<Constants> {
        self.constants.get_or_init(|| Arc::new(Constants::new(&self.analysis, self.specialization.clone())))
    }

    /// The memory layouts of types.
    pub fn layouts(&self) -> &Layouts {
        self.layouts.get_or_init(|| Layouts::new(&self.analysis, self.constants()))
    }

    /// The descriptors, push constants and other global variables.
    pub fn resources(&self) -> &Resources {
        self.resources.get_or_init(|| Resources::new(&self.analysis, self.layouts()))
    }

    /// Formats a scalar constant with its specialized value, and any other constant as it is declared.
    pub fn format_constant(&self, constant_id: Id) -> Option<String> {
        self.constants().format_scalar(constant_id).or_else(|| Some(self.analysis.format_value(constant_id)?.text))
    }

    /// Reflects one push constant variable, without computing all resources.
    pub(crate) fn reflect_push_constants(&self, variable_id: Id) -> PushConstants {
        PushConstants::new(&self.analysis, self.layouts(), variable_id)
    }

    /// Reflects one descriptor variable, without computing all resources. `is_shared` is always false in the result.
    pub(crate) fn reflect_descriptor(&self, variable_id: Id, storage_class: u32, set: u32, binding: u32) -> Descriptor {
        Descriptor::new(&self.analysis, self.layouts(), variable_id, storage_class, set, binding)
    }
}
