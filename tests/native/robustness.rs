use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::Index;

use crate::run_features::run_features;
use crate::support::*;
use crate::validation::VALID_MODULE;

const CASE_COUNT: u32 = 600;

#[test]
fn text_that_only_resembles_a_header_is_rejected() {
    assert!(
        spvscope::import::import_modules(b";SPIR-V\n; Version: 1.5\n; G; SPIR-en SPIR-V\n; Version: 1.5\n; G; SPIR-en")
            .is_err()
    );
}

proptest! {
    #![proptest_config(seeded(CASE_COUNT))]

    #[test]
    fn no_view_panics_on_a_mutated_binary(
        name in prop::sample::select(&EXAMPLES[..]),
        changes in prop::collection::vec((any::<Index>(), prop_oneof![0..90u32, any::<u32>()]), 1..30),
    ) {
        let mut words = example(name);
        changes.into_iter().for_each(|(index, word)| *index.get_mut(&mut words[1..]) = word);
        // The magic number is intact, so every input imports.
        run_features(&bytes(&words))?;
    }
}

#[test]
fn no_view_panics_on_shuffled_assembly() {
    let imported_count = Cell::new(0);
    proptest!(seeded(CASE_COUNT), |(swaps in prop::collection::vec(any::<(Index, Index)>(), 1..12))| {
        let mut tokens = Vec::from_iter(VALID_MODULE.split_inclusive([' ', '\n']));
        let token_count = tokens.len();
        swaps.into_iter().for_each(|(first, second)| tokens.swap(first.index(token_count), second.index(token_count)));
        imported_count.update(|count| count + u32::from(run_features(tokens.concat().as_bytes()).is_ok()));
    });
    assert_eq!(imported_count.get(), CASE_COUNT);
}
