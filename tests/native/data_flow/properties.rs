//! Compares traces of random programs with an interpreter that inlines every call and propagates sets of inputs.

use proptest::prelude::*;

use super::*;

const FUNCTION_COUNT: usize = 4;
const INPUTS: [&str; 4] = ["a", "b", "c", "d"];

/// Every variable is a `%Pairs`. Its four floats each have a bit mask of inputs.
type Value = [u8; 4];

/// The variables of a function: two globals, its pointer parameter and two locals.
type State = [Value; 5];
const PARAMETER: usize = 2;

/// A variable, and a float in it.
type Location = (usize, usize);

#[derive(Clone, Debug)]
enum Statement {
    Input(Location, usize),
    Add(Location, Location, Location),
    /// Copies the enclosing `%Pair` (depth 1) or variable (depth 0).
    Copy(Location, Location, usize),
    /// Passes a local or the parameter to a later function, and stores its result.
    Call(Location, usize, usize),
    If(Vec<Statement>),
    Loop(Vec<Statement>),
}

fn generate_statements() -> impl Strategy<Value = Vec<Statement>> {
    let location = || (0..5usize, 0..4usize);
    let simple = prop_oneof![
        (location(), 0..INPUTS.len()).prop_map(|(target, input)| Statement::Input(target, input)),
        (location(), location(), location()).prop_map(|(target, left, right)| Statement::Add(target, left, right)),
        (location(), location(), 0..2usize).prop_map(|(target, source, depth)| Statement::Copy(target, source, depth)),
        (location(), 1..3usize, PARAMETER..5)
            .prop_map(|(target, offset, argument)| Statement::Call(target, offset, argument)),
    ];
    let statement = simple.prop_recursive(2, 8, 3, |inner| {
        let body = prop::collection::vec(inner, 1..4);
        prop_oneof![body.clone().prop_map(Statement::If), body.prop_map(Statement::Loop)]
    });
    prop::collection::vec(statement, 3..10)
}

fn join_states(first: State, second: State) -> State {
    std::array::from_fn(|variable| std::array::from_fn(|float| first[variable][float] | second[variable][float]))
}

fn interpret(program: &[Vec<Statement>], function: usize, statements: &[Statement], mut state: State) -> State {
    for statement in statements {
        match *statement {
            Statement::Input((variable, float), input) => state[variable][float] = 1 << input,
            Statement::Add(target, left, right) => {
                state[target.0][target.1] = state[left.0][left.1] | state[right.0][right.1]
            }
            Statement::Copy(target, source, 0) => state[target.0] = state[source.0],
            Statement::Copy(target, source, _) => {
                let pair = state[source.0].as_chunks::<2>().0[source.1 / 2];
                state[target.0].as_chunks_mut().0[target.1 / 2] = pair;
            }
            Statement::Call(target, offset, argument) if function + offset < FUNCTION_COUNT => {
                let (callee, entry) = (function + offset, [state[0], state[1], state[argument], [0; 4], [0; 4]]);
                let exit = interpret(program, callee, &program[callee], entry);
                [state[0], state[1], state[argument]] = [exit[0], exit[1], exit[PARAMETER]];
                state[target.0][target.1] = exit[3][0];
            }
            Statement::Call(..) => {}
            Statement::If(ref body) => state = join_states(state, interpret(program, function, body, state)),
            Statement::Loop(ref body) => loop {
                let next = join_states(state, interpret(program, function, body, state));
                if std::mem::replace(&mut state, next) == next {
                    break;
                }
            },
        }
    }
    state
}

#[derive(Default)]
struct Emitter {
    source: String,
    function: usize,
}

impl Emitter {
    /// Returns the result ID of `instruction`.
    fn emit_value(&mut self, instruction: &str) -> String {
        let id = format!("%t{}", self.source.len());
        self.source += &format!("{id} = {instruction};");
        id
    }

    fn name_variable(&self, variable: usize) -> String {
        if variable < PARAMETER { format!("%global{variable}") } else { format!("%v{}_{variable}", self.function) }
    }

