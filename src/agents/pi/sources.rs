//! The kinds of root that Pi's skills come from.

use crate::skills::skill::{ReadBy, Source};

pub static PI: Source = Source { id: "pi", label: "Pi's skills folder", read_by: ReadBy::StrictAgent };
pub static AGENTS: Source = Source { id: "agents", label: ".agents/skills", read_by: ReadBy::StrictAgent };
pub static SETTINGS: Source = Source { id: "settings", label: "Pi's settings", read_by: ReadBy::StrictAgent };
pub static PACKAGE: Source = Source { id: "package", label: "a Pi package", read_by: ReadBy::StrictAgent };
pub static EXTENSION: Source = Source { id: "extension", label: "an extension", read_by: ReadBy::StrictAgent };
pub static FLAG: Source = Source { id: "flag", label: "--skill", read_by: ReadBy::ThisRun };
pub static CLAUDE: Source = Source { id: "claude", label: ".claude/skills", read_by: ReadBy::Skillsift };
