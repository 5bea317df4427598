//! Properties over generated input. Seeded and quick; `PROPTEST_CASES` and `PROPTEST_RNG_SEED` turn them into a fuzzer.

mod answers;
mod curation;
mod parsers;
mod prompts;

use crate::agents::agent::Trust;
use crate::agents::pi::Pi;
use crate::engine::context::Engine;
use crate::places::Places;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::tests::support::Sandbox;

fn config(cases: u32) -> ProptestConfig {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config
}

/// Text made mostly of a format's own pieces, which reaches further into its parser than random characters do.
fn soup(pieces: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    let piece = prop_oneof![9 => prop::sample::select(pieces).prop_map(String::from), 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..=most).prop_map(|pieces| pieces.concat())
}

/// The sandbox's project, as a new process would see it.
fn open(sandbox: &Sandbox) -> Engine {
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
