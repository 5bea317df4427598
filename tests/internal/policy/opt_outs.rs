use serde_json::json;

use crate::policy::opt_outs;
use crate::store::settings::{SelectorSetting, Settings};
use crate::store::settings_file::{Slip, SlipKind};

#[test]
fn a_slip_counts_as_the_opt_out_that_it_may_be() {
    let like = |likely: &str| SlipKind::Unknown { likely: Some(likely.into()) };
    let unknown = || SlipKind::Unknown { likely: None };
    let wrong = || SlipKind::WrongValue { cause: String::new() };
    for (key, value, kind, sends, learns) in [
        ("selecter", json!("local"), like("selector"), false, true),
        ("selector", json!("lokal"), wrong(), false, true),
        ("autoUpdate", json!("no"), wrong(), false, true),
        ("method", json!("local"), unknown(), false, true),
        ("sendToModel", json!(false), unknown(), false, true),
        ("lern", json!(false), like("learn"), true, false),
        ("learn", json!("off"), wrong(), true, false),
        ("noLearning", json!(true), unknown(), true, false),
        ("hint", json!(false), like("hints"), true, true),
        ("maxSkills", json!("10"), wrong(), true, true),
        ("never", json!("local-notes"), wrong(), true, true),
        ("colour", json!("green"), unknown(), true, true),
    ] {
        let settings = opt_outs::apply(Settings::default(), &[Slip { key: key.into(), value, kind }]);
        assert_eq!((settings.selector != SelectorSetting::Local, settings.learn), (sends, learns), "{key}");
    }
}
