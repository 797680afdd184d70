//! Formats types, constants and access chains as they would appear in shader source.
//!
//! The text is truncated at a fixed length and depth, so cyclic and exponentially large types cost no more than others.

mod formatter;
mod paths;
mod types;
mod values;

use std::borrow::Cow;

use rspirv::spirv::Op;

pub use formatter::AnnotatedText;

use super::access::MemberRef;
use super::cache::Analysis;
use crate::module::Id;
use formatter::Formatter;

impl Analysis {
    /// Returns the name that `id` has in the source, without glslang's mangling.
    pub fn get_display_name(&self, id: Id) -> Option<Cow<'_, str>> {
        let annotations = self.annotations();
        // A GLSL block with no instance name uses the name of its struct type.
        let get_block_name = || {
            annotations.get_name(
                annotations.get_debug_name(id, None).and_then(|_| self.module().get_variable_data_type(id))?,
                None,
            )
        };
        let name = annotations.get_name(id, None).or_else(get_block_name)?;
        // glslang appends a function's parameter types, as in `shade(vf3;f1;`.
        let is_mangled = |(base_name, parameter_types): &(&str, &str)| {
            self.module().get_defining_op(id) == Some(Op::Function)
                && !base_name.is_empty()
                && (parameter_types.is_empty() || parameter_types.ends_with(';'))
        };
        Some(name.split_once('(').filter(is_mangled).map(|(base_name, _)| base_name.to_string().into()).unwrap_or(name))
    }

    /// Returns the display name of `id`, or else its `%` form in the disassembly.
    pub fn format_label(&self, id: Id) -> String {
        Formatter::run(self, |formatter| formatter.write_label(id)).text
    }

    /// Formats the type `id`, such as `vec4`, `Light[8]` or `sampler2D`.
    pub fn format_type(&self, id: Id) -> String {
        Formatter::run(self, |formatter| formatter.write_type(id)).text
    }

    /// Returns the name of a struct member, or a placeholder such as `_3` if it has none.
    pub fn get_member_name(&self, (id, member_index): MemberRef) -> Cow<'_, str> {
        self.annotations().get_name(id, Some(member_index)).unwrap_or_else(|| format!("_{member_index}").into())
    }

    /// Formats the members of the struct `id`, such as `{ vec3 position; float range }`.
    pub fn format_struct_body(&self, id: Id) -> AnnotatedText {
        Formatter::run(self, |formatter| formatter.write_struct_body(id))
    }

    /// Formats a function's signature, such as `vec4 shade(vec3* normal, float* range)`.
    pub fn format_signature(&self, function_id: Id) -> AnnotatedText {
        Formatter::run(self, |formatter| formatter.write_signature(function_id))
    }

    /// Formats the constant or string `id`, such as `0.1` or `vec2(0.0, 1.0)`. A specialization constant has its
    /// default value.
    pub fn format_value(&self, id: Id) -> Option<AnnotatedText> {
        values::has_printable_value(self.module().get_definition(id)?)
            .then(|| Formatter::run(self, |formatter| formatter.write_value(id)))
    }

    /// Formats what the access chain or extraction `id` selects, such as `scene.lights[3].position`.
    pub fn format_access_path(&self, id: Id) -> Option<AnnotatedText> {
        paths::get_selecting_access(self.module().get_definition(id)?)
            .map(|_| Formatter::run(self, |formatter| formatter.write_expression(id)))
    }
}
