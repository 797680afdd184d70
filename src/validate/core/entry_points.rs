//! Entry points, execution modes, and instructions that only some execution models allow.

use hashbrown::{HashMap, HashSet};
use rspirv::spirv::{ExecutionMode as Mode, ExecutionModel as Model, Op};

use super::interface;
use crate::grammar::FIRST_EXTENSION_VALUE;
use crate::module::{Id, Instruction, get_string_bytes};
use crate::validate::Rule;
use crate::validate::context::{InstructionContext, run_rule};
use crate::validate::types::TypeKind;
use crate::validate::validator::Validator;
use crate::validate::violation::{RuleResult, Violation, ViolationDetails, fail_rule, or_skip, require};

const TESSELLATION_MODELS: &[Model] = &[Model::TessellationControl, Model::TessellationEvaluation];
const COMPUTE_MODELS: &[Model] =
    &[Model::GLCompute, Model::Kernel, Model::TaskNV, Model::MeshNV, Model::TaskEXT, Model::MeshEXT];
const DERIVATIVE_MODELS: &[Model] =
    &[Model::Fragment, Model::GLCompute, Model::TaskNV, Model::MeshNV, Model::TaskEXT, Model::MeshEXT];

/// An entry point of the execution model must have exactly one of the modes in each group.
const REQUIRED_MODES: &[(Model, &[Mode])] = &[
    (Model::Fragment, &[Mode::OriginUpperLeft, Mode::OriginLowerLeft]),
    (
        Model::Geometry,
        &[
            Mode::InputPoints,
            Mode::InputLines,
            Mode::InputLinesAdjacency,
            Mode::Triangles,
            Mode::InputTrianglesAdjacency,
        ],
    ),
    (Model::Geometry, &[Mode::OutputPoints, Mode::OutputLineStrip, Mode::OutputTriangleStrip]),
    (Model::MeshEXT, &[Mode::OutputPoints, Mode::OutputLinesEXT, Mode::OutputTrianglesEXT]),
    (Model::MeshEXT, &[Mode::OutputPrimitivesEXT]),
    (Model::MeshEXT, &[Mode::OutputVertices]),
];

fn get_models_for_mode(mode: Mode) -> Option<&'static [Model]> {
    use Mode::*;
    Some(match mode {
        PixelCenterInteger
        | OriginUpperLeft
        | OriginLowerLeft
        | EarlyFragmentTests
        | DepthReplacing
        | DepthGreater
        | DepthLess
        | DepthUnchanged
        | PostDepthCoverage
        | StencilRefReplacingEXT => &[Model::Fragment],
        Invocations
        | InputPoints
        | InputLines
        | InputLinesAdjacency
        | InputTrianglesAdjacency
        | OutputLineStrip
        | OutputTriangleStrip => &[Model::Geometry],
        SpacingEqual
        | SpacingFractionalEven
        | SpacingFractionalOdd
        | VertexOrderCw
        | VertexOrderCcw
        | PointMode
        | Quads
        | Isolines => TESSELLATION_MODELS,
        LocalSize | LocalSizeId => COMPUTE_MODELS,
        LocalSizeHint | LocalSizeHintId | VecTypeHint | ContractionOff => &[Model::Kernel],
        _ => return None,
    })
}

fn get_models_for_instruction(instruction: Instruction) -> Option<&'static [Model]> {
    use Op::*;
    Some(match instruction.op() {
        Kill | TerminateInvocation | DemoteToHelperInvocation | IsHelperInvocationEXT => &[Model::Fragment],
        EmitVertex | EndPrimitive | EmitStreamVertex | EndStreamPrimitive => &[Model::Geometry],
        TraceRayKHR => &[Model::RayGenerationKHR, Model::ClosestHitKHR, Model::MissKHR],
        IgnoreIntersectionKHR | TerminateRayKHR => &[Model::AnyHitKHR],
        ReportIntersectionKHR => &[Model::IntersectionKHR],
        SetMeshOutputsEXT => &[Model::MeshEXT],
        EmitMeshTasksEXT => &[Model::TaskEXT],
        ImageSampleImplicitLod
        | ImageSampleDrefImplicitLod
        | ImageSampleProjImplicitLod
        | ImageSampleProjDrefImplicitLod
        | ImageQueryLod => DERIVATIVE_MODELS,
        DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine | DPdxCoarse | DPdyCoarse | FwidthCoarse => {
            DERIVATIVE_MODELS
        }
        _ => return None,
    })
}

pub fn validate_entry_points(validator: &mut Validator<'_>) {
    let (analysis, module) = (validator.analysis, validator.module);
    let entry_points = Vec::from_iter(
        analysis
            .global_instructions()
            .filter(|instruction| instruction.op() == Op::EntryPoint && instruction.words.len() > 3),
    );
    let modes = Vec::from_iter(analysis.global_instructions().filter(|instruction| {
        matches!(instruction.op(), Op::ExecutionMode | Op::ExecutionModeId) && instruction.words.len() > 2
    }));
    if entry_points.is_empty() {
        if !validator.has_undecoded_words
            && !validator.features.has_capability("Linkage")
            && !validator.features.has_capability("GraphARM")
            && !validator.features.has_capability("SpecConditionalINTEL")
        {
            validator.report_violation(
                None,
                Violation::new(
                    Rule::EntryPoint,
                    0,
                    "the module has no entry point, and does not declare Linkage".into(),
                ),
            );
        }
        return;
    }
    let mut models = HashMap::<Id, Vec<u32>>::new();
    entry_points
        .iter()
        .for_each(|entry_point| models.entry(Id(entry_point.words[2])).or_default().push(entry_point.words[1]));
    let (mut declared_modes, mut names) = (HashSet::new(), HashSet::new());
    let has_earlier_errors =
        entry_points.iter().any(|entry_point| module.get_defining_op(Id(entry_point.words[2])) != Some(Op::Function));
    for mode in modes.iter().filter(|_| !has_earlier_errors) {
        run_rule(validator, *mode, |context| validate_mode(context, &models, &mut declared_modes));
    }
    let are_modes_valid =
        !validator.has_undecoded_words && !modes.iter().any(|mode| validator.reported_indices.contains(&mode.index));
    for entry_point in &entry_points {
        run_rule(validator, *entry_point, |context| {
            require!(
                names.insert((entry_point.words[1], get_string_bytes(&entry_point.words[3..]))),
                EntryPoint,
                3,
                "there is already an entry point of this name and model"
            );
            validate_function(context)
                .and_then(|()| if are_modes_valid { validate_required_modes(context, &declared_modes) } else { Ok(()) })
        });
    }

    interface::validate_interfaces(validator, &entry_points);
    validate_execution_models(validator, &entry_points);
}