    fn emit_pointer(&mut self, (variable, float): Location, depth: usize) -> String {
        let class = if variable < PARAMETER { "private" } else { "local" };
        let (pointee, indices) =
            (["pairs", "pair", "float"][depth], [float / 2, float % 2].map(|index| format!("%u{index}")));
        self.emit_value(&format!(
            "OpAccessChain %{class}_{pointee} {} {}",
            self.name_variable(variable),
            indices[..depth].join(" ")
        ))
    }

    fn emit_load(&mut self, location: Location, depth: usize) -> String {
        let pointer = self.emit_pointer(location, depth);
        self.emit_value(&format!("OpLoad %{} {pointer}", ["Pairs", "Pair", "float"][depth]))
    }

    fn emit_statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            let (target, depth, value) = match *statement {
                Statement::Input(target, input) => (target, 2, format!("%{}", INPUTS[input])),
                Statement::Add(target, left, right) => {
                    let [left, right] = [left, right].map(|location| self.emit_load(location, 2));
                    (target, 2, self.emit_value(&format!("OpFAdd %float {left} {right}")))
                }
                Statement::Copy(target, source, depth) => (target, depth, self.emit_load(source, depth)),
                Statement::Call(target, offset, argument) if self.function + offset < FUNCTION_COUNT => {
                    let call =
                        format!("OpFunctionCall %float %f{} {}", self.function + offset, self.name_variable(argument));
                    (target, 2, self.emit_value(&call))
                }
                Statement::Call(..) => continue,
                Statement::If(ref body) | Statement::Loop(ref body) => {
                    let [header, then, merge] =
                        ["header", "then", "merge"].map(|name| format!("%{name}{}", self.source.len()));
                    self.source += &format!(
                        "OpBranch {header}; {header} = OpLabel; OpBranchConditional %true {then} {merge}; {then} = OpLabel;"
                    );
                    self.emit_statements(body);
                    let next = if matches!(statement, Statement::Loop(_)) { &header } else { &merge };
                    self.source += &format!("OpBranch {next}; {merge} = OpLabel;");
                    continue;
                }
            };
            let pointer = self.emit_pointer(target, depth);
            self.source += &format!("OpStore {pointer} {value};");
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn traces_match_an_inlining_interpreter(program in prop::collection::vec(generate_statements(), FUNCTION_COUNT)) {
        let mut emitter = Emitter::default();
        emitter.source += "%global0 = OpVariable %private_pairs Private; %global1 = OpVariable %private_pairs Private
            %type = OpTypeFunction %float %local_pairs;";
        let mut results = Vec::new();
        for (function, statements) in program.iter().enumerate() {
            emitter.function = function;
            emitter.source += &format!(
                "%f{function} = OpFunction %float None %type; %v{function}_2 = OpFunctionParameter %local_pairs
                %start{function} = OpLabel; %v{function}_3 = OpVariable %local_pairs Function
                %v{function}_4 = OpVariable %local_pairs Function;"
            );
            emitter.emit_statements(statements);
            if function == 0 {
                results.extend((0..20).map(|index| emitter.emit_load((index / 4, index % 4), 2)));
            }
            let result = emitter.emit_load((3, 0), 2);
            emitter.source += &format!("OpReturnValue {result}; OpFunctionEnd;");
        }
        let document = assemble_main(&emitter.source, "");
        let flow = DataFlow::new(document.analysis.clone());
        let uses = INPUTS.map(|input| flow.compute_slice_mask(get_index(&document, input)));
        let expected = interpret(&program, 0, &program[0], State::default());
        for (result, mask) in results.iter().zip(expected.as_flattened()) {
            let root = get_index(&document, &result[1..]);
            let sources = flow.compute_slice_mask(root);
            for (bit, input) in INPUTS.into_iter().enumerate() {
                let actual = [sources[get_index(&document, input)], uses[bit][root]];
                prop_assert_eq!(actual, [mask >> bit & 1 == 1; 2], "{} and {}", result, input);
            }
        }
    }
}
