//! Executes random functions twice, as blocks and as the text of their pseudo-code, and compares the traces.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;

use proptest::prelude::*;

use crate::decompile::{assert_line_mapping, assert_serde_round_trip};
use crate::support::*;

const MAX_EVENTS: usize = 60;
const MAX_STEPS: usize = 3_000;

#[derive(Clone, Debug)]
struct Block {
    has_store: bool,
    phi_count: usize,
    /// The block indices of a selection's merge block, or of a loop's merge block and continue target. They need not be
    /// valid.
    merge: Vec<usize>,
    /// No targets for a return, one for a branch, two for a conditional branch, and more for a switch.
    targets: Vec<usize>,
}

fn generate_blocks() -> impl Strategy<Value = Vec<Block>> {
    let offsets = |count| prop::collection::vec(prop_oneof![8 => 1..4isize, 1 => -4..7isize], count);
    let targets = prop_oneof![1 => offsets(0..1), 5 => offsets(1..2), 5 => offsets(2..3), 1 => offsets(3..5)];
    let block = (prop::bool::weighted(0.4), prop_oneof![6 => Just(0), 1 => 1..3usize], offsets(0..3), targets);
    prop::collection::vec(block, 1..10).prop_map(|templates| {
        let resolve_offsets = |block_index: usize, offsets: &[isize]| {
            offsets.iter().map(|offset| block_index.saturating_add_signed(*offset).min(templates.len() - 1)).collect()
        };
        let block =
            |(block_index, (has_store, phi_count, merge, targets)): (usize, &(bool, usize, Vec<_>, Vec<_>))| Block {
                has_store: *has_store,
                phi_count: *phi_count,
                merge: resolve_offsets(block_index, merge),
                targets: resolve_offsets(block_index, targets),
            };
        templates.iter().enumerate().map(block).collect()
    })
}

/// The value of a phi on the edge from `source_index`. From an odd block index, two phis swap their values.
fn get_incoming_value(blocks: &[Block], source_index: usize, target_index: usize, phi_index: usize) -> String {
    if blocks[target_index].phi_count == 2 && source_index % 2 == 1 {
        format!("p{target_index}_{}", 1 - phi_index)
    } else {
        (source_index + phi_index).to_string()
    }
}

fn generate_assembly(blocks: &[Block]) -> String {
    let mut declarations = String::from(
        "OpName %x \"x\"; %int = OpTypeInt 32 1; %to_int = OpTypePointer Private %int; %x = OpVariable %to_int Private;",
    );
    declarations.extend(
        (0..12).map(|block_index| {
            format!("OpName %c{block_index} \"c{block_index}\"; %k{block_index} = OpConstant %int {block_index}; %c{block_index} = OpVariable %to_int Private;")
        }),
    );
    let mut body = String::new();
    for (block_index, block) in blocks.iter().enumerate() {
        body += &format!("%b{block_index} = OpLabel;");
        for phi_index in 0..block.phi_count {
            declarations = format!("OpName %p{block_index}_{phi_index} \"p{block_index}_{phi_index}\"; {declarations}");
            let value = |source_index| {
                Some(get_incoming_value(blocks, source_index, block_index, phi_index))
                    .filter(|operand| operand.starts_with('p'))
                    .unwrap_or(format!("k{}", source_index + phi_index))
            };
            let pairs = (0..blocks.len())
                .filter(|source_index| blocks[*source_index].targets.contains(&block_index))
                .map(|source_index| format!(" %{} %b{source_index}", value(source_index)));
            body += &format!("%p{block_index}_{phi_index} = OpPhi %int{};", String::from_iter(pairs));
        }
        body.extend((0..block.phi_count).map(|phi_index| format!("OpStore %x %p{block_index}_{phi_index};")));
        body.extend(block.has_store.then(|| format!("OpStore %x %k{block_index};")));
        body.extend((block.targets.len() > 1).then(|| format!("%d{block_index} = OpLoad %int %c{block_index};")));
        body += &match block.merge[..] {
            [merge] if !block.targets.is_empty() => format!("OpSelectionMerge %b{merge} None;"),
            [merge, next] if !block.targets.is_empty() => format!("OpLoopMerge %b{merge} %b{next} None;"),
            _ => String::new(),
        };
        body += &match block.targets[..] {
            [] => "OpReturn;".into(),
            [target_index] => format!("OpBranch %b{target_index};"),
            [true_index, false_index] => format!("OpBranchConditional %d{block_index} %b{true_index} %b{false_index};"),
            [default, ref cases @ ..] => {
                format!(
                    "OpSwitch %d{block_index} %b{default}{};",
                    String::from_iter(
                        (1..).zip(cases).map(|(value, target_index)| format!(" {value} %b{target_index}"))
                    )
                )
            }
        };
    }
    format!("{declarations} %main = OpFunction %int None %int; {body} OpFunctionEnd")
}

