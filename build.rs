//! Puts the extension's files together where `include_dir!` embeds them. Their `build.js` holds a hash
//! of the others, by which a running extension notices an upgrade. `linking` lays out the program.

mod linking;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Each folder, with its place in the extension. `dist` is the bundled TypeScript, which is committed so
/// that building needs no Node.
const PARTS: [(&str, &str); 3] = [
    ("extension/static", ""),
    ("extension/dist", ""),
    ("extension/src/tools/definitions", "definitions"),
];

fn main() -> io::Result<()> {
    let out = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    let out = PathBuf::from(out);
    linking::arrange(&out)?;
    let copy = out.join("extension");
    if copy.exists() {
        fs::remove_dir_all(&copy)?;
    }
    let mut hasher = DefaultHasher::new();
    for (folder, place) in PARTS {
        println!("cargo::rerun-if-changed={folder}");
        copy_folder(Path::new(folder), &copy.join(place), &mut hasher)?;
    }
    let build = format!("export const BUILD = \"{:016x}\";\n", hasher.finish());
    fs::write(copy.join("build.js"), build)
}

fn copy_folder(from: &Path, to: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    fs::create_dir_all(to)?;
    let mut entries = fs::read_dir(from)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let name = entry.file_name();
        if name.as_encoded_bytes().starts_with(b".") {
            continue;
        }
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &to.join(name), hasher)?;
        } else {
            (&name, fs::read(entry.path())?).hash(hasher);
            fs::copy(entry.path(), to.join(name))?;
        }
    }
    Ok(())
}
