//! Pocket's roots are Pi's, but it reads a project's `.pi/skills` until it is told not to trust the project.

use std::path::Path;

use crate::agents::agent::{Agent, Trust};
use crate::agents::pi::{Pi, sources, trust};
use crate::places::Places;
use crate::skills::Scope;
use crate::skills::discovery::{DiscoveredFiles, Root};

pub fn discover(places: &Places, project: &Path, trust: Trust) -> DiscoveredFiles {
    let mut files = Pi.discover(places, project, trust);
    if trust == Trust::Untrusted && !trust::is_refused(places) {
        let (own, others) = (places.cwd.join(".pi").join("skills"), std::mem::take(&mut files.files));
        files.problems.retain(|problem| problem.path != own);
        files.add(Root::new(own, &sources::PI, Scope::Project));
        files.files.extend(others);
    }
    files
}
