//! Sampling, reading, writing and querying images.

use rspirv::spirv::{Dim, ImageOperands as Mask, Op};

use crate::validate::context::InstructionContext;
use crate::validate::types::{TypeConstraint, TypeInfo, TypeKind};
use crate::validate::violation::{RuleResult, or_skip, require};

/// An image type with its sampled type and dimensionality resolved.
struct Image {
    sampled_type: TypeInfo,
    dim: Dim,
    is_arrayed: bool,
    is_multisampled: bool,
    /// 1 with a sampler, 2 without, and 0 if that is not known until run time.
    sampled: u32,
}

impl Image {
    fn from_type(context: InstructionContext, image: TypeInfo) -> RuleResult<Self> {
        let image = context.get_image_type(image.id)?;
        Ok(Self {
            sampled_type: context.get_type(image.sampled_type())?,
            dim: or_skip(Dim::from_u32(image.dim()))?,
            is_arrayed: image.is_arrayed(),
            is_multisampled: image.is_multisampled(),
            sampled: image.sampled(),
        })
    }

    /// The number of coordinates within one array layer.
    fn dimension_count(&self) -> u32 {
        match self.dim {
            Dim::Dim1D | Dim::DimBuffer => 1,
            Dim::Dim3D | Dim::DimCube => 3,
            _ => 2,
        }
    }
}

pub fn validate_image_instruction(context: InstructionContext) -> RuleResult {
    use Op::*;
    let expect_image =
        |word_offset| self::Image::from_type(context, context.expect_type_kind(word_offset, TypeKind::Image)?);
    let expect_sampled_image = |word_offset| {
        self::Image::from_type(
            context,
            context.get_type(context.expect_type_kind(word_offset, TypeKind::SampledImage)?.inner_id)?,
        )
    };
    match context.op() {
        SampledImage => {
            let image = context.get_type(context.expect_type_kind(1, TypeKind::SampledImage)?.inner_id)?;
            let actual = context.expect_type_kind(3, TypeKind::Image)?;
            // The two image types may differ in their depth and access qualifier.
            let get_properties = |type_id| {
                let image = context.get_image_type(type_id).ok()?;
                Some((
                    image.sampled_type(),
                    image.dim(),
                    image.is_arrayed(),
                    image.is_multisampled(),
                    image.sampled(),
                    image.format(),
                ))
            };
            if get_properties(actual.id) != get_properties(image.id) {
                context.expect_type_id(3, image.id, "the image type of the result")?;
            }
            context.expect_type_kind(4, TypeKind::Sampler).map(drop)
        }
        Image => context
            .expect_type_id(
                1,
                context.expect_type_kind(3, TypeKind::SampledImage)?.inner_id,
                "the image type of the operand",
            )
            .map(drop),
        ImageTexelPointer => {
            let pointee = context.get_type(context.expect_type_kind(3, TypeKind::Pointer)?.inner_id)?;
            require!(pointee.kind == TypeKind::Image, Image, 3, "{} must point to an image", context.format_operand(3));
            context
                .expect_type_kind(1, TypeKind::Pointer)
                .and(context.expect_type(4, TypeConstraint::INT_OR_VECTOR))
                .and(context.expect_type(5, TypeConstraint::INT))
                .map(drop)
        }
        ImageQuerySize | ImageQuerySizeLod => {
            let image = expect_image(3)?;
            context.expect_type(
                1,
                TypeConstraint::INT_OR_VECTOR.with_count(
                    image.dimension_count() - u32::from(image.dim == Dim::DimCube) + u32::from(image.is_arrayed),
                ),
            )?;
            (4..context.word_count())
                .try_for_each(|word_offset| context.expect_type(word_offset, TypeConstraint::INT).map(drop))
        }
        ImageQueryLevels | ImageQuerySamples | ImageQueryFormat | ImageQueryOrder => {
            expect_image(3).and_then(|_| context.expect_type(1, TypeConstraint::INT)).map(drop)
        }
        ImageQueryLod => context.expect_type(1, TypeConstraint::FLOAT_OR_VECTOR.with_count(2)).and_then(|_| {
            validate_coordinate(
                context,
                4,
                TypeConstraint::NUMBER_OR_VECTOR,
                expect_sampled_image(3)?.dimension_count(),
            )
        }),
        ImageSparseTexelsResident => context
            .expect_type(1, TypeConstraint::BOOL)
            .and_then(|_| context.expect_type(3, TypeConstraint::INT))
            .map(drop),
        ImageWrite => {
            let image = expect_image(1)?;
            validate_texel_access(context, &image, 1)?;
            validate_texel(context, &image, 3, context.expect_type(3, TypeConstraint::NUMBER_OR_VECTOR)?)
                .and_then(|()| validate_image_operands(context, &image, 4))
        }
        ImageFetch | ImageSparseFetch | ImageRead | ImageSparseRead => {
            let image = expect_image(3)?;
            let is_fetch = matches!(context.op(), ImageFetch | ImageSparseFetch);
            validate_result(
                context,
                &image,
                TypeConstraint::NUMBER_OR_VECTOR.with_count(if is_fetch { 4 } else { 0 }),
            )?;
            validate_texel_access(context, &image, 3).and_then(|()| validate_image_operands(context, &image, 5))
        }
        _ => validate_sampling(context, &expect_sampled_image(3)?),
    }
}

