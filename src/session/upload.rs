//! Reads the files of `file_upload` on the agent's side, where its paths mean something.
//!
//! A page can talk a model into uploading a secret. So a file is refused if its name, or the name
//! that it links to, is one under which credentials are kept, or if it is a hard link, which could
//! be such a file under any name. No list of names is complete, so a file from outside the
//! agent's own `places` is marked, and the extension asks the person before a page gets it.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::places::{Place, Places};

/// The most files and folders that one call looks at. It also ends a circle of links.
const MAX_ENTRIES: usize = 1000;
/// The most bytes that one call uploads, over all its files and steps.
const MAX_BYTES: u64 = 10 << 20;

const SECRET_FOLDERS: &[&str] = &[
    ".aws",
    ".azure",
    ".docker",
    ".gnupg",
    ".kube",
    ".password-store",
    ".ssh",
];
const SECRET_NAMES: &[&str] = &[
    ".claude.json",
    ".envrc",
    ".git-credentials",
    ".htpasswd",
    ".netrc",
    ".npmrc",
    ".pgpass",
    ".pypirc",
    ".vault-token",
    "_netrc",
    "auth.json",
    "cookies",
    "cookies.sqlite",
    "login data",
    "logins.json",
    "shadow",
];
/// Secret under any extension that is not a document's.
const SECRET_STEMS: &[&str] = &[
    ".credentials",
    ".env",
    "application_default_credentials",
    "credentials",
    "id_dsa",
    "id_ecdsa",
    "id_ed25519",
    "id_rsa",
    "secrets",
    "token",
];
const SECRET_EXTENSIONS: &[&str] = &[
    "env", "jks", "kdbx", "key", "keystore", "p12", "pem", "pfx", "ppk", "token",
];
const DOCUMENT_EXTENSIONS: &[&str] = &["docx", "gif", "jpeg", "jpg", "pdf", "png", "svg", "webp"];

/// The files of one call.
pub(super) struct Upload {
    room: u64,
    entries: usize,
    own_secrets: Vec<PathBuf>,
    places: Places,
    /// Why the Claude in Chrome extension must not be given these files, if it must not.
    pub(super) stock_refusal: Option<String>,
}

impl Upload {
    /// `own_secrets` are the files from which tabrelay itself reads tokens.
    pub(super) fn new(own_secrets: &[PathBuf], places: Places) -> Self {
        let own_secrets = own_secrets
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        Self {
            room: MAX_BYTES,
            entries: 0,
            own_secrets,
            places,
            stock_refusal: None,
        }
    }

    /// Replaces `paths` in checked arguments with the `files` that the extension takes.
    pub(super) fn attach(&mut self, args: &mut Value) -> Result<(), String> {
        let paths = args
            .as_object_mut()
            .and_then(|args| args.shift_remove("paths"))
            .unwrap_or_default();
        let mut files = Vec::new();
        for path in paths
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
        {
            let before = files.len();
            self.add(&expand_home(path), None, &mut files)?;
            if files.len() == before {
                return Err(format!("Cannot upload {path}: the folder holds no file."));
            }
        }
        if files.is_empty() {
            return Err("`paths` must name at least one file.".to_owned());
        }
        args["files"] = files.into();
        Ok(())
    }

    /// Adds a file, or all that a folder holds. `parent` is where it lies in a folder that is uploaded.
    fn add(
        &mut self,
        path: &Path,
        parent: Option<&str>,
        files: &mut Vec<Value>,
    ) -> Result<(), String> {
        let refuse = |reason: String| format!("Cannot upload {}: {reason}.", path.display());
        let failed = |error: std::io::Error| refuse(error.to_string());
        self.entries += 1;
        if self.entries > MAX_ENTRIES {
            return Err(refuse(format!(
                "it takes the call over the limit of {MAX_ENTRIES} files and folders"
            )));
        }
        // `.` and `..` have no name of their own.
        let real = path.canonicalize().map_err(failed)?;
        let name = path
            .file_name()
            .or(real.file_name())
            .unwrap_or_default()
            .to_string_lossy();
        let inside = parent.map(|parent| format!("{parent}/{name}"));
        if !real.is_dir() {
            let mut file = self.read(path, &real).map_err(refuse)?;
            if let Some(inside) = inside {
                file["path"] = inside.into();
            }
            files.push(file);
            return Ok(());
        }
        self.stock_refusal.get_or_insert_with(|| {
            refuse("Claude in Chrome takes no folder, so name its files".into())
        });
        let entries = fs::read_dir(path).map_err(failed)?.take(MAX_ENTRIES);
        let mut entries = Vec::from_iter(entries.map(|entry| entry.map(|entry| entry.path())));
        entries.sort_by_key(|entry| entry.as_ref().ok().cloned());
        let folder = inside.as_deref().unwrap_or(&name);
        entries
            .into_iter()
            .try_for_each(|entry| self.add(&entry.map_err(failed)?, Some(folder), files))
    }

