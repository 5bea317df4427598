//! Remembers the frontmatter of a large library, whose reading and parsing is most of a command's time.
//!
//! Every file is still found and examined at each start, so the cache can change a result's speed and nothing else.

use std::fs::{self, Metadata};
use std::hash::BuildHasher;
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, SystemTime};

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::frontmatter::{self, Frontmatter};
use crate::files;

/// A smaller library is read in a fiftieth of a second.
const MIN_FILES: usize = 1_000;
/// Fewer misses cost less than writing the cache again.
const MIN_MISSES_TO_SAVE: usize = 200;
const MAX_FILE_BYTES: u64 = 256 << 20;
/// A file this fresh could change again within the same tick of a coarse clock.
const SETTLING: Duration = Duration::from_secs(2);

/// The path's hash, the size, and the times of the last change to the contents and to the file itself.
type Stamp = (u64, u64, SystemTime, SystemTime);
type Parsed = Result<Frontmatter, String>;

/// The frontmatter of each file, in order.
pub fn read_all(paths: &[&Path], cache: Option<&Path>) -> Vec<Parsed> {
    let each = || paths.par_iter().with_min_len(32);
    let Some(cache) = cache.filter(|_| paths.len() >= MIN_FILES) else {
        return each().map(|path| frontmatter::read(path)).collect();
    };
    let settled = SystemTime::now() - SETTLING;
    let (known, stamps) = rayon::join(|| load(cache), || each().map(|path| stamp(path, settled)).collect::<Vec<_>>());
    let known = known.unwrap_or_default();
    let recall = |stamp: &Option<Stamp>| known.get(stamp.as_ref()?);
    let read =
        |(path, stamp): (&&Path, _)| recall(stamp).map_or_else(|| frontmatter::read(path), |hit| Ok(hit.clone()));
    let parsed: Vec<Parsed> = each().zip(&stamps).map(read).collect();
    let entries =
        stamps.iter().zip(&parsed).filter_map(|(stamp, parsed)| Some((stamp.as_ref()?, parsed.as_ref().ok()?)));
    if entries.clone().filter(|(stamp, _)| !known.contains_key(stamp)).count() >= MIN_MISSES_TO_SAVE {
        drop(known);
        let _ = save(cache, &entries.collect::<Vec<_>>());
    }
    parsed
}

fn stamp(path: &Path, settled: SystemTime) -> Option<Stamp> {
    let metadata = fs::metadata(path).ok()?;
    let (modified, changed) = (metadata.modified().ok()?, changed_at(&metadata)?);
    (changed < settled).then(|| (FxBuildHasher.hash_one(path.as_os_str()), metadata.len(), modified, changed))
}

/// Unlike the modification time, this one cannot be set back by a tool that copies files.
#[cfg(unix)]
fn changed_at(metadata: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let since_1970 = Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?);
    SystemTime::UNIX_EPOCH.checked_add(since_1970)
}

#[cfg(not(unix))]
fn changed_at(metadata: &Metadata) -> Option<SystemTime> {
    metadata.modified().ok()
}

fn load(cache: &Path) -> Option<FxHashMap<Stamp, Frontmatter>> {
    let (bytes, _) = files::read_head_bytes(cache, MAX_FILE_BYTES).ok()?;
    let (sum, contents) = bytes.split_first_chunk()?;
    (*sum == checksum(contents)).then(|| postcard::from_bytes(contents).ok())?
}

fn save(cache: &Path, entries: &[(&Stamp, &Frontmatter)]) -> io::Result<()> {
    let contents = postcard::to_stdvec(entries).map_err(io::Error::other)?;
    let folder = cache.parent().unwrap_or(cache);
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(&checksum(&contents))?;
    draft.write_all(&contents)?;
    draft.persist(cache).map(drop).map_err(|failure| failure.error)
}

/// Covers the version and the parser too, since another one may read the same file differently.
fn checksum(contents: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(env!("CARGO_PKG_VERSION").as_bytes());
    hasher.update(include_bytes!("frontmatter.rs"));
    hasher.update(contents);
    hasher.finalize().to_le_bytes()
}
