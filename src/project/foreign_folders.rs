//! Folders that are not a project's own work.

use std::path::Path;

#[rustfmt::skip]
const FOREIGN_FOLDERS: &[&str] = &[
    ".git", ".hg", ".svn", ".jj", ".pi", ".idea", ".vs", ".cache", "__MACOSX",
    "node_modules", "bower_components", "jspm_packages", ".yarn", ".pnpm-store", "dist",
    ".next", ".nuxt", ".output", ".svelte-kit", ".turbo", ".angular", ".parcel-cache", ".expo",
    "vendor", "vendored", "_vendor", "third_party", "third-party", "thirdparty", "3rdparty",
    ".venv", "venv", "site-packages", "__pycache__", ".tox", ".nox", ".eggs", ".ipynb_checkpoints",
    "Pods", "Carthage", "DerivedData", ".build", ".dart_tool", ".gradle", "_build", "_deps",
    ".terraform", ".terragrunt-cache", "dbt_packages", "elm-stuff", ".zig-cache", ".stack-work",
];

/// Folders that hold downloads or build output only when they lie beside such a manifest.
const OUTPUT_FOLDERS: &[(&str, &[&str])] = &[
    ("target", &["Cargo.toml", "pom.xml", "build.sbt", "dbt_project.yml"]),
    ("build", &["build.gradle", "build.gradle.kts", "pubspec.yaml", "setup.py"]),
    ("deps", &["mix.exs"]),
    ("lib", &["foundry.toml"]),
];

/// Whether `folder` holds dependencies, build output, a tool's state, or skills, which must not vote for themselves.
pub fn is_foreign(folder: &Path) -> bool {
    let (Some(parent), Some(name)) = (folder.parent(), folder.file_name().and_then(|name| name.to_str())) else {
        return true;
    };
    let in_dot_folder = parent.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let has_any = |manifests: &[&str]| manifests.iter().any(|manifest| parent.join(manifest).is_file());
    FOREIGN_FOLDERS.contains(&name)
        || (in_dot_folder && matches!(name, "skills" | "worktrees"))
        || OUTPUT_FOLDERS.iter().any(|(output, manifests)| *output == name && has_any(manifests))
}

/// Whether a file of this name shows that its folder is a cache, a virtual environment or a build folder.
pub fn marks_generated_folder(name: &str) -> bool {
    matches!(name, "CACHEDIR.TAG" | "pyvenv.cfg" | "CMakeCache.txt" | "project.assets.json")
}
