//! The record of which skills were used: one line for each skill and session, in the state folder.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::document;
use super::lock::Lock;
use crate::clock::Millis;
use crate::error::Result;
use crate::places::Places;

/// Only this much of the record's end is read. It holds some 30,000 uses.
const MAX_READ_BYTES: u64 = 4 << 20;

/// One skill's use in one session.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Use {
    pub skill: String,
    /// The project's key.
    pub project: String,
    /// The name of the project's folder, for people.
    pub folder: String,
    /// A digest of the session's id.
    pub session: String,
    pub at: Millis,
}

/// How far the agents' earlier sessions have been read.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct HistoryProgress {
    /// For each agent, the sessions up to this moment are still unread. Zero means that none is.
    pub unread_until: BTreeMap<String, Millis>,
    /// The person has cleared the record, so earlier sessions are never read again.
    pub cleared: bool,
}

#[derive(Debug, Clone)]
pub struct UsageStore {
    folder: PathBuf,
}

impl UsageStore {
    pub fn new(places: &Places) -> Self {
        Self { folder: places.state_dir.clone() }
    }

    /// A damaged line costs only itself.
    pub fn read(&self) -> Vec<Use> {
        let read = || {
            let mut file = File::open(self.record_file())?;
            file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(MAX_READ_BYTES)))?;
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes).map(|_| bytes)
        };
        let bytes = read().unwrap_or_default();
        bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect()
    }

    pub fn lock(&self) -> Result<Lock> {
        fs::create_dir_all(&self.folder).map_err(|cause| document::unsaved(&self.record_file(), cause))?;
        Lock::take_folder(&self.folder)
    }

    /// Adds the uses that the record lacks.
    pub fn add(&self, _held: &Lock, mut uses: Vec<Use>) -> io::Result<()> {
        let mut known: FxHashSet<_> = self.read().into_iter().map(|old| (old.skill, old.session)).collect();
        uses.retain(|new| known.insert((new.skill.clone(), new.session.clone())));
        // Each line opens with its line break, so that it never joins a line that a crash cut short.
        let lines: String = uses.iter().map(|new| format!("\n{}", serde_json::json!(new))).collect();
        if lines.is_empty() {
            return Ok(());
        }
        File::options().create(true).append(true).open(self.record_file())?.write_all(lines.as_bytes())
    }

    pub fn clear(&self) -> Result<()> {
        let held = self.lock()?;
        let cleared = self.save_progress(&held, &HistoryProgress { cleared: true, ..HistoryProgress::default() });
        let emptied = cleared.and_then(|()| File::create(self.record_file()));
        emptied.map(drop).map_err(|cause| document::unsaved(&self.record_file(), cause))
    }

    pub fn progress(&self) -> HistoryProgress {
        let file = self.progress_file();
        document::read(&file, 1).and_then(|fields| document::interpret(&file, fields)).unwrap_or_default()
    }

    pub fn save_progress(&self, _held: &Lock, progress: &HistoryProgress) -> io::Result<()> {
        document::write(&self.progress_file(), progress)
    }

    fn record_file(&self) -> PathBuf {
        self.folder.join("usage.jsonl")
    }

    fn progress_file(&self) -> PathBuf {
        self.folder.join("history.json")
    }
}
