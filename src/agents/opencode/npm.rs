//! Keeps our plugin from holding up OpenCode where no registry is within reach.
//!
//! OpenCode installs `@opencode-ai/plugin` into each of its folders, and waits for that only if it has a plugin.
//! Offline, npm then tries for minutes at every start. An `.npmrc` makes it try once, until the install succeeds.
//! Feigning the package would be faster, but would break the person's own plugins, which may need it.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::config;
use crate::places::Places;
use crate::project::{git, repository_root};
use crate::skills::Scope;
use crate::{files, text};

const NPMRC: &str = "# skillsift wrote this, so that OpenCode does not wait for a registry that is out of reach.\n\
                     fetch-retries=0\nfetch-timeout=3000\n";
const EXCLUSION: &str =
    "\n# skillsift made this file; `skillsift setup opencode --remove` deletes it.\n**/.opencode/.npmrc\n";

/// Whether OpenCode would wait in this folder. A person's own `.npmrc` is never touched.
pub fn may_wait_in(folder: &Path) -> bool {
    !is_installed(folder) && folder.join(".npmrc").symlink_metadata().is_err()
}

pub fn shorten_wait(folder: &Path, places: &Places) -> io::Result<()> {
    fs::create_dir_all(records(places))?;
    fs::write(record(folder, places), folder.to_string_lossy().as_bytes())?;
    // npm reads the settings of the nearest folder that looks like a package.
    fs::create_dir_all(folder.join("node_modules"))?;
    fs::write(folder.join(".npmrc"), NPMRC)
}

/// The folders that `shorten_wait` has changed.
pub fn changed_folders(places: &Places) -> Vec<PathBuf> {
    let entries = records(places).read_dir().into_iter().flatten().flatten();
    let mut folders: Vec<PathBuf> =
        entries.filter_map(|it| fs::read_to_string(it.path()).ok()).map(Into::into).collect();
    folders.sort();
    folders
}

pub fn restore(folder: &Path, places: &Places) -> io::Result<()> {
    fs::remove_file(record(folder, places))?;
    let _ = fs::remove_dir(records(places));
    if read(&folder.join(".npmrc")) == NPMRC {
        fs::remove_file(folder.join(".npmrc"))?;
        let _ = fs::remove_dir(folder.join("node_modules"));
    }
    let is_unneeded =
        |file: &PathBuf| !changed_folders(places).iter().any(|it| excludes_file(it).as_ref() == Some(file));
    match excludes_file(folder).filter(|file| read(file).contains(EXCLUSION)).filter(is_unneeded) {
        Some(file) => fs::write(&file, fs::read_to_string(&file)?.replace(EXCLUSION, "")),
        None => Ok(()),
    }
}

/// A plugin runs once the installs have ended, so here a missing package means one that has failed.
pub fn follow_installs(places: &Places) {
    for (folder, scope) in config::folders(places) {
        // A project could point a link at any folder of the user's.
        let may_write = || folder.is_dir() && (scope == Scope::User || !folder.is_symlink());
        if is_installed(&folder) {
            let _ = restore(&folder, places);
        } else if may_wait_in(&folder) && may_write() && (scope == Scope::User || hide_from_git(&folder).is_ok()) {
            let _ = shorten_wait(&folder, places);
        }
    }
}

fn hide_from_git(folder: &Path) -> io::Result<()> {
    let Some(file) = excludes_file(folder).filter(|file| !read(file).contains(EXCLUSION)) else { return Ok(()) };
    fs::create_dir_all(file.parent().unwrap_or(folder))?;
    fs::File::options().create(true).append(true).open(file)?.write_all(EXCLUSION.as_bytes())
}

fn excludes_file(folder: &Path) -> Option<PathBuf> {
    Some(git::common_dir(&repository_root(folder)?).join("info/exclude"))
}

fn is_installed(folder: &Path) -> bool {
    folder.join("node_modules/@opencode-ai/plugin").exists()
}

fn read(file: &Path) -> String {
    files::read_text(file, 16 << 20).unwrap_or_default()
}

fn records(places: &Places) -> PathBuf {
    places.state_dir.join("opencode-npm")
}

fn record(folder: &Path, places: &Places) -> PathBuf {
    records(places).join(text::digest(folder.as_os_str().as_encoded_bytes()))
}
