//! A setting that may be a mistyped opt-out counts as that opt-out.

use crate::store::settings::{SelectorSetting, Settings};
use crate::store::settings_file::{Slip, SlipKind};

/// What a slip may have been meant to forbid.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OptOut {
    Sending,
    Learning,
}

pub fn of(slip: &Slip) -> Option<OptOut> {
    let meant = match &slip.kind {
        SlipKind::Unknown { likely } => likely.as_deref(),
        SlipKind::WrongValue { .. } => Some(&*slip.key),
    };
    let typed = format!("{} {}", slip.key, slip.value).to_lowercase();
    let refuses = ["local", "offline", "disable", "selector", "update"].iter().any(|word| typed.contains(word));
    let says_no =
        ["false", "no", "off", "never", "none"].contains(&slip.value.to_string().to_lowercase().trim_matches('"'));
    match meant {
        Some("selector" | "autoUpdate") => Some(OptOut::Sending),
        Some("learn") => Some(OptOut::Learning),
        None if typed.contains("learn") => Some(OptOut::Learning),
        None if refuses || says_no => Some(OptOut::Sending),
        _ => None,
    }
}

pub fn apply(mut settings: Settings, slips: &[Slip]) -> Settings {
    for opt_out in slips.iter().filter_map(of) {
        match opt_out {
            OptOut::Sending => settings.selector = SelectorSetting::Local,
            OptOut::Learning => settings.learn = false,
        }
    }
    settings
}
