//! Files that only save time. A missing, damaged or outdated one reads as nothing.

use std::hash::BuildHasher;
use std::io;
use std::path::Path;
use std::{env, fs};

use rustc_hash::FxBuildHasher;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files;

/// A smaller library is read and ranked in a moment, and gets no cache.
pub const MIN_SKILLS: usize = 1_000;
const MAX_FILE_BYTES: u64 = 256 << 20;

pub fn load<T: DeserializeOwned>(file: &Path) -> Option<T> {
    let (bytes, _) = files::read_head_bytes(file, MAX_FILE_BYTES).ok()?;
    let (sum, contents) = bytes.split_first_chunk()?;
    (*sum == checksum(contents)).then(|| postcard::from_bytes(contents).ok())?
}

pub fn save(file: &Path, value: &impl Serialize) -> io::Result<()> {
    let contents = postcard::to_stdvec(value).map_err(io::Error::other)?;
    files::replace(file, &[&checksum(&contents)[..], &contents].concat())
}

/// The checksum covers the running binary too, since another build may get another result from the same input.
fn checksum(contents: &[u8]) -> [u8; 8] {
    let binary = env::current_exe().and_then(fs::metadata).ok().map(|binary| (binary.len(), binary.modified().ok()));
    FxBuildHasher.hash_one((binary, contents)).to_le_bytes()
}