    fn read(&mut self, path: &Path, real: &Path) -> Result<Value, String> {
        let failed = |error: std::io::Error| error.to_string();
        if looks_secret(path)
            || looks_secret(real)
            || self.own_secrets.iter().any(|own| own == real)
        {
            let advice = "If the person wants it sent, they can upload it themselves";
            return Err(format!(
                "its name or place is that of credentials. {advice}"
            ));
        }
        // Opening a named pipe would wait for a writer.
        if !fs::metadata(real).map_err(failed)?.is_file() {
            return Err("it is not a regular file".into());
        }
        let file = File::open(real).map_err(failed)?;
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::nlink(&file.metadata().map_err(failed)?) > 1 {
            return Err(
                "it is a hard link, so it may be a protected file under another name".into(),
            );
        }
        let mut bytes = Vec::new();
        file.take(self.room + 1)
            .read_to_end(&mut bytes)
            .map_err(failed)?;
        self.room = self.room.checked_sub(bytes.len() as u64).ok_or_else(|| {
            format!(
                "it takes the call over the limit of {} MB for all its files",
                MAX_BYTES >> 20
            )
        })?;
        let mut file = json!({
            "name": path.file_name().unwrap_or_default().to_string_lossy(),
            "mimeType": mime_guess::from_path(path).first_or_octet_stream().essence_str(),
            "data": BASE64_STANDARD.encode(bytes),
        });
        let place = self.places.of(real);
        if place != Place::Own {
            file["ask"] = json!({"path": real.to_string_lossy(), "hidden": place == Place::Hidden});
            self.stock_refusal.get_or_insert_with(|| format!(
                "Cannot upload {}: it is hidden or outside the working folder, and Claude in Chrome cannot ask the \
                 person about a file. Ask them to copy it into the working folder, or to run `tabrelay setup`.",
                path.display()
            ));
        }
        Ok(file)
    }
}

fn expand_home(path: &str) -> PathBuf {
    match path.strip_prefix("~/").zip(dirs::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => path.into(),
    }
}

fn looks_secret(path: &Path) -> bool {
    let path = PathBuf::from(path.to_string_lossy().to_lowercase());
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let has_stem = |stem: &&str| {
        name.strip_prefix(stem)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    // A process's environment is a regular file there.
    path.starts_with("/proc")
        || path
            .iter()
            .any(|folder| SECRET_FOLDERS.iter().any(|secret| folder == *secret))
        || SECRET_NAMES.contains(&&*name)
        || SECRET_EXTENSIONS.contains(&&*extension)
        || SECRET_STEMS.iter().any(has_stem) && !DOCUMENT_EXTENSIONS.contains(&&*extension)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_known_by_name_and_folder() {
        for secret in [
            "a/.env",
            ".ENV.local",
            "prod.env",
            "a/.ssh/notes",
            "id_rsa",
            "tls.pem",
            "credentials.json",
        ] {
            assert!(looks_secret(Path::new(secret)), "{secret}");
        }
        for plain in [
            "environment.txt",
            "keys.csv",
            "credentials.pdf",
            "token.png",
            "tokens.css",
            "ssh/notes",
        ] {
            assert!(!looks_secret(Path::new(plain)), "{plain}");
        }
    }

    #[test]
    fn the_limit_covers_all_files_of_a_call() {
        let folder = tempfile::tempdir().unwrap();
        let half = folder.path().join("half.bin");
        File::create(&half).unwrap().set_len(MAX_BYTES / 2).unwrap();
        let mut upload = Upload::new(&[], Places::default());
        assert_eq!(upload.attach(&mut json!({"paths": [half, half]})), Ok(()));
        assert!(
            upload
                .attach(&mut json!({"paths": [half]}))
                .unwrap_err()
                .contains("limit of 10 MB")
        );
    }

    #[test]
    fn a_token_file_is_refused_whatever_its_name() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let refusal = Upload::new(&[file.path().into()], Places::default())
            .attach(&mut json!({"paths": [file.path()]}));
        assert!(refusal.unwrap_err().contains("credentials"));
    }
}
