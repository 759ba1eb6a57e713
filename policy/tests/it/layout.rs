//! Checks on the source itself, which no compiler makes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn source_under(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source_under(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

/// For each module in `folder`, its siblings that it names by a path that begins with one of `roots`.
fn imports(folder: &str, roots: &[&str]) -> BTreeMap<String, BTreeSet<String>> {
    let paths = fs::read_dir(in_repository(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut modules =
        BTreeMap::from_iter(paths.map(|path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), path)));
    modules.retain(|name, _| !["lib", "main", "mod"].contains(&name.as_str()));
    let siblings = |name: &String, path: &Path| {
        let source = source_under(path);
        let roots = roots.iter().copied().chain(path.is_file().then_some("super::"));
        let paths = Vec::from_iter(roots.flat_map(|root| source.split(root).skip(1)));
        let named = paths.iter().flat_map(|rest| match rest.strip_prefix('{') {
            Some(list) => Vec::from_iter(list.split('}').next().unwrap().split(',').map(str::trim)),
            None => vec![rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()],
        });
        named.filter(|other| other != name && modules.contains_key(*other)).map(str::to_owned).collect()
    };
    modules.iter().map(|(name, path)| (name.clone(), siblings(name, path))).collect()
}

#[test]
fn imports_run_one_way() {
    for (folder, root) in [("policy/src", "crate::"), ("server/src/engine", "crate::engine::"), ("app/src", "crate::")]
    {
        let mut left = imports(folder, &[root]);
        assert!(left.values().any(|imported| !imported.is_empty()), "no import was found in {folder}");
        while let Some(lowest) = left.keys().find(|name| left[*name].iter().all(|other| !left.contains_key(other))) {
            left.remove(&lowest.clone());
        }
        assert!(left.is_empty(), "some of these modules of {folder} import each other: {left:#?}");
    }
}

#[test]
fn every_planted_fault_still_fits_the_code() {
    let faults: Vec<Value> =
        serde_json::from_str(&source_under(&in_repository("policy/tests/planted-faults.json"))).unwrap();
    for fault in faults {
        let source = source_under(&in_repository("policy/src").join(fault["file"].as_str().unwrap()));
        assert_eq!(source.matches(fault["right"].as_str().unwrap()).count(), 1, "{fault:#}");
    }
}
