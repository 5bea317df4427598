//! Opens an engine in a sandbox.

use crate::agents::agent::Trust;
use crate::agents::pi::Pi;
use crate::engine::context::Engine;
use crate::places::Places;
use crate::tests::support::Sandbox;

/// The sandbox's project, as a new process would see it.
pub fn open(sandbox: &Sandbox) -> Engine {
    let places = Places {
        cwd: sandbox.project.clone(),
        home: sandbox.home.clone(),
        profile: sandbox.home.clone(),
        settings_dir: sandbox.agent_dir(),
        state_dir: sandbox.home.join(".local/state/skillsift"),
        cache_dir: sandbox.home.join(".cache/skillsift"),
        data_dir: sandbox.home.join(".local/share/skillsift"),
        skill_paths: Vec::new(),
    };
    Engine::at(&Pi, places, sandbox.project.clone(), Trust::Trusted)
}
