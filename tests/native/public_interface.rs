//! Snapshots of the names that scripts depend on: subcommands, flags, JSON keys and enumerated JSON values.
//!
//! These tests use only the CLI binary and ignore help text and messages. A line that is removed from a snapshot, or
//! changed in one, is a breaking change. To accept added lines, run `INSTA_UPDATE=always cargo test public_interface`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::Value;

const REFLECTION_MODULE: &str = include_str!("../fixtures/compatibility/reflection.spvasm");
const VALID_MODULE: &str = include_str!("../fixtures/compatibility/valid.spvasm");
/// Each line is `rule | text of VALID_MODULE | replacement that violates the rule`, with `;` for a line feed.
const RULE_VIOLATIONS: &str = include_str!("../fixtures/compatibility/rule-violations.txt");
/// Has `valid.spv` and `corrupt.spv`, whose CRC-32 is incorrect.
const CORRUPT_ARCHIVE: &[u8] = include_bytes!("../fixtures/compatibility/corrupt-member.zip");

/// Keys of `reflect` whose strings come from a fixed set.
const ENUMERATED_KEYS: [&str; 4] = ["access", "descriptor_type", "fit", "qualifiers[]"];
/// Keys of `reflect` whose strings are SPIR-V enumerants. The fixture has a sample of each, which fixes their format.
const ENUMERANT_KEYS: [&str; 5] = ["built_in", "capabilities[]", "execution_model", "memory_model", "storage_class"];

fn run_cli(arguments: &[&str], input: &[u8]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_spvscope"));
    command.args(arguments).env("NO_COLOR", "1").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

fn join_sorted(lines: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(BTreeSet::from_iter(lines)).join("\n")
}

/// Splits clap's help into one string for each subcommand, argument or flag, with its description.
fn split_help_entries(help: &str) -> Vec<(&str, String)> {
    let (mut heading, mut entries) = ("", Vec::<(&str, String)>::new());
    for line in help.lines().filter(|line| !line.trim().is_empty()) {
        match line.len() - line.trim_start().len() {
            0 => heading = line,
            // A flag without a short form has an indentation of 6, and a description has at least 10.
            2 | 6 => entries.push((heading, line.trim().into())),
            _ => entries.last_mut().into_iter().for_each(|(_, entry)| *entry += &format!("\n{}", line.trim())),
        }
    }
    entries
}

/// Returns `value` from `[label: value]` in a help `entry`.
fn find_annotation<'a>(entry: &'a str, label: &str) -> Option<&'a str> {
    Some(entry.split_once(&format!("[{label}: "))?.1.split_once(']')?.0)
}

/// Clap prints the values inline, or as a list if any of them has a description.
fn list_possible_values(entry: &str) -> Vec<&str> {
    if let Some(values) = find_annotation(entry, "possible values") {
        return values.split(',').map(str::trim).collect();
    }
    let list = entry.split_once("Possible values:").map_or("", |(_, list)| list);
    list.lines().filter_map(|line| line.strip_prefix("- ")?.split(':').next()).collect()
}

/// Returns a line for the subcommand at `path`, and for each of its arguments, flags, values and subcommands.
fn describe_command(path: &[&str]) -> Vec<String> {
    let output = run_cli(&[path, &["--help"]].concat(), b"");
    assert!(output.status.success(), "{path:?} --help: {output:?}");
    let help = String::from_utf8(output.stdout).unwrap();
    let command = [&["spvscope"], path].concat().join(" ");
    let (mut lines, mut argument_count) = (vec![command.clone()], 0);
    for (heading, entry) in split_help_entries(&help) {
        let signature = entry.lines().next().unwrap().split("  ").next().unwrap();
        let name = if signature.starts_with('-') {
            let flags = Vec::from_iter(signature.split([',', ' ']).filter(|token| token.starts_with('-')));
            let value = if signature.contains('<') { " <value>" } else { "" };
            let long_flag = flags[flags.len() - 1];
            lines.push(format!("{command} {long_flag}{value}"));
            lines.extend(flags[..flags.len() - 1].iter().map(|flag| format!("{command} {flag} (same as {long_flag})")));
            long_flag.into()
        } else if heading == "Arguments:" {
            argument_count += 1;
            let requirement = if signature.starts_with('<') { "required" } else { "optional" };
            let repetition = if signature.ends_with("...") { ", repeatable" } else { "" };
            lines.push(format!("{command} <argument {argument_count}> ({requirement}{repetition})"));
            format!("<argument {argument_count}>")
        } else {
            match (heading, signature) {
                ("Commands:", "help") => lines.push(format!("{command} help")),
                ("Commands:", subcommand) => lines.extend(describe_command(&[path, &[subcommand]].concat())),
                _ => {}
            }
            continue;
        };
        lines.extend(list_possible_values(&entry).iter().map(|value| format!("{command} {name} = {value}")));
        lines.extend(find_annotation(&entry, "default").map(|value| format!("{command} {name} (default: {value})")));
    }
    lines
}

