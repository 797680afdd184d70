use serde_json::{Value, json};

use crate::cli::run_cli;
use crate::support::*;

fn create_report(text: &str) -> Value {
    serde_json::to_value(assemble_document(text).reflection().report()).unwrap()
}

fn select_keys(list: &Value, keys: &[&str]) -> Value {
    list.as_array().unwrap().iter().map(|item| keys.iter().map(|key| item[key].clone()).collect::<Value>()).collect()
}

fn declare_descriptor(name: &str, binding: u32, storage_class: &str, data_type: &str) -> String {
    format!(
        "OpName %{name} \"{name}\"; OpDecorate %{name} DescriptorSet 1; OpDecorate %{name} Binding {binding}
        %to_{name} = OpTypePointer {storage_class} %{data_type}; %{name} = OpVariable %to_{name} {storage_class};"
    )
}

#[test]
fn descriptors_have_their_vulkan_type_count_and_access() {
    let types = format!(
        "{SCALARS}{}{} OpDecorate %Old BufferBlock; OpDecorate %g NonReadable
        %texture = OpTypeImage %float 2D 0 0 0 1 Unknown; %combined = OpTypeSampledImage %texture
        %row = OpTypeArray %combined %u3; %grid = OpTypeArray %row %u2; %all = OpTypeRuntimeArray %texture
        %texels = OpTypeImage %float Buffer 0 0 0 1 Unknown; %sampled_texels = OpTypeSampledImage %texels
        %storage = OpTypeImage %float 2D 0 0 0 2 R32f; %subpass = OpTypeImage %float SubpassData 0 0 0 2 Unknown;",
        laid_out("New", &["float 0,NonWritable"]),
        laid_out("Old", &["float 0,NonWritable", "float 4"]),
    );
    let opaque = "UniformConstant";
    let variables = [
        declare_descriptor("h", 7, opaque, "subpass"),
        declare_descriptor("a", 0, "Uniform", "New"),
        declare_descriptor("b", 1, "StorageBuffer", "New"),
        declare_descriptor("c", 1, "Uniform", "Old"),
        declare_descriptor("d", 3, opaque, "grid"),
        declare_descriptor("e", 4, opaque, "all"),
        declare_descriptor("f", 5, opaque, "sampled_texels"),
        declare_descriptor("g", 6, opaque, "storage"),
    ];
    assert_eq!(
        select_keys(
            &create_report(&(types + &variables.concat()))["descriptor_bindings"],
            &["name", "descriptor_type", "count", "access", "is_shared"]
        ),
        json!([
            ["a", "UNIFORM_BUFFER", 1, "read-only", false],
            ["b", "STORAGE_BUFFER", 1, "read-only", true],
            ["c", "STORAGE_BUFFER", 1, "read-write", true],
            ["d", "COMBINED_IMAGE_SAMPLER", 6, "read-only", false],
            ["e", "SAMPLED_IMAGE", 0, "read-only", false],
            ["f", "UNIFORM_TEXEL_BUFFER", 1, "read-only", false],
            ["g", "STORAGE_IMAGE", 1, "write-only", false],
            ["h", "INPUT_ATTACHMENT", 1, "read-only", false],
        ])
    );
}

