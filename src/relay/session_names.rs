//! The id by which a browser knows a named session.
//!
//! A name means the same session on every machine, with two exceptions. The names `shell` and
//! `shell:…`, which commands take unasked, are each machine's own. On a paired machine every name is,
//! and the host holds it to that. The id is the same on both paths, so a session keeps its tabs when it
//! fails over.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use crate::config::{self, Settings};
use crate::link::sealed::joined::Joined;
use crate::{files, ids, net};

const SHELL: &str = "shell";

/// The name's start follows its hash, for the extension to show to the person.
/// It reads files, so call it off the runtime's thread.
pub(crate) fn scope_id(name: &str, settings: &Settings) -> String {
    let keys = settings.pairing_file.as_deref();
    let hash = |text: &str| ids::sha256_hex(text.as_bytes());
    let digits = match keys.and_then(|path| Joined::load(path).ok()) {
        Some(joined) => joined.key.pin.tag() + &hash(name)[16..],
        None if name.split(':').next() == Some(SHELL) => {
            let machine = machine_id().map_or_else(|_| net::computer_name(), |machine| machine.id);
            hash(&format!("{machine}\n{name}"))
        }
        None => hash(name),
    };
    format!("named-{digits:.32}-{name:.32}")
}

/// The same for each relay that an agent starts: a client starts its server again in the same folder.
pub(super) fn agent_key() -> String {
    let folder = std::env::current_dir().unwrap_or_default();
    let marks = format!("{}\n{}", net::computer_name(), folder.display());
    format!("{:.16}", ids::sha256_hex(marks.as_bytes()))
}

#[derive(Serialize, Deserialize)]
struct MachineId {
    version: u32,
    id: String,
}

/// A random id, made at first use. A computer's name would not do: it can change with its network.
fn machine_id() -> io::Result<MachineId> {
    let folder = files::data_dir()?;
    let path = folder.join("machine-id");
    let read = || {
        Ok(serde_json::from_str::<MachineId>(&config::read_text(
            &path,
        )?)?)
    };
    match read() {
        Err(error) if io::Error::kind(&error) == io::ErrorKind::NotFound => {}
        found => return found,
    }
    files::create_private_dir(&folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(&folder)?;
    let id = ids::random_hex(16);
    draft.write_all(&serde_json::to_vec(&MachineId { version: 1, id })?)?;
    // Of two first runs at once, one makes the file and both read it.
    let _ = draft.persist_noclobber(&path);
    read()
}
