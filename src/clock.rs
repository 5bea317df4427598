//! Moments as skillsift stores them: milliseconds since 1970.

use std::fs::Metadata;
use std::time::{Duration, SystemTime};

pub type Millis = u64;

pub const DAY: Millis = 86_400_000;

pub fn now() -> Millis {
    of(SystemTime::now())
}

pub fn of(time: SystemTime) -> Millis {
    time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_millis() as Millis)
}

/// Reads a moment such as `2026-12-03T14:00:00.000Z`.
pub fn parse(text: &str) -> Option<Millis> {
    humantime::parse_rfc3339_weak(text).ok().map(of)
}

/// The day in UTC, such as `2026-12-03`.
pub fn date(moment: Millis) -> String {
    const END_OF_9999: Millis = 253_402_300_799_000;
    let time = SystemTime::UNIX_EPOCH + Duration::from_millis(moment.min(END_OF_9999));
    humantime::format_rfc3339_seconds(time).to_string().chars().take("2026-12-03".len()).collect()
}

/// When a file was last written, moved or linked. A tool that copies files cannot set this time back.
#[cfg(unix)]
pub fn changed_at(metadata: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let since_1970 = Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?);
    SystemTime::UNIX_EPOCH.checked_add(since_1970)
}

#[cfg(not(unix))]
pub fn changed_at(metadata: &Metadata) -> Option<SystemTime> {
    metadata.modified().ok().max(metadata.created().ok())
}