#[test]
fn accesses_propagate_through_calls_parameters_and_locals() {
    let buffers = ["copied", "filled", "measured", "spare", "other"].iter().zip(0..);
    let buffers: String =
        buffers.map(|(name, binding)| declare_descriptor(name, binding, "StorageBuffer", "Data")).collect();
    let text = format!(
        "OpEntryPoint GLCompute %main \"main\" %spare; OpEntryPoint GLCompute %second \"second\"; {SCALARS}
        %floats = OpTypeRuntimeArray %float; {} %image = OpTypeImage %float 2D 0 0 0 2 R32f; {buffers} {}
        %to_float = OpTypePointer StorageBuffer %float; %to_local = OpTypePointer Function %image
        %takes = OpTypeFunction %void %to_float %to_float %to_local
        %main = OpFunction %void None %action; %l1 = OpLabel; %local = OpVariable %to_local Function
        %from = OpAccessChain %to_float %copied %u0 %u0; %to = OpAccessChain %to_float %filled %u0 %u0
        %handle = OpLoad %image %canvas; OpStore %local %handle; %length = OpArrayLength %uint %measured 0
        %call = OpFunctionCall %void %copy %from %to %local; OpReturn; OpFunctionEnd
        %copy = OpFunction %void None %takes; %source = OpFunctionParameter %to_float
        %target = OpFunctionParameter %to_float; %held = OpFunctionParameter %to_local; %l2 = OpLabel
        %value = OpLoad %float %source; OpStore %target %value; %again = OpLoad %image %held
        OpImageWrite %again %u0 %value; %recursion = OpFunctionCall %void %copy %source %target %held; OpReturn; OpFunctionEnd
        %second = OpFunction %void None %action; %l3 = OpLabel; %counter = OpAccessChain %to_float %other %u0 %u0
        %old = OpAtomicExchange %float %counter %u1 %u0 %u0; OpReturn; OpFunctionEnd",
        laid_out("Data", &["floats 0"]),
        declare_descriptor("canvas", 9, "UniformConstant", "image"),
    );
    let (document, entry_points) = (assemble_document(&text), &create_report(&text)["entry_points"]);
    assert_eq!(select_keys(entry_points, &["uses"]), json!([[[[1, 0], [1, 1], [1, 2], [1, 9]]], [[[1, 4]]]]));
    let get_access = |entry: usize, name| {
        let used = entry_points[entry]["used_variables"].as_array().unwrap();
        used.iter()
            .find(|variable| variable["id"] == get_id(&document, name).0)
            .map(|variable| (variable["reads"] == true, variable["writes"] == true))
    };
    let main_accesses = ["copied", "filled", "measured", "canvas", "spare", "other"].map(|name| get_access(0, name));
    assert_eq!(
        main_accesses,
        [Some((true, false)), Some((false, true)), Some((false, false)), Some((false, true)), None, None]
    );
    assert_eq!(get_access(1, "other"), Some((true, true)));
}

#[test]
fn members_of_inputs_and_outputs_get_consecutive_locations() {
    let report = create_report(&format!(
        "OpEntryPoint Geometry %main \"main\" %in %out %out; OpName %in \"in\"; OpName %out \"out\"
        OpDecorate %in Location 2; OpDecorate %in Flat; OpMemberDecorate %Out 0 BuiltIn Position
        OpMemberDecorate %Out 1 Location 7; OpMemberDecorate %Out 1 Component 2; OpMemberDecorate %Out 2 Centroid
        {SCALARS} %dvec3 = OpTypeVector %double 3; %Inner = OpTypeStruct %dvec3 %float; %two = OpTypeArray %Inner %u2
        %In = OpTypeStruct %mat2x3 %two %float; %Ins = OpTypeArray %In %u3; %Out = OpTypeStruct %vec4 %vec2 %float
        %to_in = OpTypePointer Input %Ins; %to_out = OpTypePointer Output %Out
        %in = OpVariable %to_in Input; %out = OpVariable %to_out Output"
    ));
    let entry = &report["entry_points"][0];
    assert_eq!(
        select_keys(&entry["inputs"], &["name", "location", "locations"]),
        json!([
            ["in", 2, 9],
            ["in._0", 2, 2],
            ["in._1", 4, 6],
            ["in._1._0", 4, 2],
            ["in._1._1", 6, 1],
            ["in._2", 10, 1]
        ])
    );
    assert_eq!(entry["inputs"][4]["qualifiers"], json!(["Flat"]));
    assert_eq!(
        select_keys(&entry["outputs"], &["location", "component", "built_in", "qualifiers"]),
        json!([[null, null, null, []], [null, null, "Position", []], [7, 2, null, []], [8, null, null, ["Centroid"]]])
    );
}

