use spvscope::grammar::{self, ExtendedSet, Opcode, tables};

#[test]
fn every_entry_is_found_by_its_number() {
    for opcode in tables::CORE {
        assert_eq!(Opcode::from_number(opcode.number).unwrap().name, opcode.name);
    }
    for (set, opcode) in ExtendedSet::all().iter().flat_map(|set| set.opcodes.iter().map(move |opcode| (set, opcode))) {
        assert_eq!(set.find(opcode.number).unwrap().name, opcode.name);
    }
    for kind in tables::ENUMERATIONS {
        for enumerant in kind.enumerants {
            assert_eq!(kind.find(enumerant.value).unwrap().name, enumerant.name);
        }
    }
    assert!(Opcode::from_number(9).is_none() && Opcode::from_number(0xFFFF).is_none());
}

#[test]
fn the_grammar_has_everything_that_rspirv_knows() {
    for number in (0..=0xFFFF).filter(|number| rspirv::spirv::Op::from_u32(*number).is_some()) {
        assert_eq!(Opcode::from_number(number).map(|opcode| opcode.op as u32), Some(number));
    }
}

#[test]
fn masks_are_formatted_from_the_lowest_bit() {
    assert_eq!(tables::MemorySemantics.format_value(0x108), "AcquireRelease|WorkgroupMemory");
    assert_eq!(tables::MemoryAccess.format_value(0), "None");
    assert_eq!(tables::MemoryAccess.format_value(0x4000_0001), "1073741825");
}

#[test]
fn sets_match_any_version_only_where_they_have_versions() {
    let name = |import: &str| ExtendedSet::from_import_name(import.as_bytes()).map(|set| set.name);
    assert_eq!(name("NonSemantic.Shader.DebugInfo.102"), Some("NonSemantic.Shader.DebugInfo."));
    assert_eq!(name("NonSemantic.Mine"), Some("NonSemantic."));
    assert_eq!(name("GLSL.std.4500"), None);
}

#[test]
fn opcodes_link_to_the_document_that_describes_them() {
    let url =
        |name| grammar::get_opcode_url(tables::CORE.iter().find(|opcode| opcode.name == name).unwrap(), None).unwrap();
    assert!(url("OpLoad").ends_with("/SPIRV.html#OpLoad"));
    assert!(url("OpTraceRayKHR").ends_with("/KHR/SPV_KHR_ray_tracing.html#OpTraceRayKHR"));
    assert!(url("OpCooperativeMatrixLoadKHR").contains("/KHR/SPV_KHR_cooperative_matrix.html"));
}
