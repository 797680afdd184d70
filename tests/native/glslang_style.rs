use spvscope::analysis::Analysis;
use spvscope::assemble::{Text, glslang};
use spvscope::listing::{self, Options};
use spvscope::module::Module;

use crate::assembler::messages;
use crate::support::*;

pub fn printed(words: &[u32]) -> String {
    listing::to_string(&Analysis::new(decode(words)), Options { glslang: true, ..Options::default() })
}

fn read(text: &str) -> Module {
    glslang::read(Text::new(text.as_bytes())).module
}

#[test]
fn listings_match_glslang() {
    assert_eq!(printed(&example("tonemap.frag")), include_str!("../fixtures/tonemap.glslang.txt"));
    assert_eq!(printed(&example("tree-search.comp")), include_str!("../fixtures/tree-search.glslang.txt"));
}

#[test]
fn old_spellings_are_read() {
    let text = "Capability RaytracingNVX\nCapability CapabilityVariablePointers\nModuleProcesses \"a\"\n\
                Decorate 1 BuiltIn LaunchIdNVX\nDecorate 1 FP Rounding Mode 1\n1: TypeAccelerationStructureNVX";
    let expected = words![
        Capability(5340),
        Capability(4442),
        ModuleProcessed("a"),
        Decorate(1, 11, 5319),
        Decorate(1, 39, 1),
        TypeAccelerationStructureKHR(1)
    ];
    assert_eq!(read(text).to_bytes()[20..], bytes(&expected));
}

#[test]
fn names_and_strings_may_hold_anything() {
    let source = "#include \"a.h\"\nReturn\nputs(\"\nLine one\"\n";
    let words = with_header(words![
        String(1, "a"),
        Source(2, 450, 1, source),
        Name(2, "f(a) b): (\"c"),
        Name(3, "two\nlines"),
        TypeBool(2),
        Undef(2, 3),
        LogicalNot(2, 4, 3),
    ]);
    assert_eq!(read(&printed(&words)).to_bytes(), bytes(&words));
}

#[test]
fn a_wide_switch_loses_nothing() {
    for cases in [vec![5, 1, 4], vec![5, 1, 4, 6, 0, 4]] {
        let words = with_header(words![TypeInt(1, 64, 0), Undef(1, 2), Label(4), Switch(2, 4, cases)]);
        let module = read(&printed(&words));
        assert_eq!((messages(&module), module.to_bytes()), (vec![], bytes(&words)));
    }
    let overrun = "1: TypeInt 64 0\n2: 1 Undef\n4: Label\nSwitch 2 4\ncase 5: 1\n\
                   case 4: 9 ERROR, incorrect number of operands consumed.  At 21 instead of 20 instruction start was 14";
    assert_eq!(read(overrun).instruction(3).arguments(), [2, 4, 5, 1, 4]);
}

#[test]
fn loss_is_told_only_where_it_happens() {
    let image = |generator: u32, depth: u32| {
        let mut words = with_header(words![TypeFloat(1, 32), TypeImage(2, 1, 1, depth, 0, 0, 1, 0)]);
        words[2] = generator << 16;
        let module = decode(&words);
        (listing::glslang::loss(&module, module.instruction(1)).is_some(), read(&printed(&words)).problems().len())
    };
    let (glslang, dxc) = (8, 14);
    assert_eq!([image(dxc, 2), image(dxc, 0), image(glslang, 1)], [(true, 1), (false, 0), (false, 0)]);

    let hidden_mask = read(&printed(&with_header(words![TypeVoid(1), Function(1, 2, 0x1_0000, 1), FunctionEnd()])));
    assert_eq!(
        messages(&hidden_mask),
        ["line 6, column 42: glslang has no name for the bits of this mask, so it is read as None"]
    );
}

#[test]
fn a_line_that_does_not_parse_is_an_error() {
    let module = read("1: TypeFlaot 32\n2: TypeVector 1\nCapability Bad\n3: Load 2");
    let expected = [
        "line 1, column 4: unknown opcode 'TypeFlaot'; did you mean TypeFloat?",
        "line 2, column 1: the operand \"Component Count\" is missing",
        "line 3, column 12: glslang did not know this Capability, so the listing has lost it",
        "line 4, column 1: Load takes a result and a type, as in 7: 6 Load",
    ];
    assert_eq!(messages(&module), expected);
}