#[test]
fn an_output_with_too_many_members_is_marked_as_truncated() {
    let levels: String = (1..=60).map(|level| format!("%t{level} = OpTypeStruct %t{0} %t{0};", level - 1)).collect();
    let report = create_report(&format!(
        "OpEntryPoint Vertex %main \"main\" %out; OpDecorate %out Location 0; %t0 = OpTypeFloat 32; {levels}
        %to_out = OpTypePointer Output %t60; %out = OpVariable %to_out Output"
    ));
    let outputs = report["entry_points"][0]["outputs"].as_array().unwrap();
    assert_eq!(
        (outputs.len(), &outputs[0]["locations"], &outputs[0]["is_cut"]),
        (20_001, &json!("too large"), &json!(true))
    );
}

#[test]
fn push_constants_have_ranges_and_banks() {
    let report = create_report(&format!(
        "OpDecorate %Late BankNV 6; OpDecorate %late MemberOffsetNV 64; {SCALARS} %half = OpTypeFloat 16; {}
        %to_late = OpTypePointer PushConstant %Late; %late = OpVariable %to_late PushConstant",
        laid_out("Late", &["half 48", "vec4 32"])
    ));
    let keys = ["member_offsets", "size", "range_offset", "range_size", "bank", "bank_offset"];
    assert_eq!(select_keys(&report["push_constants"], &keys), json!([[[48, 32], 50, 32, 20, 6, 64]]));
}

#[test]
fn any_kind_of_composite_can_be_the_workgroup_size() {
    for kind in ["Constant", "SpecConstant"] {
        for rest in ["Composite %uvec3 %u2 %u2 %u2", "CompositeReplicateEXT %uvec3 %u2"] {
            let report = create_report(&format!(
                "OpEntryPoint GLCompute %main \"main\"; OpDecorate %size BuiltIn WorkgroupSize; {SCALARS}
                %uvec3 = OpTypeVector %uint 3; %size = Op{kind}{rest}"
            ));
            assert_eq!(report["entry_points"][0]["workgroup_size"], json!([2, 2, 2]), "{kind}{rest}");
        }
    }
}

#[test]
fn the_built_in_overrides_local_size_and_only_used_shared_memory_counts() {
    let report = create_report(&format!(
        "OpEntryPoint GLCompute %main \"main\"; OpExecutionMode %main LocalSize 1 1 1; OpDecorate %size BuiltIn WorkgroupSize
        {SCALARS} %uvec3 = OpTypeVector %uint 3; %x = OpSpecConstant %uint 64; %size = OpSpecConstantComposite %uvec3 %x %u2 %u1
        %tile = OpTypeArray %vec3 %x; %to_tile = OpTypePointer Workgroup %tile; %to_flag = OpTypePointer Workgroup %bool
        %flag = OpVariable %to_flag Workgroup; %used = OpVariable %to_tile Workgroup; %spare = OpVariable %to_tile Workgroup
        %main = OpFunction %void None %action; %start = OpLabel; %a = OpLoad %bool %flag; %b = OpLoad %tile %used
        OpReturn; OpFunctionEnd"
    ));
    let keys = ["workgroup_size", "shared_memory", "execution_modes"];
    assert_eq!(select_keys(&report["entry_points"], &keys), json!([[[64, 2, 1], 16 + 64 * 16, ["LocalSize 1 1 1"]]]));
}

#[test]
fn kernel_arguments_report_their_accesses() {
    let report = create_report(&format!(
        "OpMemoryModel Physical64 OpenCL; OpEntryPoint Kernel %fill \"fill\"; OpDecorate %out FuncParamAttr NoAlias; {SCALARS}
        %global = OpTypePointer CrossWorkgroup %vec3; %takes = OpTypeFunction %void %global %vec3
        %fill = OpFunction %void None %takes; %out = OpFunctionParameter %global; %value = OpFunctionParameter %vec3
        %start = OpLabel; %place = OpInBoundsPtrAccessChain %global %out %u1; OpStore %place %value; OpReturn; OpFunctionEnd"
    ));
    assert_eq!(
        select_keys(
            &report["entry_points"][0]["arguments"],
            &["type", "storage_class", "size", "writes", "decorations"]
        ),
        json!([["vec3*", "CrossWorkgroup", 8, true, ["FuncParamAttr NoAlias"]], ["vec3", null, 16, false, []]])
    );
}

