//! The hash function of contexts. It is part of the link format.

/// Hashes `values`. It is unrolled by hand, because the page is optimized for size and would keep a loop.
#[inline(always)]
pub fn hash<const N: usize>(values: [u32; N]) -> u32 {
    const { assert!(N <= 6) };
    #[inline(always)]
    fn mix(hash: u32, values: &[u32], index: usize) -> u32 {
        let Some(value) = values.get(index) else { return hash };
        let mixed = (hash ^ value).wrapping_add(0x7F4A_7C15).wrapping_mul(0x9E37_79B1);
        mixed ^ mixed >> 15
    }
    let half = mix(mix(mix(N as u32, &values, 0), &values, 1), &values, 2);
    mix(mix(mix(half, &values, 3), &values, 4), &values, 5)
}
