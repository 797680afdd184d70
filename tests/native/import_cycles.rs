//! Finds import cycles between the files in `src/`.
//!
//! A path imports the file that defines its item, after any re-exports. `mod` declarations and `pub use` lines are not
//! imports. Method calls, and paths that a macro assembles from its arguments, are not visible to this analysis.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::Path;

/// The segments of a path, such as `["crate", "module", "Id"]`.
type ItemPath<'a> = Vec<&'a str>;

/// Returns the text of each Rust file under `root`, by its path relative to `root`.
pub fn read_source_files(root: &Path) -> BTreeMap<String, String> {
    let (mut files, mut directories) = (BTreeMap::new(), vec![root.to_path_buf()]);
    while let Some(directory) = directories.pop() {
        for path in directory.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                directories.push(path);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                let name = path.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/");
                files.insert(name, std::fs::read_to_string(path).unwrap());
            }
        }
    }
    files
}

fn is_identifier_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Returns the length of the comment, string or character literal at the start of `text`, if there is one.
fn measure_comment_or_literal(text: &str) -> Option<usize> {
    let find_end = |start: usize, terminator: &str| Some(start + text[start..].find(terminator)? + terminator.len());
    if let Some(raw) = text.strip_prefix('r').or(text.strip_prefix("br")) {
        let hashes = &raw[..raw.find(|character| character != '#')?];
        let content = raw[hashes.len()..].strip_prefix('"')?;
        return find_end(text.len() - content.len(), &format!("\"{hashes}"));
    }
    match text.as_bytes() {
        [b'/', b'/', ..] => find_end(2, "\n").or(Some(text.len())),
        [b'/', b'*', ..] => find_end(2, "*/"),
        [b'"', content @ ..] => {
            let mut is_escaped = false;
            let is_closing_quote = |byte: &u8| {
                let is_closing = *byte == b'"' && !is_escaped;
                is_escaped = *byte == b'\\' && !is_escaped;
                is_closing
            };
            content.iter().position(is_closing_quote).map(|offset| offset + 2)
        }
        [b'\'', b'\\', ..] => find_end(3, "'"),
        // A lifetime has no closing quote.
        [b'\'', ..] => text.char_indices().nth(2).filter(|(_, last)| *last == '\'').map(|(offset, _)| offset + 1),
        _ => None,
    }
}

/// Returns the identifiers and punctuation of `text`.
fn tokenize(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let skipped_length = measure_comment_or_literal(text).or(first.is_whitespace().then_some(first.len_utf8()));
        let length =
            skipped_length.unwrap_or_else(|| match text.find(|character| !is_identifier_character(character)) {
                Some(0) if text.starts_with("::") => 2,
                Some(0) => first.len_utf8(),
                end => end.unwrap_or(text.len()),
            });
        tokens.extend(skipped_length.is_none().then_some(&text[..length]));
        text = &text[length..];
    }
    tokens
}

/// Returns the name and path of each leaf of a `use` tree. The name of a glob is `*`.
fn parse_use_tree<'a>(tokens: &[&'a str]) -> Vec<(&'a str, ItemPath<'a>)> {
    let (mut leaves, mut prefix_lengths, mut path) = (Vec::new(), vec![0], Vec::new());
    let (mut name, mut is_alias) = (None, false);
    for &token in tokens.iter().chain(&[","]) {
        match token {
            "::" => {}
            "as" => is_alias = true,
            "{" => prefix_lengths.push(path.len()),
            "," | "}" => {
                leaves.extend(name.take().map(|name| (name, path.clone())));
                prefix_lengths.pop_if(|_| token == "}");
                path.truncate(*prefix_lengths.last().unwrap());
            }
            "self" if !path.is_empty() => name = path.last().copied(),
            _ => {
                name = Some(token);
                path.extend((!std::mem::take(&mut is_alias) && token != "*").then_some(token));
            }
        }
    }
    leaves
}

#[derive(Default)]
struct SourceFile<'a> {
    name: &'a str,
    /// The names that `use` declarations bind, whether public or private.
    bindings: Vec<(&'a str, ItemPath<'a>)>,
    /// The paths of private `use` declarations, and every other path or identifier in the code.
    references: Vec<ItemPath<'a>>,
    defined_names: BTreeSet<&'a str>,
}