#[test]
fn summary_statistics_sum_to_the_module_size() {
    for name in EXAMPLES {
        let summary = load_document(&example(name)).reflection().summary();
        let sum_bytes = |statistics: &[spvscope::reflect::SizeStatistics]| {
            statistics.iter().map(|entry| entry.byte_count).sum::<usize>()
        };
        assert_eq!([sum_bytes(&summary.sections), sum_bytes(&summary.opcodes) + 20], [example(name).len() * 4; 2]);
        assert_eq!(
            sum_bytes(&summary.functions),
            summary.sections.iter().find(|section| section.name == "Functions").unwrap().byte_count
        );
    }
}

#[test]
fn the_cli_specializes_escapes_control_characters_and_accepts_malformed_input() {
    let text = "OpName %n \"\u{9b}2J\"\nOpDecorate %n SpecId 4\n%uint = OpTypeInt 32 0\n%n = OpSpecConstant %uint 3";
    let (status, output, _) = run_cli(&["reflect", "--spec", "4=0x10"], text.as_bytes());
    let constants = &serde_json::from_str::<Value>(&output).unwrap()["specialization_constants"];
    assert_eq!((status, output.is_ascii()), (0, true));
    assert_eq!(select_keys(constants, &["name", "default", "value"]), json!([["\u{9b}2J", "3", "16"]]));
    let (status, _, message) = run_cli(&["reflect", "--spec", "5=1"], text.as_bytes());
    assert_eq!((status, &*message), (2, "spvscope: --spec 5: no specialization constant has the ID 5\n"));

    let module = bytes(&example("lighting.frag"));
    let (status, output, _) = run_cli(&["reflect"], &module[..module.len() - 30]);
    assert_eq!(
        (status, &serde_json::from_str::<Value>(&output).unwrap()["descriptor_bindings"][0]["size"]),
        (1, &json!(784))
    );
}

#[test]
fn every_key_of_the_json_is_documented() {
    fn assert_keys_documented(value: &Value) {
        let documentation = include_str!("../../docs/reflection.md");
        value.as_object().into_iter().flatten().for_each(|(key, inner)| {
            assert!(documentation.contains(&format!("`{key}`")), "{key}");
            assert_keys_documented(inner);
        });
        value.as_array().into_iter().flatten().for_each(assert_keys_documented);
    }
    EXAMPLES.iter().for_each(|name| {
        assert_keys_documented(&serde_json::to_value(load_document(&example(name)).reflection().report()).unwrap())
    });
}

#[test]
fn image_processing_decorations_select_the_descriptor_type() {
    let variables = [("weights", "array"), ("blocks", "image"), ("plain", "image"), ("filter", "sampler")];
    let variables = variables
        .iter()
        .zip(0..)
        .map(|((name, data_type), index)| declare_descriptor(name, index, "UniformConstant", data_type));
    let report = create_report(&format!(
        "OpDecorate %weights WeightTextureQCOM; OpDecorate %blocks BlockMatchTextureQCOM
        OpDecorate %filter BlockMatchSamplerQCOM; {SCALARS} %image = OpTypeImage %float 2D 0 0 0 1 Unknown
        %layers = OpTypeImage %float 2D 0 1 0 1 Unknown; %array = OpTypeArray %layers %u2; %sampler = OpTypeSampler; {}",
        String::from_iter(variables)
    ));
    assert_eq!(
        select_keys(&report["descriptor_bindings"], &["descriptor_type"]),
        json!([["SAMPLE_WEIGHT_IMAGE_QCOM"], ["BLOCK_MATCH_IMAGE_QCOM"], ["SAMPLED_IMAGE"], ["SAMPLER"]])
    );
}

