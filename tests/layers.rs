//! Each module uses only those that `src/lib.rs` declares before it. Unit tests may use any.
//! Within `ui`, the modules import each other in no circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

fn shipped_sources(folder: &Path) -> Vec<PathBuf> {
    if !folder.is_dir() {
        return vec![folder.with_extension("rs")];
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.file_stem().is_some_and(|stem| stem == "tests") {
            continue;
        } else if path.is_dir() {
            files.extend(shipped_sources(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files
}

fn first_name(path: &str) -> &str {
    let mut names = path
        .trim_start()
        .split(|c: char| !c.is_alphanumeric() && c != '_');
    names.next().unwrap_or_default()
}

fn code_of(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    let is_code = |line: &&str| !line.trim_start().starts_with("//");
    text.lines().filter(is_code).collect()
}

/// The name after each `prefix`, or each name at the top of a `{...}` group after it.
fn names_after<'a>(prefix: &str, code: &'a str) -> Vec<&'a str> {
    let mut roots = Vec::new();
    for path in code.split(prefix).skip(1) {
        let mut depth = 0;
        roots.push(first_name(path));
        for (at, c) in path.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (0, _) => break,
                (1, '{' | ',') => roots.push(first_name(&path[at + 1..])),
                _ => {}
            }
        }
    }
    roots.retain(|root| !root.is_empty());
    roots
}

#[test]
fn plain_and_grouped_paths_are_both_seen() {
    let code = "use crate::{sim::{a, b}, ui}; fn f() { crate::js::g() }";
    assert_eq!(names_after("crate::", code), ["sim", "ui", "js"]);
}

#[test]
fn modules_depend_one_way() {
    let lib = fs::read_to_string("src/lib.rs").unwrap();
    let declared = lib.lines().filter_map(|line| line.strip_prefix("mod "));
    let layers: Vec<&str> = declared
        .map(first_name)
        .filter(|name| *name != "testing")
        .collect();
    assert_eq!(layers.first(), Some(&"pattern"));
    let place = |name| layers.iter().position(|layer| *layer == name).unwrap();
    for timeless in ["topology", "analysis", "interop"] {
        assert!(place(timeless) < place("sim"), "{timeless} knows no clock");
    }

    let mut upward = Vec::new();
    for (index, layer) in layers.iter().enumerate() {
        for file in shipped_sources(&Path::new("src").join(layer)) {
            for root in names_after("crate::", &code_of(&file)) {
                // The crate's root re-exports the types of `api`.
                let module = if root.starts_with(char::is_uppercase) {
                    "api"
                } else {
                    root
                };
                if layers[index + 1..].contains(&module) {
                    upward.push(format!("{} uses {module}", file.display()));
                }
            }
        }
    }
    assert!(upward.is_empty(), "{upward:#?}");
}

type Imports = BTreeMap<String, BTreeSet<String>>;

/// What is left after taking away, again and again, each module that imports none of those left.
fn caught_in_circles(mut imports: Imports) -> Imports {
    loop {
        let left: BTreeSet<String> = imports.keys().cloned().collect();
        imports.retain(|module, used| {
            used.retain(|other| other != module && left.contains(other));
            !used.is_empty()
        });
        if imports.len() == left.len() {
            return imports;
        }
    }
}

#[test]
fn a_circle_is_found() {
    let pairs = [("a", "b"), ("b", "a"), ("c", "c"), ("d", "c")];
    let imports = pairs.map(|(from, to)| (from.into(), [to.into()].into()));
    assert!(caught_in_circles(imports.into()).keys().eq(["a", "b"]));
}

#[test]
fn the_modules_of_the_page_import_each_other_in_no_circle() {
    let mut imports = Imports::new();
    for file in shipped_sources(Path::new("src/ui")) {
        let path = file.strip_prefix("src/ui").unwrap().with_extension("");
        let mut parts: Vec<&str> = path.iter().filter_map(|part| part.to_str()).collect();
        parts.retain(|part| *part != "mod");
        let Some(module) = parts.first() else {
            continue;
        };
        let code = code_of(&file);
        let mut names = names_after("ui::", &code);
        names.extend(names_after(&"super::".repeat(parts.len()), &code));
        // `ui` re-exports the types of `handle`.
        let owner = |name: &str| match name.starts_with(char::is_uppercase) {
            true => "handle".to_string(),
            false => name.to_string(),
        };
        let used = imports.entry(module.to_string()).or_default();
        used.extend(names.into_iter().map(owner));
    }
    assert!(imports["panel"].contains("course") && imports["course"].contains("handle"));
    assert_eq!(caught_in_circles(imports), Imports::new());
}