impl<'a> SourceFile<'a> {
    fn parse(name: &'a str, text: &'a str) -> Self {
        let (tokens, mut file) = (tokenize(text), Self { name, ..Self::default() });
        // For each open brace, whether it starts an inline module, in which `super` means this file.
        let (mut braces, mut index) = (Vec::new(), 0);
        while let Some(&token) = tokens.get(index) {
            let (before, after) = (&tokens[..index], &tokens[index + 1..]);
            let is_in_inline_module = braces.contains(&true);
            let rebase_path = |mut path: ItemPath<'a>| {
                if is_in_inline_module && path[0] == "super" {
                    path[0] = "self";
                }
                path
            };
            match token {
                "{" => braces.push(matches!(before, [.., "mod", _])),
                "}" => _ = braces.pop(),
                // Neither a `use<..>` bound nor the HTML attribute `data-use` in a macro is a declaration.
                "use" if after[0] != "<" && !matches!(before, [.., "-"]) => {
                    let length = after.iter().position(|token| *token == ";").unwrap();
                    let is_public = matches!(before, [.., "pub" | ")"]);
                    for (name, path) in parse_use_tree(&after[..length]) {
                        file.references.extend((!is_public).then(|| rebase_path(path.clone())));
                        file.bindings.push((name, rebase_path(path)));
                    }
                    index += length;
                }
                _ if !token.starts_with(is_identifier_character) || matches!(before, [.., "::" | "mod"]) => {}
                _ if matches!(before, [.., "fn" | "struct" | "enum" | "trait" | "type" | "const" | "static"]) => {
                    file.defined_names.extend(braces.is_empty().then_some(token));
                }
                _ => {
                    let pairs = after.as_chunks().0.iter();
                    let segments = pairs.map_while(|[separator, segment]| (*separator == "::").then_some(*segment));
                    let path = Vec::from_iter([token].into_iter().chain(segments));
                    // A lowercase identifier alone may be a field or a variable.
                    if path.len() > 1 || token.starts_with(char::is_uppercase) {
                        file.references.push(rebase_path(path));
                    }
                }
            }
            index += 1;
        }
        file
    }
}

/// The files by module path. A binary's modules start with the name of its directory.
struct ModuleTree<'a>(BTreeMap<ItemPath<'a>, SourceFile<'a>>);