/// The access to each of `names` in the entry point's list `list_key`: `r`, `w`, `rw`, `-` for none, `?` if unlisted.
fn format_accesses(source: &str, list_key: &str, names: &[&str]) -> String {
    let (document, report) = (assemble_document(source), create_report(source));
    let accesses = report["entry_points"][0][list_key].as_array().unwrap();
    let format_access =
        |name: &&str| match accesses.iter().find(|variable| variable["id"] == get_id(&document, name).0) {
            Some(variable) => ["-", "r", "w", "rw"]
                [usize::from(variable["reads"] == true) + 2 * usize::from(variable["writes"] == true)],
            None => "?",
        };
    Vec::from_iter(names.iter().map(format_access)).join(" ")
}

/// Each case is the body of a shader, and the expected accesses to `%a` and `%b`, which `variables` declares.
fn assert_shader_accesses(variables: &str, cases: &[(&str, &str)]) {
    for (body, expected) in cases {
        let source = format!(
            "%glsl = OpExtInstImport \"GLSL.std.450\"; OpEntryPoint GLCompute %main \"main\"; {SCALARS}{variables}
            %main = OpFunction %void None %action; %entry = OpLabel; {body}; OpReturn; OpFunctionEnd"
        );
        assert_eq!(format_accesses(&source, "used_variables", &["a", "b"]), *expected, "{body}");
    }
}

#[test]
fn copying_a_handle_does_not_access_its_resource() {
    let variables = format!(
        "%image = OpTypeImage %uint 2D 0 0 0 2 R32ui; {}{} %local = OpTypePointer Function %image
        %private = OpTypePointer Private %image; %saved = OpVariable %private Private; %texel = OpTypePointer Image %uint;",
        declare_descriptor("a", 0, "UniformConstant", "image"),
        declare_descriptor("b", 1, "UniformConstant", "image"),
    );
    let prologue = "%x = OpVariable %local Function; %y = OpVariable %local Function; %first = OpLoad %image %a
        %second = OpLoad %image %b; OpStore %x %first; OpStore %y %second";
    let cases = [
        ("OpNop", "- -"),
        ("%h = OpLoad %image %x; %size = OpImageQuerySize %uint %h", "- -"),
        ("%h = OpLoad %image %x; %v = OpImageRead %uint %h %u0; %k = OpLoad %image %y; OpImageWrite %k %u0 %v", "r w"),
        ("%p = OpImageTexelPointer %texel %y %u0 %u0; %old = OpAtomicIAdd %uint %p %u1 %u0 %u1", "- rw"),
        ("OpCopyMemory %saved %x; %h = OpLoad %image %saved; %v = OpImageRead %uint %h %u0", "r -"),
        (
            "%call = OpFunctionCall %void %assign %saved; %h = OpLoad %image %saved; OpImageWrite %h %u0 %u0
            OpReturn; OpFunctionEnd; %assign = OpFunction %void None %action; %output = OpFunctionParameter %private
            %body = OpLabel; %k = OpLoad %image %b; OpStore %output %k",
            "- w",
        ),
    ];
    for (body, expected) in cases {
        assert_shader_accesses(&variables, &[(&format!("{prologue}; {body}"), expected)]);
    }
}

#[test]
fn the_members_of_a_struct_of_handles_have_separate_accesses() {
    let variables = format!(
        "%texture = OpTypeImage %float 2D 0 0 0 1 Unknown; %image = OpTypeImage %float 2D 0 0 0 2 R32f
        %Pair = OpTypeStruct %texture %image; {}{}",
        declare_descriptor("a", 0, "UniformConstant", "texture"),
        declare_descriptor("b", 1, "UniformConstant", "image"),
    );
    let body = "%t = OpLoad %texture %a; %i = OpLoad %image %b; %pair = OpCompositeConstruct %Pair %t %i
        %source = OpCompositeExtract %texture %pair 0; %v = OpImageFetch %vec4 %source %u0
        %target = OpCompositeExtract %image %pair 1; OpImageWrite %target %u0 %v";
    assert_shader_accesses(&variables, &[(body, "r w")]);
}

