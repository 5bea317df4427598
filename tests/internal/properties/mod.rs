//! Properties over generated input. Seeded and quick; `PROPTEST_CASES` and `PROPTEST_RNG_SEED` turn them into a fuzzer.

mod answers;
mod curation;
mod parsers;
mod prompts;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::tests::engine::open;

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