#[derive(Default)]
struct Interpreter {
    seed: usize,
    events: Vec<String>,
    values: HashMap<String, usize>,
}

impl Interpreter {
    fn get_value(&self, name: &str) -> usize {
        name.parse().unwrap_or_else(|_| self.values.get(name).copied().unwrap_or(0))
    }

    fn record_store(&mut self, name: &str) {
        self.events.push(self.get_value(name).to_string());
    }

    /// Records a read of `name`, and returns a pseudo-random value from 0 to 3.
    fn read_selector(&mut self, name: &str) -> usize {
        self.events.push(name.into());
        self.seed = self.seed * 48_271 % 0x7fff_ffff;
        self.seed >> 8 & 3
    }

    fn evaluate_condition(&mut self, condition: &str) -> bool {
        condition == "true" || (self.read_selector(condition.trim_start_matches('!')) < 2) != condition.starts_with('!')
    }

    fn assign_parallel(&mut self, pairs: Vec<(String, String)>) {
        let values = Vec::from_iter(pairs.into_iter().map(|(name, value)| (name, self.get_value(&value))));
        self.values.extend(values);
    }

    fn run_blocks(&mut self, blocks: &[Block]) {
        let mut block_index = 0;
        for _ in 0..MAX_STEPS {
            let block = &blocks[block_index];
            (0..block.phi_count).for_each(|phi_index| self.record_store(&format!("p{block_index}_{phi_index}")));
            block.has_store.then(|| self.record_store(&block_index.to_string()));
            let next = match &block.targets[..] {
                [] => return,
                [target_index] => *target_index,
                targets @ [_, _] => targets[usize::from(!self.evaluate_condition(&format!("c{block_index}")))],
                targets => *targets.get(self.read_selector(&format!("c{block_index}"))).unwrap_or(&targets[0]),
            };
            self.assign_parallel(
                (0..blocks[next].phi_count)
                    .map(|phi_index| {
                        (format!("p{next}_{phi_index}"), get_incoming_value(blocks, block_index, next, phi_index))
                    })
                    .collect(),
            );
            block_index = next;
        }
    }

