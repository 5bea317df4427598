//! The user's settings.

use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    pub always: Vec<String>,
    pub never: Vec<String>,
    pub paths: Vec<String>,
    pub max_skills: usize,
    pub max_tokens: usize,
    pub max_name_tokens: usize,
    pub selector: SelectorSetting,
    pub auto_update: bool,
    pub learn: bool,
    pub hints: bool,
    pub widget: bool,
    pub timeout_seconds: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SelectorSetting {
    Model,
    ModelOrLocal,
    Local,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            always: Vec::new(),
            never: Vec::new(),
            paths: Vec::new(),
            max_skills: 12,
            max_tokens: 2_000,
            max_name_tokens: 1_000,
            selector: SelectorSetting::Model,
            auto_update: true,
            learn: true,
            hints: true,
            widget: false,
            timeout_seconds: 120.0,
        }
    }
}

impl Settings {
    pub fn time_limit(&self) -> Duration {
        const DAY: f64 = 86_400.0;
        Duration::from_secs_f64(self.timeout_seconds.clamp(0.0, DAY))
    }
}