/// Reports the instructions that an entry point reaches and that its execution model does not allow.
fn validate_execution_models(validator: &mut Validator<'_>, entry_points: &[Instruction<'_>]) {
    let (analysis, module) = (validator.analysis, validator.module);
    // For each execution model and function, the first entry point of that model that reaches the function.
    let mut first_entry_points = HashMap::<(Model, Id), Id>::new();
    let mut models = Vec::new();
    for entry_point in entry_points {
        let Some(model) = Model::from_u32(entry_point.words[1]) else { continue };
        if !models.contains(&model) {
            models.push(model);
        }
        let mut worklist = vec![Id(entry_point.words[2])];
        while let Some(function) = worklist.pop() {
            if first_entry_points.try_insert((model, function), Id(entry_point.words[2])).is_ok() {
                worklist.extend(analysis.call_graph().get_callees(function));
            }
        }
    }
    for (function, section) in analysis.functions() {
        let instructions = module.iter_range(section.range.clone());
        for (instruction, allowed) in
            instructions.filter_map(|instruction| Some((instruction, get_models_for_instruction(instruction)?)))
        {
            let mut forbidden_models = models.iter().filter(|model| !allowed.contains(model));
            let violation =
                forbidden_models.find_map(|model| Some((model, *first_entry_points.get(&(*model, function))?)));
            let Some((model, entry_point)) = violation else { continue };
            run_rule(validator, instruction, |context| {
                let (name, allowed) = (context.opcode_name(), format_alternatives(allowed));
                let message = format_args!(
                    "{name} is valid only for {allowed}, but the {model:?} entry point %{entry_point} reaches it"
                );
                fail_rule(Rule::ExecutionModel, 0, message).with_root_cause(entry_point)
            });
        }
    }
}

fn format_alternatives(items: &[impl std::fmt::Debug]) -> String {
    Vec::from_iter(items.iter().map(|item| format!("{item:?}"))).join(" or ")
}

fn validate_function(context: InstructionContext) -> RuleResult {
    let (function, id) = (context.expect_defined_by(2, &[Op::Function], "a function")?, context.get_id(2)?);
    require!(
        context.get_type(or_skip(function.result_type())?)?.kind == TypeKind::Void,
        EntryPoint,
        2,
        "an entry point must return void"
    );
    let has_parameters = context.validator.module.iter_parameters(id).next().is_some();
    require!(
        !has_parameters || context.get_word(1)? == Model::Kernel as u32,
        EntryPoint,
        2,
        "only a kernel's entry point can have parameters"
    );
    let caller = context
        .validator
        .analysis
        .call_graph()
        .get_callers(id)
        .next()
        .filter(|_| !context.validator.is_used_by_invalid_instruction(id));
    require!(
        caller.is_none(),
        EntryPoint,
        2,
        "an entry point cannot be called, but %{} calls it",
        caller.unwrap_or_default()
    );
    Ok(())
}

fn validate_mode(
    context: InstructionContext,
    models: &HashMap<Id, Vec<u32>>,
    declared_modes: &mut HashSet<(Id, u32)>,
) -> RuleResult {
    let (id, number) = (context.get_id(1)?, context.get_word(2)?);
    require!(
        models.contains_key(&id) || context.has_capability("SpecConditionalINTEL"),
        ExecutionMode,
        1,
        "%{id} is not an entry point"
    );
    let (is_first, mode) = (declared_modes.insert((id, number)), or_skip(Mode::from_u32(number))?);
    // Modes from extensions are often declared once for each width or type.
    require!(is_first || number >= FIRST_EXTENSION_VALUE, ExecutionMode, 2, "%{id} already has {mode:?}");
    let allowed = or_skip(get_models_for_mode(mode))?;
    let forbidden_model = or_skip(models.get(&id))?
        .iter()
        .filter_map(|model| Model::from_u32(*model))
        .find(|model| !allowed.contains(model));
    require!(
        forbidden_model.is_none(),
        ExecutionMode,
        2,
        "{mode:?} is valid only for {}, but %{id} is {:?}",
        format_alternatives(allowed),
        or_skip(forbidden_model)?
    );
    Ok(())
}

fn validate_required_modes(context: InstructionContext, declared_modes: &HashSet<(Id, u32)>) -> RuleResult {
    let (model, id) = (context.get_word(1)?, context.get_id(2)?);
    for (model, group) in REQUIRED_MODES.iter().filter(|(required_model, _)| *required_model as u32 == model) {
        let count = group.iter().filter(|mode| declared_modes.contains(&(id, **mode as u32))).count();
        require!(
            count == 1,
            ExecutionMode,
            1,
            "a {model:?} entry point requires exactly one of the modes {}, but has {count}",
            format_alternatives(group)
        );
    }
    Ok(())
}
