use crate::policy::destination::Creation::{Asked, Unasked};
use crate::policy::destination::{self, Destination};

#[test]
fn where_a_selection_is_saved() {
    for (has_file, is_trusted, expected) in [
        (true, true, [Destination::ExistingFile; 2]),
        (true, false, [Destination::ExistingFile; 2]),
        (false, true, [Destination::OrdinaryFile, Destination::HiddenFile]),
        (false, false, [Destination::StateFolder; 2]),
    ] {
        assert_eq!([Asked, Unasked].map(|creation| destination::of(has_file, is_trusted, creation)), expected);
    }
}
