//! What a live session remembers between prompts. It is saved, so that it outlasts a process and a resume.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::places::Places;
use crate::{files, text};

const KEPT_FOR: Duration = Duration::from_secs(30 * 86_400);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionMemory {
    /// The list that the session's model has been given.
    pub list: Option<SentList>,
    /// The skills that a hint or a note has pointed to.
    pub hinted: BTreeSet<String>,
    /// The installed skills that the agent does not offer in this session.
    pub left_out: BTreeSet<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SentList {
    /// A digest of the files and the library that the list was made from.
    pub basis: u64,
    pub listed: Vec<String>,
    pub named: Vec<String>,
    pub searchable: usize,
}

/// One session's file in the state folder.
#[derive(Debug, Clone)]
pub struct SessionFile(PathBuf);

impl SessionFile {
    pub fn new(places: &Places, id: &str) -> Self {
        Self(places.state_dir.join("sessions").join(text::digest(id)))
    }

    pub fn read(&self) -> SessionMemory {
        files::read_json(&self.0).ok().and_then(|json| serde_json::from_value(json).ok()).unwrap_or_default()
    }

    /// A session's first save also deletes the files of old sessions.
    pub fn write(&self, memory: &SessionMemory) -> io::Result<()> {
        let folder = self.0.parent().unwrap_or(&self.0);
        fs::create_dir_all(folder)?;
        if !self.0.exists() {
            let age = |entry: &fs::DirEntry| entry.metadata().ok()?.modified().ok()?.elapsed().ok();
            let old = fs::read_dir(folder)?.flatten().filter(|entry| age(entry) > Some(KEPT_FOR));
            old.for_each(|entry| drop(fs::remove_file(entry.path())));
        }
        files::replace(&self.0, &serde_json::to_vec(memory)?)
    }
}