fn validate_sampling(context: InstructionContext, image: &Image) -> RuleResult {
    let [has_depth_reference, is_projected, is_gather] =
        ["Dref", "Proj", "Gather"].map(|infix| context.opcode_name().contains(infix));
    require!(!image.is_multisampled, Image, 3, "a multisampled image cannot be sampled");
    validate_result(
        context,
        image,
        TypeConstraint::NUMBER_OR_VECTOR.with_count(if has_depth_reference && !is_gather { 1 } else { 4 }),
    )?;
    let coordinates = if context.has_capability("Kernel") {
        TypeConstraint::NUMBER_OR_VECTOR
    } else {
        TypeConstraint::FLOAT_OR_VECTOR
    };
    validate_coordinate(
        context,
        4,
        coordinates,
        image.dimension_count() + u32::from(image.is_arrayed) + u32::from(is_projected),
    )?;
    if has_depth_reference || is_gather {
        context.expect_type(
            5,
            if has_depth_reference { TypeConstraint::FLOAT } else { TypeConstraint::INT }.with_width(32),
        )?;
    }
    validate_image_operands(context, image, 5 + usize::from(has_depth_reference || is_gather))
}

fn validate_texel_access(context: InstructionContext, image: &Image, word_offset: usize) -> RuleResult {
    let is_fetch = context.opcode_name().ends_with("Fetch");
    require!(
        image.sampled != if is_fetch { 2 } else { 1 },
        Image,
        word_offset,
        "{} requires {}",
        context.opcode_name(),
        if is_fetch { "an image that can be sampled" } else { "a storage image" }
    );
    validate_coordinate(
        context,
        word_offset + 1,
        TypeConstraint::INT_OR_VECTOR,
        image.dimension_count() + u32::from(image.is_arrayed && image.dim != Dim::DimCube),
    )
}

fn validate_result(context: InstructionContext, image: &Image, expected: TypeConstraint) -> RuleResult {
    if context.opcode_name().contains("Sparse") {
        context.expect_type_kind(1, TypeKind::Struct).map(drop)
    } else {
        validate_texel(context, image, 1, context.expect_type(1, expected)?)
    }
}

fn validate_texel(context: InstructionContext, image: &Image, word_offset: usize, texel: TypeInfo) -> RuleResult {
    if image.sampled_type.kind != TypeKind::Scalar || texel.component_id() == image.sampled_type.id {
        return Ok(());
    }
    context.fail_type(
        word_offset,
        texel,
        &format!("components of type {}, the image's sampled type", context.format_type(image.sampled_type.id)),
    )
}

fn validate_coordinate(
    context: InstructionContext,
    word_offset: usize,
    expected: TypeConstraint,
    min_component_count: u32,
) -> RuleResult {
    let actual = context.expect_type(word_offset, expected)?;
    if actual.count >= min_component_count {
        Ok(())
    } else {
        context.fail_type(word_offset, actual, &format!("at least {min_component_count} components for this image"))
    }
}

fn validate_image_operands(context: InstructionContext, image: &Image, mask_word_offset: usize) -> RuleResult {
    let mask = Mask::from_bits_truncate(context.get_word(mask_word_offset).unwrap_or(0));
    let (is_explicit, is_gather, error_word_offset) = (
        context.opcode_name().ends_with("ExplicitLod"),
        context.opcode_name().ends_with("Gather"),
        mask_word_offset.min(context.word_count() - 1),
    );
    require!(
        !is_explicit || mask.contains(Mask::LOD) != mask.contains(Mask::GRAD),
        ImageOperands,
        error_word_offset,
        "an explicit level of detail requires either Lod or Grad"
    );
    require!(
        !context.opcode_name().ends_with("ImplicitLod") || !mask.intersects(Mask::LOD | Mask::GRAD),
        ImageOperands,
        error_word_offset,
        "an implicit level of detail cannot have Lod or Grad"
    );
    require!(
        image.is_multisampled || !mask.contains(Mask::SAMPLE),
        ImageOperands,
        error_word_offset,
        "Sample requires a multisampled image"
    );
    let (gradient, offset) = (
        TypeConstraint::FLOAT_OR_VECTOR.with_count(image.dimension_count()),
        TypeConstraint::INT_OR_VECTOR.with_count(image.dimension_count()),
    );
    let level = if is_explicit || is_gather { TypeConstraint::FLOAT } else { TypeConstraint::INT };
    let parameters = [
        (Mask::BIAS, TypeConstraint::FLOAT),
        (Mask::LOD, level),
        (Mask::GRAD, gradient),
        (Mask::GRAD, gradient),
        (Mask::CONST_OFFSET, offset),
        (Mask::OFFSET, offset),
    ];
    for ((bit, expected), word_offset) in
        parameters.into_iter().filter(|(bit, _)| mask.contains(*bit)).zip(mask_word_offset + 1..)
    {
        context.expect_type(word_offset, expected)?;
        if bit == Mask::CONST_OFFSET {
            context.expect_constant(word_offset)?;
        }
    }
    Ok(())
}
