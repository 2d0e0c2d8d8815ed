//! No files import each other, directly or in a ring.
//!
//! A file imports those that define what its paths name, so a re-export is seen through. Tests and
//! comments do not count. The source is read as tokens, which takes in every feature and the
//! arguments of macros.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

const ROOTS: [&str; 3] = ["src/lib.rs", "cli/src/lib.rs", "cli/src/main.rs"];

/// The segments of a path. A module is known by its path from the crate's root.
type Segments = Vec<String>;
/// For each file, the other files that it imports.
type Imports = BTreeMap<PathBuf, BTreeSet<PathBuf>>;

#[derive(Default)]
struct Module {
    file: PathBuf,
    /// Every path that the module spells out.
    paths: Vec<Segments>,
    /// The names that its `use` items bind, and what they stand for.
    bound: BTreeMap<String, Segments>,
}

struct Crate<'a> {
    read: &'a dyn Fn(&Path) -> Option<String>,
    directory: &'a Path,
    modules: BTreeMap<Segments, Module>,
}

fn is(token: Option<&TokenTree>, text: &str) -> bool {
    match token {
        Some(TokenTree::Ident(word)) => word == text,
        Some(TokenTree::Punct(mark)) => text.chars().eq([mark.as_char()]),
        _ => false,
    }
}

fn braced(token: &TokenTree) -> Option<TokenStream> {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some(group.stream()),
        _ => None,
    }
}

/// What follows an item or a statement.
fn after_item(tokens: &[TokenTree]) -> &[TokenTree] {
    let end = tokens.iter().position(|token| is(Some(token), ";") || braced(token).is_some());
    end.map_or(&[], |end| &tokens[end + 1..])
}

fn marks_a_test(attribute: &TokenTree) -> bool {
    let text = attribute.to_string().replace(' ', "");
    ["[test]", "[cfg(test)]", "[cfg(all(test,"].iter().any(|start| text.starts_with(start))
}

impl Module {
    /// Notes the paths of a tree such as `a::{b, c::d as e}`, and returns what follows it.
    fn take_tree<'t>(
        &mut self,
        mut path: Segments,
        mut tokens: &'t [TokenTree],
        binds: bool,
    ) -> &'t [TokenTree] {
        while let [TokenTree::Ident(segment), rest @ ..] = tokens {
            if path.is_empty() || segment != "self" {
                path.push(segment.to_string());
            }
            if !(is(rest.first(), ":") && is(rest.get(1), ":")) {
                if binds {
                    let alias = is(rest.first(), "as").then(|| rest[1].to_string());
                    self.bound.insert(alias.unwrap_or(path[path.len() - 1].clone()), path.clone());
                }
                if binds || path.len() > 1 {
                    self.paths.push(path);
                }
                return rest;
            }
            tokens = &rest[2..];
        }
        match tokens.first().and_then(braced) {
            Some(group) => {
                let group: Vec<_> = group.into_iter().collect();
                for branch in group.split(|token| is(Some(token), ",")).filter(|b| !b.is_empty()) {
                    self.take_tree(path.clone(), branch, binds);
                }
            }
            None => self.paths.push(path),
        }
        tokens
    }
}

impl Crate<'_> {
    fn add_module(&mut self, name: Segments, file: PathBuf, body: TokenStream) {
        self.modules.insert(name.clone(), Module { file, ..Module::default() });
        self.scan(&name, body);
    }

    fn add_file(&mut self, name: Segments, candidates: &[PathBuf]) {
        let found = candidates.iter().find_map(|file| Some((file, (self.read)(file)?)));
        let (file, source) = found.unwrap_or_else(|| panic!("none of {candidates:?} exists"));
        self.add_module(name, file.clone(), source.parse().unwrap());
    }

    fn scan(&mut self, name: &Segments, body: TokenStream) {
        let tokens: Vec<_> = body.into_iter().collect();
        let mut tokens = &tokens[..];
        while let [first, rest @ ..] = tokens {
            let module = self.modules.get_mut(name).unwrap();
            tokens = match (first, rest) {
                (_, [attribute, ..]) if is(Some(first), "#") && marks_a_test(attribute) => {
                    after_item(rest)
                }
                (TokenTree::Ident(word), _) if word == "use" => {
                    module.take_tree(Vec::new(), rest, true);
                    after_item(rest)
                }
                (TokenTree::Ident(word), [child, body, rest @ ..]) if word == "mod" => {
                    let (child, file) = ([name, &[child.to_string()][..]].concat(), &module.file);
                    let stem = self.directory.join(child.join("/"));
                    match braced(body).map(|body| (file.clone(), body)) {
                        Some((file, body)) => self.add_module(child, file, body),
                        None => {
                            self.add_file(child, &[stem.with_extension("rs"), stem.join("mod.rs")])
                        }
                    }
                    rest
                }
                (TokenTree::Ident(_), _) => module.take_tree(Vec::new(), tokens, false),
                (TokenTree::Group(group), _) => {
                    self.scan(name, group.stream());
                    rest
                }
                _ => rest,
            };
        }
    }

    /// The file that defines what `path` names in module `from`. For what another crate defines, it
    /// is the last file on the way there.
    fn defining_file(&self, from: &[String], path: &[String]) -> &Path {
        let module = &self.modules[from];
        let [first, rest @ ..] = path else { return &module.file };
        let child = [from, std::slice::from_ref(first)].concat();
        match (first.as_str(), module.bound.get(first)) {
            ("crate", _) => self.defining_file(&[], rest),
            ("self", _) => self.defining_file(from, rest),
            ("super", _) => self.defining_file(&from[..from.len() - 1], rest),
            _ if self.modules.contains_key(&child) => self.defining_file(&child, rest),
            (_, Some(meant)) if meant[0] != *first => {
                self.defining_file(from, &[meant, rest].concat())
            }
            _ => &module.file,
        }
    }
}

