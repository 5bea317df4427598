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
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    Ok((File::open(path)?, metadata.len()))
}

fn read_up_to(file: File, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}
