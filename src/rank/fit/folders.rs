//! How much each part of a project's tree says about the product.

use std::collections::BTreeSet;

use super::technologies::{Job, TechnologyId, job_of};
use super::weights;
use crate::project::Summary;

/// The last words of the names of folders that are beside the product.
#[rustfmt::skip]
const SIDE_FOLDERS: &[&str] = &[
    "bench", "benches", "benchmark", "benchmarks", "contrib", "demo", "demos", "devcontainer", "doc", "docs",
    "documentation", "etc", "example", "examples", "fixtures", "hack", "playground", "sample", "samples", "sandbox",
    "scripts", "templates", "testdata", "tooling", "tools", "vendor", "website", "xtask",
];
const THIRD_PARTY_FOLDERS: &[&str] = &["node_modules", "third-party", "third_party"];
const TEST_FOLDERS: &[&str] = &["e2e", "test", "testing", "tests"];
/// A cross-platform toolkit generates these beside the manifest of its app.
const PLATFORM_FOLDERS: &[&str] = &["android", "ios", "linux", "macos", "windows"];
const CROSS_PLATFORM_ECOSYSTEMS: &[&str] = &["Dart", "npm"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Area {
    Product,
    Tests,
    /// Examples, documentation, scripts, and generated or vendored code.
    Side,
}

impl Area {
    /// Whether what shows `id` in this area makes it part of the product's stack.
    pub fn counts_for(self, id: TechnologyId) -> bool {
        match self {
            Self::Product => true,
            Self::Tests => job_of(id) == Some(Job::Testing),
            Self::Side => false,
        }
    }
}

/// Folders are written with a `/` at the end, and the root as the empty string.
pub struct Folders<'s> {
    files: &'s [String],
    with_manifest: BTreeSet<&'s str>,
    cross_platform_apps: BTreeSet<&'s str>,
}

impl<'s> Folders<'s> {
    pub fn of(summary: &'s Summary) -> Self {
        let manifests = || summary.manifests.iter();
        let apps = manifests().filter(|manifest| CROSS_PLATFORM_ECOSYSTEMS.contains(&manifest.ecosystem));
        Self {
            files: &summary.files,
            with_manifest: manifests().filter(|it| !it.dependencies.is_empty()).map(|it| parent(&it.path)).collect(),
            cross_platform_apps: apps.map(|manifest| parent(&manifest.path)).collect(),
        }
    }

    pub fn area(&self, path: &str) -> Area {
        let mut start = 0;
        // Folders below `src` are namespaces, such as `com/example`.
        for part in parent(path).split_inclusive('/').take_while(|&part| part != "src/") {
            let name = part.trim_end_matches('/');
            let last_word = name.trim_end_matches('_').rsplit(['-', '_', '.']).next().unwrap_or(name);
            let is_among = |names: &[&str], name: &str| names.iter().any(|it| it.eq_ignore_ascii_case(name));
            let is_generated = is_among(PLATFORM_FOLDERS, name) && self.cross_platform_apps.contains(&path[..start]);
            start += part.len();
            let area = if is_generated || is_among(SIDE_FOLDERS, last_word) || is_among(THIRD_PARTY_FOLDERS, name) {
                Area::Side
            } else if is_among(TEST_FOLDERS, last_word) {
                Area::Tests
            } else {
                continue;
            };
            if self.share_of_files(&path[..start]) < weights::MAIN_FOLDER_SHARE {
                return area;
            }
        }
        Area::Product
    }

    /// How much of the project a manifest stands for. It is never nothing, since the code may lie elsewhere.
    pub fn manifest_weight(&self, path: &str) -> f32 {
        let share = if parent(path).is_empty() { 1.0 } else { self.share_of_files(parent(path)) };
        let size = (share / weights::LARGE_PACKAGE_SHARE).min(1.0).sqrt();
        weights::SMALLEST_PACKAGE + (1.0 - weights::SMALLEST_PACKAGE) * size
    }

    /// The same for a file or folder that shows a technology: the nearer to the root or to a manifest, the more.
    pub fn marker_weight(&self, path: &str) -> f32 {
        let path = path.trim_end_matches('/');
        let by_depth = weights::MARKER_DEPTH.powi(path.matches('/').count() as i32).max(weights::SMALLEST_PACKAGE);
        if self.with_manifest.contains(parent(path)) { by_depth.max(self.manifest_weight(path)) } else { by_depth }
    }

    fn share_of_files(&self, folder: &str) -> f32 {
        let from_folder = &self.files[self.files.partition_point(|file| file.as_str() < folder)..];
        from_folder.partition_point(|file| file.starts_with(folder)) as f32 / self.files.len().max(1) as f32
    }
}

fn parent(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}
