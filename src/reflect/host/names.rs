//! Sanitizes a module's names for use as identifiers and in comments, so that they cannot inject code.

use hashbrown::HashMap;

/// The keywords of C, C++ and Rust, their primitive types, and the macros that compilers and our headers define.
const RESERVED_WORDS: &str = "NDEBUG NULL Self abstract alignas alignof and and_eq as asm assert async auto await become \
    bitand bitor bool box break case catch char class co_await co_return co_yield compl concept const const_cast \
    consteval constexpr constinit continue contract_assert core crate decltype default delete do double dyn \
    dynamic_cast else enum explicit export extern f32 f64 false far final float fn for friend gen goto i16 i32 i386 \
    i64 i8 if impl in inline int isize let linux long loop macro match mod move mut mutable namespace near new \
    noexcept not not_eq nullptr offsetof operator or or_eq override priv private protected pub public ref register \
    reinterpret_cast requires restrict return self short signed sizeof static static_assert static_cast std struct \
    super switch template this thread_local throw trait true try type typedef typeid typename typeof typeof_unqual \
    u16 u32 u64 u8 union unix unreachable unsafe unsigned unsized use using usize virtual void volatile where while \
    xor xor_eq yield";

/// The identifiers in one scope, each with the number of its duplicates.
#[derive(Default)]
pub struct NameScope(HashMap<String, usize>);

impl NameScope {
    /// Returns a valid identifier, based on `requested`, that is unique in this scope.
    pub fn assign_name(&mut self, requested: &str) -> String {
        let mut characters = Vec::from_iter(
            requested.chars().map(|character| if character.is_ascii_alphanumeric() { character } else { '_' }),
        );
        // C++ reserves every name with two adjacent underscores, and C those that start with one and a capital.
        characters.dedup_by(|current, previous| (*current, *previous) == ('_', '_'));
        let needs_prefix = matches!(characters[..], [] | ['_'] | ['0'..='9', ..] | ['_', 'A'..='Z', ..]);
        let mut name = String::from_iter(needs_prefix.then_some('m').into_iter().chain(characters));
        if is_standard_name(&name) || name.len() <= 16 && RESERVED_WORDS.split(' ').any(|word| word == name) {
            name.push('_');
        }
        while let Some(duplicate_count) = self.0.get_mut(&name) {
            *duplicate_count += 1;
            name = format!("{}_{duplicate_count}", name.trim_end_matches('_'));
        }
        self.0.insert(name.clone(), 0);
        name
    }
}

/// Whether `name` has the form of a type or a macro of `<stdint.h>` or `<stddef.h>`, or of a C++ character type.
fn is_standard_name(name: &str) -> bool {
    const PREFIXES: [&str; 12] =
        ["char", "errno", "int", "max_align", "nullptr", "ptrdiff", "rsize", "sig", "size", "uint", "wchar", "wint"];
    ["_t", "_C", "_MAX", "_MIN", "_WIDTH"].iter().any(|suffix| name.ends_with(suffix))
        && PREFIXES
            .iter()
            .any(|prefix| name.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix)))
}

/// Replaces every character that could end a line comment or continue it onto the next line.
pub fn sanitize_comment(text: &str) -> String {
    text.chars()
        .map(
            |character| {
                if character.is_alphanumeric() || " _.,:<>[]()*%-…".contains(character) { character } else { '_' }
            },
        )
        .collect()
}