#[test]
fn each_pointer_operand_has_the_access_of_its_instruction() {
    let variables = "%pointer = OpTypePointer Private %float; %slot = OpTypePointer Function %pointer
        %a = OpVariable %pointer Private; %b = OpVariable %pointer Private;";
    let ray = "%u0 %u0 %u0 %u0 %u0 %u0 %u0 %u0 %u0 %u0";
    assert_shader_accesses(
        variables,
        &[
            ("OpCopyMemory %a %b", "w r"),
            ("%x = OpVariable %slot Function %a; %p = OpLoad %pointer %x; %v = OpLoad %float %p", "r ?"),
            ("%p = OpSelect %pointer %u0 %a %b; OpStore %p %u0; %v = OpLoad %float %a", "rw w"),
            ("%v = OpExtInst %float %glsl Frexp %u0 %a; %w = OpExtInst %float %glsl InterpolateAtCentroid %b", "w r"),
            ("%v = OpCooperativeMatrixLoadKHR %float %a %u0; OpCooperativeMatrixStoreKHR %b %v %u0", "r w"),
            (
                "%v = OpCooperativeVectorLoadNV %float %a %u0; OpCooperativeVectorReduceSumAccumulateNV %b %u0 %v",
                "r rw",
            ),
            ("%n = OpUntypedArrayLengthKHR %uint %uint %a 0; OpUntypedPrefetchKHR %b %u1", "- -"),
            ("OpEmitMeshTasksEXT %u1 %u1 %u1 %a", "r ?"),
            ("OpExecuteCallableKHR %u0 %a", "rw ?"),
            (&format!("OpTraceRayMotionNV {ray} %u0 %a"), "rw ?"),
            (&format!("OpHitObjectTraceRayEXT %a {ray} %b"), "w rw"),
            ("OpHitObjectReorderExecuteShaderEXT %a %b", "r rw"),
            ("OpHitObjectGetAttributesNV %a %b", "r w"),
            ("OpHitObjectRecordFromQueryEXT %a %b %u0 %b", "w r"),
            ("OpRayQueryInitializeKHR %a %b %u0 %u0 %u0 %u0 %u0 %u0", "w r"),
            ("%more = OpRayQueryProceedKHR %bool %a; %t = OpRayQueryGetRayTMinKHR %float %b", "rw r"),
        ],
    );
}

#[test]
fn a_payload_is_selected_by_location_and_kind() {
    assert_shader_accesses(
        "OpDecorate %a Location 1; OpDecorate %b Location 1; %ray = OpTypePointer RayPayloadKHR %float
        %callable = OpTypePointer CallableDataKHR %float; %a = OpVariable %ray RayPayloadKHR
        %b = OpVariable %callable CallableDataKHR; %structure = OpTypeAccelerationStructureKHR;",
        &[
            ("%s = OpUndef %structure; OpTraceNV %s %u0 %u0 %u0 %u0 %u0 %u0 %u0 %u0 %u0 %u1", "rw ?"),
            ("OpExecuteCallableNV %u0 %u1", "? rw"),
            ("OpExecuteCallableNV %u1 %u0", "? ?"),
        ],
    );
}

/// A kernel with the pointer arguments `%a` and `%b`, and with `%x` and `%y`, which are locals that hold them.
fn create_kernel(body: &str) -> String {
    format!(
        "%cl = OpExtInstImport \"OpenCL.std\"; OpMemoryModel Physical32 OpenCL; OpEntryPoint Kernel %main \"main\"
        OpDecorate %input FuncParamAttr NoWrite; {SCALARS} %pointer = OpTypePointer CrossWorkgroup %uint
        %slot = OpTypePointer Function %pointer; %slots = OpTypePointer Function %slot; %bytes = OpTypePointer Function %uint
        %Pair = OpTypeStruct %pointer %pointer; %to_pair = OpTypePointer Function %Pair
        %table = OpVariable %pointer CrossWorkgroup; %element = OpSpecConstantOp %pointer InBoundsPtrAccessChain %table %u1
        %indirect = OpTypePointer CrossWorkgroup %pointer; %alias = OpVariable %indirect CrossWorkgroup %element
        %imported = OpFunction %void None %action; %input = OpFunctionParameter %pointer
        %output = OpFunctionParameter %pointer; OpFunctionEnd
        %main = OpFunction %void None %action; %a = OpFunctionParameter %pointer; %b = OpFunctionParameter %pointer
        %entry = OpLabel; %x = OpVariable %slot Function; %y = OpVariable %slot Function; OpStore %x %a; OpStore %y %b
        {body}; OpReturn; OpFunctionEnd"
    )
}

