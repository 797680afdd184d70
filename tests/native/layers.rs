use std::fs;
use std::path::{Path, PathBuf};

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

/// The modules that follow `crate::` in a text, alone or in braces.
fn imports<'a>(text: &'a str, modules: &[&str]) -> Vec<&'a str> {
    let words = |rest: &'a str| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').collect(),
        None => vec![rest],
    };
    let names = text.split("crate::").skip(1).flat_map(words);
    names
        .filter_map(|name| {
            name.trim_start().split(|character: char| !character.is_alphanumeric() && character != '_').next()
        })
        .filter(|name| modules.contains(name))
        .collect()
}

#[test]
fn modules_keep_to_the_layers_in_the_architecture_page() {
    let rows = include_str!("../../docs/architecture.md").lines().filter_map(|line| {
        let mut cells = line.strip_prefix("| ")?.split(" | ");
        Some((cells.next()?.parse::<usize>().ok()?, cells.next()?))
    });
    let layers = Vec::from_iter(
        rows.flat_map(|(layer, names)| names.split(", ").map(move |name| (name.trim_matches('`'), layer))),
    );
    let modules = Vec::from_iter(layers.iter().map(|(name, _)| *name));
    let layer_of = |module: &str| {
        layers.iter().find(|(name, _)| *name == module).unwrap_or_else(|| panic!("{module} has no layer")).1
    };

    let (root, mut edges) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Vec::new());
    for file in sources(&root).iter().filter(|file| !file.ends_with("lib.rs") && !file.ends_with("main.rs")) {
        let module = file.strip_prefix(&root).unwrap().iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        let text = fs::read_to_string(file).unwrap();
        let code = String::from_iter(text.lines().filter(|line| !line.trim_start().starts_with("//")));
        for imported in imports(&code, &modules).into_iter().filter(|imported| *imported != module) {
            assert!(layer_of(imported) <= layer_of(module), "{} imports {imported}", file.display());
            edges.push((module.to_string(), imported.to_string()));
        }
        assert!(
            module == "ui" || !code.contains("web_sys") && !code.contains("yew::"),
            "{} knows the DOM",
            file.display()
        );
        assert!(module == "cli" || !code.contains("std::fs"), "{} knows the file system", file.display());
    }
    assert!(edges.len() > 100);
    // Without a cycle, there is always a module that imports none of those that are left.
    while let Some((_, leaf)) = edges.iter().find(|(_, to)| !edges.iter().any(|(from, _)| from == to)).cloned() {
        edges.retain(|(_, to)| *to != leaf);
    }
    assert_eq!(edges, []);
}
