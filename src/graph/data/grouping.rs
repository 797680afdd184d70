//! Stable grouping by key.

use hashbrown::HashMap;

/// Groups `items` in the order of each key's first item.
pub fn group_by_key<T>(items: impl IntoIterator<Item = T>, get_key: impl Fn(&T) -> u32) -> Vec<(u32, Vec<T>)> {
    let (mut indices, mut groups) = (HashMap::new(), Vec::new());
    for item in items {
        let key = get_key(&item);
        let index = *indices.entry(key).or_insert_with(|| {
            groups.push((key, Vec::new()));
            groups.len() - 1
        });
        groups[index].1.push(item);
    }
    groups
}
