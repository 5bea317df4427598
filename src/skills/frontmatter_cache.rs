//! Remembers the frontmatter of a large library, whose reading and parsing is most of a command's time.
//!
//! Every file is still found and examined at each start, so the cache can change a result's speed and nothing else.

use std::fs;
use std::hash::BuildHasher;
use std::path::Path;
use std::time::{Duration, SystemTime};

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::frontmatter::{self, Frontmatter};
use crate::{cache, clock};

/// Fewer misses cost less than writing the cache again.
const MIN_MISSES_TO_SAVE: usize = 200;
/// A file this fresh could change again within the same tick of a coarse clock.
const SETTLING: Duration = Duration::from_secs(2);

/// The path's hash, the size, and the times of the last change to the contents and to the file itself.
type Stamp = (u64, u64, SystemTime, SystemTime);
type Parsed = Result<Frontmatter, String>;

/// The frontmatter of each file, in order.
pub fn read_all(paths: &[&Path], cache: Option<&Path>) -> Vec<Parsed> {
    let each = || paths.par_iter().with_min_len(32);
    let Some(cache) = cache.filter(|_| paths.len() >= cache::MIN_SKILLS) else {
        return each().map(|path| frontmatter::read(path)).collect();
    };
    let settled = SystemTime::now() - SETTLING;
    let (known, stamps) = rayon::join(
        || cache::load::<FxHashMap<Stamp, Frontmatter>>(cache),
        || each().map(|path| stamp(path, settled)).collect::<Vec<_>>(),
    );
    let known = known.unwrap_or_default();
    let recall = |stamp: &Option<Stamp>| known.get(stamp.as_ref()?);
    let read =
        |(path, stamp): (&&Path, _)| recall(stamp).map_or_else(|| frontmatter::read(path), |hit| Ok(hit.clone()));
    let parsed: Vec<Parsed> = each().zip(&stamps).map(read).collect();
    let entries =
        stamps.iter().zip(&parsed).filter_map(|(stamp, parsed)| Some((stamp.as_ref()?, parsed.as_ref().ok()?)));
    if entries.clone().filter(|(stamp, _)| !known.contains_key(stamp)).count() >= MIN_MISSES_TO_SAVE {
        drop(known);
        let _ = cache::save(cache, &entries.collect::<Vec<_>>());
    }
    parsed
}

fn stamp(path: &Path, settled: SystemTime) -> Option<Stamp> {
    let metadata = fs::metadata(path).ok()?;
    let (modified, changed) = (metadata.modified().ok()?, clock::changed_at(&metadata)?);
    (changed < settled).then(|| (FxBuildHasher.hash_one(path.as_os_str()), metadata.len(), modified, changed))
}