#[test]
fn kernel_argument_accesses_propagate_through_memory_and_integers() {
    let cases = [
        ("OpLifetimeStart %x 0", "- -"),
        ("%p = OpLoad %pointer %x; %v = OpLoad %uint %p; %q = OpLoad %pointer %y; OpStore %q %v", "r w"),
        (
            "%z = OpVariable %slots Function; OpStore %z %y; %s = OpLoad %slot %z; %q = OpLoad %pointer %s; OpStore %q %u0",
            "- w",
        ),
        (
            "%z = OpVariable %slot Function; %to = OpBitcast %bytes %z; %from = OpBitcast %bytes %x
            OpCopyMemorySized %to %from %u3; %p = OpLoad %pointer %z; OpStore %p %u0",
            "w -",
        ),
        ("%v = OpExtInst %vec2 %cl vloadn %u0 %a 2; %none = OpExtInst %void %cl vstoren %v %u0 %b", "r w"),
        ("%none = OpExtInst %void %cl prefetch %a %u1; %v = OpExtInst %float %cl sincos %u0 %b", "- w"),
        ("%event = OpUntypedGroupAsyncCopyKHR %uint %u2 %a %b %u1 %u1 %u1 %u0", "w r"),
        ("%r = OpReadPipe %uint %u0 %a %u1 %u1; %w = OpWritePipe %uint %u0 %b %u1 %u1", "w r"),
        ("OpSubgroup2DBlockLoadINTEL %u1 %u1 %u1 %u1 %a %u1 %u1 %u1 %u1 %b", "r w"),
        ("OpSubgroup2DBlockStoreINTEL %u1 %u1 %u1 %u1 %a %b %u1 %u1 %u1 %u1", "r w"),
        ("%call = OpFunctionCall %void %imported %a %b", "r rw"),
        (
            "%pair = OpVariable %to_pair Function; %first = OpAccessChain %slot %pair %u0; OpStore %first %a
            %second = OpAccessChain %slot %pair %u1; OpStore %second %b; %p = OpLoad %pointer %first; %v = OpLoad %uint %p
            %copy = OpLoad %Pair %pair; %q = OpCompositeExtract %pointer %copy 1; OpStore %q %v",
            "r w",
        ),
        (
            "%i = OpConvertPtrToU %uint %a; %j = OpConvertPtrToU %uint %b; %k = OpIAdd %uint %j %u2
            %q = OpConvertUToPtr %pointer %k; OpStore %q %i",
            "- w",
        ),
        (
            "%i = OpConvertPtrToU %uint %a; %k = OpIMul %uint %i %u1; %p = OpConvertUToPtr %pointer %k; OpStore %p %u0",
            "w -",
        ),
    ];
    for (body, expected) in cases {
        assert_eq!(format_accesses(&create_kernel(body), "arguments", &["a", "b"]), expected, "{body}");
    }
}

#[test]
fn a_global_is_used_through_constants_and_initializers() {
    for (body, expected) in
        [("%v = OpLoad %uint %element", "r ? ?"), ("%p = OpLoad %pointer %alias; OpStore %p %u0", "w r ?")]
    {
        assert_eq!(format_accesses(&create_kernel(body), "used_variables", &["table", "alias", "element"]), expected);
    }
}