fn imports(root: &Path, read: &dyn Fn(&Path) -> Option<String>) -> Imports {
    let mut whole = Crate { read, directory: root.parent().unwrap(), modules: BTreeMap::new() };
    whole.add_file(Vec::new(), &[root.into()]);
    let mut imports = Imports::new();
    for (name, module) in &whole.modules {
        let files = module.paths.iter().map(|path| whole.defining_file(name, path));
        let others = files.filter(|&file| file != module.file).map(PathBuf::from);
        imports.entry(module.file.clone()).or_default().extend(others);
    }
    imports
}

/// The shortest ring through `start`, by a breadth-first search.
fn ring_through<'a>(start: &'a PathBuf, imports: &'a Imports) -> Option<Vec<&'a PathBuf>> {
    let (mut routes, mut seen) = (VecDeque::from([vec![start]]), BTreeSet::new());
    while let Some(route) = routes.pop_front() {
        for next in &imports[route[route.len() - 1]] {
            if next == start {
                return Some(route);
            } else if seen.insert(next) {
                routes.push_back([&route[..], &[next]].concat());
            }
        }
    }
    None
}

/// Each ring once, from its first file by name.
fn rings(imports: &Imports) -> BTreeSet<String> {
    let describe = |mut ring: Vec<&PathBuf>| {
        let first = (0..ring.len()).min_by_key(|&at| ring[at]).unwrap();
        ring.rotate_left(first);
        let names: Vec<_> = ring.iter().map(|file| file.display().to_string()).collect();
        names.join(" -> ").replace('\\', "/")
    };
    imports.keys().filter_map(|file| ring_through(file, imports)).map(describe).collect()
}

#[test]
fn no_files_import_each_other() {
    let read = |file: &Path| std::fs::read_to_string(file).ok();
    let found = ROOTS.iter().flat_map(|root| rings(&imports(root.as_ref(), &read)));
    let found: Vec<_> = found.collect();
    assert!(found.is_empty(), "these files import each other:\n{}", found.join("\n"));
}

#[test]
fn a_ring_is_found_however_it_is_spelt() {
    let rings_with = |last: &str| {
        let files = [
            ("s/lib.rs", "mod a; mod b; pub use {a::A as Renamed, b::c::C};"),
            ("s/a.rs", "use crate::b::B; pub struct A;"),
            ("s/b/mod.rs", "pub mod c; pub struct B(c::C);"),
            ("s/b/c.rs", last),
        ];
        let read = |file: &Path| {
            files.iter().find(|(name, _)| Path::new(name) == file).map(|found| found.1.into())
        };
        Vec::from_iter(rings(&imports("s/lib.rs".as_ref(), &read)))
    };
    for source in [
        "use crate::Renamed;",
        "use {core::fmt, crate::{a::{self, A}}};",
        "use super::super::a::*;",
        "fn f() { g!(crate::a::A::<u8>::new()) }",
        "mod inner { use super::super::super::Renamed; }",
        "#[cfg(test)] use core::fmt; use crate::a;",
    ] {
        assert_eq!(rings_with(source), ["s/a.rs -> s/b/mod.rs -> s/b/c.rs"], "{source}");
    }
    assert_eq!(rings_with("use super::B;"), ["s/b/c.rs -> s/b/mod.rs"]);
    for source in [
        "/// [`crate::a::A`]\npub(super) struct C; // super::B",
        "#[cfg(test)] mod tests { use crate::a::A; }",
        "#[test] fn t() { crate::a::A; }",
        "pub struct C(Option<Box<crate::C>>);",
    ] {
        assert_eq!(rings_with(source), [""; 0], "{source}");
    }
}