fn run_json_command(arguments: &[&str], input: &[u8]) -> Value {
    let output = run_cli(arguments, input);
    serde_json::from_slice(&output.stdout).unwrap_or_else(|error| panic!("{arguments:?}: {error}: {output:?}"))
}

/// Returns every value nested in `value`, with its path from `path`, such as `types[].members[].offset`.
fn list_descendants<'a>(path: &str, value: &'a Value) -> Vec<(String, &'a Value)> {
    let separator = if path.is_empty() { "" } else { "." };
    let children: Vec<_> = match value {
        Value::Array(items) => items.iter().map(|item| (format!("{path}[]"), item)).collect(),
        Value::Object(fields) => fields.iter().map(|(key, field)| (format!("{path}{separator}{key}"), field)).collect(),
        _ => Vec::new(),
    };
    let descendants = Vec::from_iter(children.iter().flat_map(|(path, child)| list_descendants(path, child)));
    [children, descendants].concat()
}

/// Returns a line for each key path in `documents`, with the JSON types that occur there.
fn describe_keys(documents: &[Value]) -> String {
    let mut types_by_path = BTreeMap::<String, BTreeSet<&str>>::new();
    for (path, value) in documents.iter().flat_map(|document| list_descendants("", document)) {
        types_by_path.entry(path).or_default().insert(match value {
            Value::Null => "null",
            Value::Bool(_) => "boolean",
            Value::Number(_) => "number",
            Value::String(_) => "string",
            Value::Array(_) => "array",
            Value::Object(_) => "object",
        });
    }
    for (path, _) in types_by_path.iter().filter(|(_, types)| types.contains("array")) {
        assert!(types_by_path.contains_key(&format!("{path}[]")), "{path} is empty in every fixture");
    }
    let format_line = |(path, types)| format!("{path}: {}", Vec::from_iter(types).join(" | "));
    Vec::from_iter(types_by_path.into_iter().map(format_line)).join("\n")
}

/// Returns the binary of `VALID_MODULE`, followed by an instruction with an undefined opcode.
fn build_malformed_module() -> Vec<u8> {
    [run_cli(&["as", "-o", "-"], VALID_MODULE.as_bytes()).stdout, 0x0001_7abc_u32.to_le_bytes().into()].concat()
}

fn collect_reflect_outputs() -> [Value; 2] {
    [REFLECTION_MODULE.as_bytes(), &build_malformed_module()].map(|input| run_json_command(&["reflect"], input))
}

fn collect_check_outputs() -> Vec<Value> {
    let mut inputs = vec![build_malformed_module(), CORRUPT_ARCHIVE.into()];
    for line in RULE_VIOLATIONS.lines() {
        let fields = Vec::from_iter(line.split('|').map(|field| field.trim().replace(';', "\n")));
        assert!(VALID_MODULE.contains(&fields[1]), "valid.spvasm does not contain {:?}", fields[1]);
        inputs.push(VALID_MODULE.replacen(&fields[1], &fields[2], 1).into());
    }
    inputs.iter().map(|input| run_json_command(&["check", "--json"], input)).collect()
}

#[test]
fn subcommands_and_flags_are_stable() {
    insta::assert_snapshot!("cli", join_sorted(describe_command(&[])));
}

#[test]
fn reflect_keys_are_stable() {
    insta::assert_snapshot!("reflect_keys", describe_keys(&collect_reflect_outputs()));
}

#[test]
fn reflect_values_are_stable() {
    let documents = collect_reflect_outputs();
    let lines = documents.iter().flat_map(|document| list_descendants("", document)).filter_map(|(path, value)| {
        let (text, key) = (value.as_str()?, path.rsplit('.').next()?);
        let is_enumerated = [&ENUMERATED_KEYS[..], &ENUMERANT_KEYS].concat().contains(&key)
            || path == "summary.sections[].name"
            || path == "summary.opcodes[].name" && !text.starts_with("Op")
            // These two replace a size, offset or count.
            || matches!(text, "unknown" | "too large");
        is_enumerated.then(|| format!("{path} = {text}"))
    });
    insta::assert_snapshot!("reflect_values", join_sorted(lines));
}

#[test]
fn check_keys_are_stable() {
    insta::assert_snapshot!("check_keys", describe_keys(&collect_check_outputs()));
}

#[test]
fn check_rules_and_severities_are_stable() {
    let documents = collect_check_outputs();
    let problems = documents.iter().flat_map(|document| document["problems"].as_array().unwrap());
    let lines = problems.map(|problem| format!("rule = {}, severity = {}", problem["rule"], problem["severity"]));
    insta::assert_snapshot!("check_values", join_sorted(lines));
}
