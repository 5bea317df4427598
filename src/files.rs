//! Bounded reads of text files that someone else wrote.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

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
