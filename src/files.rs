//! Bounded reads of files that someone else wrote, and a quick way to replace one of our own.

use std::fs::{self, File};
use std::io::{self, BufRead, Read, Write};
use std::path::Path;

use serde_json::Value;

/// The whole file, or an error if it is longer than `max_bytes`.
pub fn read_text(path: &Path, max_bytes: u64) -> io::Result<String> {
    let (file, size) = open_regular(path)?;
    if size > max_bytes {
        let limit = max_bytes.div_ceil(1024);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("larger than the limit of {limit} KiB")));
    }
    Ok(decode(&read_up_to(file, size)?))
}

/// The file's first `max_bytes`, and its full size.
pub fn read_head(path: &Path, max_bytes: u64) -> io::Result<(String, u64)> {
    read_head_bytes(path, max_bytes).map(|(bytes, size)| (decode(&bytes), size))
}

pub fn read_head_bytes(path: &Path, max_bytes: u64) -> io::Result<(Vec<u8>, u64)> {
    let (file, size) = open_regular(path)?;
    Ok((read_up_to(file, size.min(max_bytes))?, size))
}

/// Another program's JSON file. A missing or blank one is `null`.
pub fn read_json(file: &Path) -> Result<Value, String> {
    const MAX_BYTES: u64 = 8 << 20;
    match read_text(file, MAX_BYTES) {
        Ok(text) if text.trim().is_empty() => Ok(Value::Null),
        Ok(text) => serde_json::from_str(&text).map_err(|cause| format!("invalid JSON ({cause})")),
        Err(cause) if is_missing(&cause) => Ok(Value::Null),
        Err(cause) => Err(cause.to_string()),
    }
}

/// The lines of a stream of any size, without those that are longer than `max_bytes`.
pub fn short_lines(mut input: impl BufRead, max_bytes: u64) -> impl Iterator<Item = Vec<u8>> {
    std::iter::from_fn(move || {
        loop {
            let mut line = Vec::new();
            let length = input.by_ref().take(max_bytes).read_until(b'\n', &mut line).ok().filter(|&it| it > 0)?;
            if line.ends_with(b"\n") || (length as u64) < max_bytes {
                return Some(line);
            }
            input.skip_until(b'\n').ok()?;
        }
    })
}

/// Replaces a file whole, but does not wait for the disk. It is for files that can be made again.
pub fn replace(file: &Path, contents: &[u8]) -> io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder)?;
    let mut temp = tempfile::NamedTempFile::new_in(folder)?;
    temp.write_all(contents)?;
    temp.persist(file).map(drop).map_err(|failure| failure.error)
}

/// Also covers a path that leads through a file.
pub fn is_missing(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// Follows a byte-order mark (UTF-8 or UTF-16) and drops it.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// Checks before opening, because opening a FIFO waits for a writer.
fn open_regular(path: &Path) -> io::Result<(File, u64)> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    // The size is the open file's: a save may have put another file at the path since the check.
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    Ok((file, size))
}

fn read_up_to(file: File, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_being_replaced_is_read_as_one_whole_version() {
        let folder = tempfile::tempdir().unwrap();
        let (path, next) = (folder.path().join("file"), folder.path().join("next"));
        let versions = ["short", "a longer version"];
        fs::write(&path, versions[0]).unwrap();
        std::thread::scope(|scope| {
            let writer = scope.spawn(|| {
                for version in versions.iter().cycle().take(5_000) {
                    fs::write(&next, version).unwrap();
                    fs::rename(&next, &path).unwrap();
                }
            });
            while !writer.is_finished() {
                let text = read_text(&path, 100).unwrap();
                assert!(versions.contains(&text.as_str()), "{text:?}");
            }
        });
    }
}
