//! What installing skillsift into an agent consists of: steps that can be shown, or carried out.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

use crate::error::{Error, Result};
use crate::places::Places;
use crate::{files, text};

/// One agent's way of being set up.
pub trait Installer: Sync {
    /// Whether the agent is on this machine.
    fn is_found(&self, places: &Places) -> bool;

    /// Whether skillsift is installed in it. Every command asks this, so it only looks at a file or two.
    fn is_set_up(&self, places: &Places) -> bool;

    /// What is left to do for skillsift to work in the agent. It is empty if all is as it should be.
    fn steps_to_install(&self, setup: &SetupContext) -> Result<Vec<SetupStep>>;

    /// What is left to do for the agent to be as it was.
    fn steps_to_remove(&self, setup: &SetupContext) -> Result<Vec<SetupStep>>;

    /// What keeps an installed adapter from working, and that only the person can change.
    fn obstacles(&self, _setup: &SetupContext) -> Vec<Error> {
        Vec::new()
    }

    /// What the person should know or do after an install.
    fn advice(&self) -> Option<&'static str> {
        None
    }
}

pub struct SetupContext {
    pub places: Places,
    /// The running binary, which the adapters are to call.
    pub binary: PathBuf,
}

/// One change to the machine.
pub struct SetupStep {
    /// What it does, such as "write ~/.pi/agent/extensions/skillsift".
    pub description: String,
    pub action: Box<dyn FnOnce() -> Result<()>>,
}

impl SetupStep {
    pub fn new(description: String, action: impl FnOnce() -> Result<()> + 'static) -> Self {
        Self { description, action: Box::new(action) }
    }
}

impl SetupContext {
    pub fn new(places: Places) -> Result<Self> {
        let binary =
            std::env::current_exe().map_err(|cause| Error::new(format!("skillsift cannot find itself: {cause}")))?;
        Ok(Self { places, binary })
    }

    /// Writes an adapter's files, given by their paths below `folder`, unless they are there already.
    pub fn write(&self, folder: PathBuf, contents: Vec<(&'static str, String)>) -> Option<SetupStep> {
        let is_current =
            |(name, text): &(&str, String)| fs::read(folder.join(name)).is_ok_and(|old| old == text.as_bytes());
        let shown = if let [(name, _)] = contents[..] { folder.join(name) } else { folder.clone() };
        let needed = !contents.iter().all(is_current);
        let write_all = move || {
            contents.iter().try_for_each(|(name, text)| {
                let file = folder.join(name);
                let written =
                    fs::create_dir_all(file.parent().unwrap_or(&folder)).and_then(|()| fs::write(&file, text));
                written.map_err(|cause| Error::at(&file, format!("could not be written: {cause}")))
            })
        };
        needed.then(|| SetupStep::new(format!("write {}", self.places.shorten(&shown)), write_all))
    }

    /// Deletes an adapter's file or folder, if it is there, and the folder above it if that is left empty.
    pub fn delete(&self, path: PathBuf) -> Option<SetupStep> {
        let is_folder = path.symlink_metadata().ok()?.is_dir();
        Some(SetupStep::new(format!("delete {}", self.places.shorten(&path)), move || {
            let deleted = if is_folder { fs::remove_dir_all(&path) } else { fs::remove_file(&path) };
            deleted.map_err(|cause| Error::at(&path, format!("could not be deleted: {cause}")))?;
            let _ = path.parent().map(fs::remove_dir);
            Ok(())
        }))
    }

    /// Runs one of the agent's own commands, in the home folder so that no project has a say in it.
    pub fn run(&self, program: &Path, args: &[&str]) -> SetupStep {
        let name = program.file_name().unwrap_or_default().to_string_lossy();
        let line = format!("{name} {}", shlex::try_join(args.iter().copied()).unwrap_or_default());
        let mut command = Command::new(program);
        command.args(args).current_dir(&self.places.home).stdin(Stdio::null());
        SetupStep::new(format!("run `{line}`"), move || {
            let failed = |cause: &dyn std::fmt::Display| Error::new(format!("`{line}` failed: {cause}"));
            let output = command.output().map_err(|cause: io::Error| failed(&cause))?;
            let said = text::one_line(&files::decode(&[output.stderr, output.stdout].concat()));
            if output.status.success() { Ok(()) } else { Err(failed(&text::clip(&said, 300))) }
        })
    }
}
