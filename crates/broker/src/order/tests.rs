use proptest::prelude::*;

use super::Order;

proptest! {
    #![proptest_config(crate::testing::config(200))]

    #[test]
    fn it_agrees_with_the_standard_stable_sort(keys in prop::collection::vec(0u8..12, 0..80)) {
        let items: Vec<(u8, usize)> = keys.into_iter().zip(0..).collect();
        let [mut expected, mut by_key, mut by_score] = [(); 3].map(|()| items.clone());
        expected.sort_by_key(|item| item.0);
        by_key.order_by_key(|item| item.0);
        by_score.order_by_score(|item| item.0.into());
        prop_assert_eq!(&by_key, &expected);
        prop_assert_eq!(&by_score, &expected);
    }
}