    fn run_text(&mut self, lines: &[&str]) {
        // For each line, the line that opens its braces; for such a line, the one that closes them.
        let (mut parents, mut ends, mut open) = (Vec::new(), HashMap::new(), vec![0]);
        for (line_index, line) in lines.iter().enumerate() {
            parents.push(*open.last().unwrap());
            line.starts_with('}').then(|| ends.insert(open.pop().unwrap(), line_index));
            open.extend(line.ends_with('{').then_some(line_index));
        }
        let find_enclosing_line = |start_index: usize, keywords: &[&str]| {
            std::iter::successors(Some(parents[start_index]), |line_index| Some(parents[*line_index]))
                .find(|line_index| keywords.iter().any(|keyword| lines[*line_index].starts_with(keyword)))
                .unwrap()
        };
        let resolve_jump = |line_index: usize, statement: &str| match statement {
            "break;" => ends[&find_enclosing_line(line_index, &["while", "switch"])] + 1,
            "continue;" => find_enclosing_line(line_index, &["while"]),
            _ => {
                lines.iter().position(|line| Some(*line) == statement.replace(';', ":").strip_prefix("goto ")).unwrap()
            }
        };
        let (mut line_index, mut is_entering) = (1, false);
        for _ in 0..20 * MAX_STEPS {
            let Some(&line) = lines.get(line_index).filter(|line| **line != "return;") else { return };
            let (condition, suffix) =
                line.split_once('(').and_then(|(_, suffix)| suffix.split_once(") ")).unwrap_or_default();
            let was_entering = std::mem::take(&mut is_entering);
            line_index = match line.split(' ').next().unwrap() {
                "}" if line == "}" && !was_entering && lines[parents[line_index]].starts_with("while") => {
                    parents[line_index]
                }
                "}" if line != "}" && !was_entering => ends[&line_index],
                "}" if condition.is_empty() => line_index + 1,
                "if" if suffix != "{" => {
                    if self.evaluate_condition(condition) {
                        resolve_jump(line_index, suffix)
                    } else {
                        line_index + 1
                    }
                }
                "if" | "}" | "while" if self.evaluate_condition(condition) => line_index + 1,
                "if" | "}" | "while" => {
                    is_entering = true;
                    ends[&line_index]
                }
                "switch" => {
                    let case = format!("case {}:", self.read_selector(condition));
                    let find = |label: &str| {
                        (line_index..ends[&line_index])
                            .find(|case_index| parents[*case_index] == line_index && lines[*case_index] == label)
                    };
                    find(&case).or(find("default:")).unwrap_or(ends[&line_index])
                }
                "break;" | "continue;" | "goto" => resolve_jump(line_index, line),
                first => {
                    match line.trim_end_matches(';').split_once(" = ") {
                        Some(("x", value)) => self.record_store(value),
                        Some((names, values)) if first != "int" => {
                            let split_list = |list: &str| {
                                Vec::from_iter(list.trim_matches(['(', ')']).split(", ").map(String::from))
                            };
                            self.assign_parallel(split_list(names).into_iter().zip(split_list(values)).collect());
                        }
                        _ => assert!(!line.contains('='), "{line}"),
                    }
                    line_index + 1
                }
            };
            if self.events.len() > MAX_EVENTS {
                return;
            }
        }
    }
}

#[test]
fn pseudo_code_has_the_semantics_of_the_blocks_and_maps_back_to_them() {
    const CONSTRUCTS: [&str; 9] =
        ["while (c", "while (true", "else if", "else {", ") break;", "continue;", "goto", "case", ") = ("];
    let seen_constructs = Mutex::new(HashSet::new());
    proptest!(seeded(6_000), |(blocks in generate_blocks(), seed in 1..1_000_000usize)| {
        let document = assemble_document(&generate_assembly(&blocks));
        assert_line_mapping(&document.analysis);
        assert_serde_round_trip(&document.analysis);
        let text = pseudo_text(&document.analysis);
        let function = &text[text.find("() {").unwrap()..];
        seen_constructs.lock().unwrap().extend(CONSTRUCTS.iter().filter(|construct| function.contains(**construct)));
        let [mut expected, mut actual] = [(); 2].map(|()| Interpreter { seed, ..Interpreter::default() });
        expected.run_blocks(&blocks);
        actual.run_text(&Vec::from_iter(function.lines().map(str::trim)));
        [&mut expected, &mut actual].into_iter().for_each(|interpreter| interpreter.events.truncate(MAX_EVENTS));
        prop_assert_eq!(actual.events, expected.events, "{}", function);
        let store_count: usize = blocks.iter().map(|block| usize::from(block.has_store) + block.phi_count).sum();
        prop_assert_eq!(function.matches(" x = ").count(), store_count, "{}", function);
    });
    let seen_constructs: HashSet<&&str> = seen_constructs.into_inner().unwrap();
    assert_eq!(seen_constructs.len(), CONSTRUCTS.len(), "{seen_constructs:?}");
}
