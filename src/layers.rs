//! A test that imports point down the list of modules, and that no siblings import each other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// From the top down. Modules on one line may use each other, but not in a circle.
const LAYERS: &[&str] = &[
    "sim reference",
    "cli",
    "setup doctor share",
    "mcp browser",
    "session",
    "relay",
    "host bridge",
    "router",
    "link",
    "net",
    "script",
    "tools action_log",
    "wire config",
    "files ids rules memory pdf",
];

type Module = Vec<String>;

/// The source of every module below `folder`, without its tests.
fn read_modules(folder: &Path, module: &Module, found: &mut BTreeMap<Module, String>) {
    for path in folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let inner = Module::from_iter(
            module
                .iter()
                .cloned()
                .chain((name != "mod").then(|| name.clone())),
        );
        if name == "tests" || name == "layers" {
            continue;
        }
        if path.is_dir() {
            read_modules(&path, &inner, found);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let source = std::fs::read_to_string(path).unwrap();
            let code = source
                .split("#[cfg(test)]\nmod tests {")
                .next()
                .unwrap()
                .lines();
            found.insert(
                inner,
                code.filter(|line| !line.trim_start().starts_with("//"))
                    .collect::<Vec<_>>()
                    .join("\n"),
            );
        }
    }
}

/// The first name of each path that follows `prefix`, also inside braces.
fn names_after<'a>(source: &'a str, prefix: &str) -> Vec<&'a str> {
    let word = |text: &'a str| {
        text.trim_start()
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .next()
            .unwrap()
    };
    let mut names = Vec::new();
    for rest in source.split(prefix).skip(1) {
        names.push(word(rest));
        let mut depth = 0;
        for (at, mark) in rest.char_indices() {
            depth += i32::from(mark == '{') - i32::from(mark == '}');
            match (depth, mark) {
                (0, _) => break,
                (1, '{' | ',') => names.push(word(&rest[at + 1..])),
                _ => {}
            }
        }
    }
    names
}

/// For each module, the siblings that it or a module inside it uses.
fn uses_among_siblings() -> BTreeMap<Module, BTreeSet<Module>> {
    let mut modules = BTreeMap::new();
    read_modules(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("src"),
        &Module::new(),
        &mut modules,
    );
    let mut uses: BTreeMap<Module, BTreeSet<Module>> = BTreeMap::new();
    for (module, source) in &modules {
        for depth in 0..module.len() {
            let (parent, user) = (&module[..depth], module[..=depth].to_vec());
            let absolute = String::from_iter(parent.iter().map(|name| format!("{name}::")));
            let mut names = names_after(source, &format!("crate::{absolute}"));
            let relative = format!("\nuse {}", "super::".repeat(module.len() - depth));
            names.extend(names_after(source, &relative));
            for name in names {
                let sibling = [parent, &[name.to_owned()]].concat();
                if sibling != user && modules.contains_key(&sibling) {
                    uses.entry(user.clone()).or_default().insert(sibling);
                }
            }
        }
    }
    uses
}

#[test]
fn imports_point_down_and_form_no_circle() {
    let uses = uses_among_siblings();
    assert!(uses[&vec!["session".to_owned()]].contains(&vec!["relay".to_owned()]));
    let layer = |module: &Module| {
        LAYERS
            .iter()
            .position(|line| line.split(' ').any(|name| name == module[0]))
    };
    let mut faults = Vec::new();
    for (user, used) in &uses {
        let upward = used.iter().filter(|used| layer(used) < layer(user));
        faults.extend(upward.map(|used| format!("{} imports {}", user[0], used[0])));
        let (mut reached, mut next) = (BTreeSet::new(), Vec::from_iter(used));
        while let Some(module) = next.pop() {
            next.extend(
                uses.get(module)
                    .into_iter()
                    .flatten()
                    .filter(|used| reached.insert(*used)),
            );
        }
        faults.extend(
            reached
                .contains(user)
                .then(|| format!("{} is in a circle", user.join("::"))),
        );
    }
    assert_eq!(faults, [""; 0]);
}