enum Target<'a> {
    Module(ItemPath<'a>),
    /// An item that is defined in the module with this path.
    Item(ItemPath<'a>),
}

impl<'a> ModuleTree<'a> {
    fn new(files: &'a BTreeMap<String, String>) -> Self {
        let parse_file = |(name, text): (&'a String, &'a String)| {
            let mut module = Vec::from_iter(name.trim_end_matches(".rs").split('/'));
            module.pop_if(|stem| ["mod", "lib", "main"].contains(stem));
            (module, SourceFile::parse(name, text))
        };
        Self(files.iter().map(parse_file).collect())
    }

    fn get_crate_root(&self, module: &[&'a str]) -> ItemPath<'a> {
        let is_binary = |name: &&str| self.0.get(&[*name][..]).is_some_and(|file| file.name.ends_with("/main.rs"));
        Vec::from_iter(module.first().copied().filter(is_binary))
    }

    /// Returns `None` if `path`, as written in `module`, is outside the package. `depth` counts re-exports.
    fn resolve_path(&self, module: &[&'a str], path: &[&'a str], depth: usize) -> Option<Target<'a>> {
        const MAX_DEPTH: usize = 8;
        let mut current = module.to_vec();
        for (segment_index, &segment) in path.iter().enumerate() {
            match segment {
                "crate" => current = self.get_crate_root(module),
                "spvscope" => current.clear(),
                "super" => _ = current.pop(),
                "self" => {}
                _ => {
                    let (file, child) = (self.0.get(&current)?, [&current[..], &[segment]].concat());
                    let is_last = segment_index + 1 == path.len();
                    // A module and a function may have the same name.
                    if is_last && file.defined_names.contains(segment) {
                        return Some(Target::Item(current));
                    }
                    let bindings = file.bindings.iter().filter(|(name, _)| *name == segment && depth < MAX_DEPTH);
                    let is_child = self.0.contains_key(&child);
                    let mut bound_paths = bindings.map(|(_, path)| path).filter(|_| is_last || !is_child).peekable();
                    let target = if bound_paths.peek().is_some() {
                        bound_paths.find_map(|path| self.resolve_path(&current, path, depth + 1))?
                    } else if is_child {
                        Target::Module(child)
                    } else if let Some(source) = self.find_glob_source(&current, segment, depth) {
                        Target::Item(source)
                    } else {
                        return (segment_index > 0).then_some(Target::Item(current));
                    };
                    let Target::Module(next) = target else { return Some(target) };
                    current = next;
                }
            }
        }
        Some(Target::Module(current))
    }

    /// Returns the module from which a glob in `module` imports the item `name`.
    fn find_glob_source(&self, module: &[&'a str], name: &str, depth: usize) -> Option<ItemPath<'a>> {
        let globs = self.0[module].bindings.iter().filter(|(bound_name, _)| *bound_name == "*" && depth < 3);
        globs.into_iter().find_map(|(_, path)| match self.resolve_path(module, path, depth + 1)? {
            Target::Module(source) if self.0[&source].defined_names.contains(name) => Some(source),
            _ => None,
        })
    }

    /// Returns the files that each file imports.
    fn list_imports(&self) -> BTreeMap<&'a str, BTreeSet<&'a str>> {
        let list_file_imports = |(module, file): (&ItemPath<'a>, &SourceFile<'a>)| {
            let references = BTreeSet::from_iter(&file.references).into_iter();
            let imports = references.filter_map(|path| match self.resolve_path(module, path, 0)? {
                Target::Item(source) if source != *module => Some(self.0[&source].name),
                _ => None,
            });
            (file.name, imports.collect())
        };
        self.0.iter().map(list_file_imports).collect()
    }
}

/// Returns the shortest cycle through each file that is in one, such as "a.rs -> b.rs".
fn find_cycles(imports: &BTreeMap<&str, BTreeSet<&str>>) -> Vec<String> {
    let find_cycle = |start: &&str| {
        let (mut paths, mut visited) = (VecDeque::from([vec![*start]]), BTreeSet::new());
        while let Some(mut path) = paths.pop_front() {
            let imported = &imports[path.last()?];
            if imported.contains(start) {
                let first_index = (0..path.len()).min_by_key(|index| path[*index])?;
                path.rotate_left(first_index);
                return Some(path.join(" -> "));
            }
            paths.extend(
                imported.iter().filter(|next| visited.insert(**next)).map(|next| [&path[..], &[*next]].concat()),
            );
        }
        None
    };
    BTreeSet::from_iter(imports.keys().filter_map(find_cycle)).into_iter().collect()
}

#[test]
fn source_files_have_no_import_cycle() {
    let files = read_source_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let imports = ModuleTree::new(&files).list_imports();
    assert!(imports.values().map(BTreeSet::len).sum::<usize>() > 2 * files.len());
    assert_eq!(find_cycles(&imports), Vec::<String>::new());
}

#[test]
fn every_form_of_import_closes_a_cycle() {
    let cases = [
        ("use super::Left;", true),
        ("use crate::{outer::{self, Left as Alias}};", true),
        ("use crate::outer; fn run() { outer::Left::new(); }", true),
        ("use super::left::*; fn run(_: Left) {}", true),
        ("fn run<'a>(_: &'a u8) { '\"'; super::left::Left::new(); }", true),
        ("fn run() { html! { <a data-use={super::Left::new()} /> } }", true),
        ("use crate::Exported;", true),
        ("mod tests { use super::super::Left; }", true),
        ("mod tests { use super::Left; }", false),
        ("pub use super::Left;", false),
        ("// super::Left\nconst TEXT: [&str; 2] = [\"\\\" super::Left\", r#\"\" super::Left\"#];", false),
    ];
    for (code, has_cycle) in cases {
        let files = [
            ("lib.rs", "mod outer; pub use outer::Left as Exported;"),
            ("outer/mod.rs", "mod left; mod right; pub use left::Left; pub(crate) use self::right::Right;"),
            ("outer/left.rs", "use super::Right; pub struct Left;"),
            ("outer/right.rs", &format!("pub struct Right; {code}")),
        ];
        let files = BTreeMap::from(files.map(|(name, text)| (name.into(), text.into())));
        let expected = Vec::from_iter(has_cycle.then_some("outer/left.rs -> outer/right.rs"));
        assert_eq!(find_cycles(&ModuleTree::new(&files).list_imports()), expected, "{code}");
    }
}
