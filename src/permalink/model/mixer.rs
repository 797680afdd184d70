//! Predicts a bit from the bits that followed each of its contexts before, by logistic mixing.
//!
//! All arithmetic is in integers, so every machine gets the same result. Probabilities are in units of 1/65,536, and
//! log-odds in units of 1/256.

use super::coder::BitCoder;
use super::hash::hash;

const COUNTER_BITS: u32 = 19;
const MAX_CONTEXTS: usize = 10;
const MAX_LOG_ODDS: i32 = 2_559;
/// The probability at log-odds of 0, 0.5, 1 and so on.
const LOGISTIC: [i32; 21] = [
    32768, 40793, 47911, 53581, 57724, 60565, 62428, 63615, 64357, 64816, 65097, 65269, 65374, 65438, 65476, 65500,
    65514, 65523, 65528, 65531, 65533,
];
/// The confidence level of a counter, indexed by whether it saw both bit values and by its update count.
static CONFIDENCE_LEVELS: [u8; 32] =
    [0, 2, 4, 6, 6, 8, 8, 8, 8, 8, 10, 10, 10, 10, 10, 12, 1, 3, 5, 7, 7, 9, 9, 9, 9, 9, 11, 11, 11, 11, 11, 13];
const CONFIDENCE_LEVEL_COUNT: usize = 16;
/// A prediction with a smaller error, as most have, updates neither weights nor counters.
const MIN_UPDATE_ERROR: i32 = 256;
const INITIAL_WEIGHT: i32 = 22_000;

/// The kind of symbol that a bit belongs to. Each has its own weights.
#[derive(Clone, Copy)]
pub enum SymbolKind {
    Header,
    Opcode,
    HasOperand,
    Literal,
    Distance,
    Pool,
    Candidate,
    Text,
}

/// One context of one kind of symbol.
#[derive(Clone, Copy)]
struct MixerInput {
    /// The weight for each confidence level, in units of 1/65,536.
    weights: [i32; CONFIDENCE_LEVEL_COUNT],
    /// The counter of the current bit, and its index in `counters`.
    counter: u32,
    slot: u32,
}

pub struct Mixer {
    pub coder: BitCoder,
    /// From the highest bit: a 16-bit probability, an 11-bit tag, whether both bit values occurred, and a 4-bit count.
    counters: Box<[u32; 1 << COUNTER_BITS]>,
    /// The inputs, indexed by symbol kind and context.
    inputs: Vec<[MixerInput; MAX_CONTEXTS]>,
    /// The log-odds of every 16th probability.
    log_odds: Box<[i16; 4096]>,
}

impl Mixer {
    pub fn new() -> Self {
        let mut candidate = -MAX_LOG_ODDS;
        let log_odds = Box::new(std::array::from_fn(|bucket| {
            while candidate < MAX_LOG_ODDS && squash(candidate) < bucket as i32 * 16 + 8 {
                candidate += 1;
            }
            candidate as i16
        }));
        let inputs = vec![
            [MixerInput { weights: [INITIAL_WEIGHT; CONFIDENCE_LEVEL_COUNT], counter: 0, slot: 0 };
                MAX_CONTEXTS];
            SymbolKind::Text as usize + 1
        ];
        Self {
            coder: BitCoder::Training,
            counters: vec![0x8000_0000; 1 << COUNTER_BITS].try_into().expect("the length is that of the type"),
            inputs,
            log_odds,
        }
    }

    pub fn code_bit(&mut self, kind: SymbolKind, contexts: &[u32], bit: bool) -> bool {
        self.code_tree_node(kind, contexts, 0, bit)
    }

    /// Codes the lowest `width` bits of `value`, from the highest down.
    pub fn code_bits(&mut self, kind: SymbolKind, contexts: &[u32], width: u32, value: u32) -> u32 {
        self.code_tree_path(kind, contexts, 0, width, value)
    }

    /// Codes the bit width of `value` and then its remaining bits, so that small numbers take few bits.
    pub fn code_number(&mut self, kind: SymbolKind, contexts: &[u32], value: u32) -> u32 {
        if self.code_tree_node(kind, contexts, 0, value == 0) {
            return 0;
        }
        let top_bit = value.max(1).ilog2();
        let top_bit = match self.code_tree_node(kind, contexts, 1, top_bit < 8) {
            true => self.code_tree_path(kind, contexts, 1, 3, top_bit),
            false => self.code_tree_path(kind, contexts, 2, 5, top_bit),
        };
        1 << top_bit | self.code_tree_path(kind, contexts, 3 + top_bit, top_bit, value)
    }

    fn code_tree_path(&mut self, kind: SymbolKind, contexts: &[u32], branch: u32, width: u32, value: u32) -> u32 {
        (0..width).rev().fold(0, |prefix, bit_index| {
            let bit =
                self.code_tree_node(kind, contexts, hash([branch, bit_index, prefix]), value >> bit_index & 1 == 1);
            prefix << 1 | u32::from(bit)
        })
    }

    /// Codes `bit` and updates the model. `node` distinguishes the bits that share `contexts`.
    fn code_tree_node(&mut self, kind: SymbolKind, contexts: &[u32], node: u32, bit: bool) -> bool {
        let (inputs, counters, log_odds) = (&mut self.inputs[kind as usize], &mut *self.counters, &*self.log_odds);
        let (mut salt, mut sum) = (hash([node, kind as u32]), 0);
        for (input, context) in inputs.iter_mut().zip(contexts) {
            salt = salt.wrapping_add(0x632B_E5AB);
            let key = (context ^ salt).wrapping_mul(0x2C1B_3C6D);
            let (slot, tag) = (key >> (32 - COUNTER_BITS), key << 4 & 0xFFE0);
            let stored = counters[slot as usize];
            let counter = std::hint::select_unpredictable(stored & 0xFFE0 == tag, stored, 0x8000_0000 | tag);
            (input.slot, input.counter) = (slot, counter);
            sum +=
                i64::from(input.weights[get_confidence_level(counter)]) * i64::from(log_odds[counter as usize >> 20]);
        }
        let probability = squash((sum >> 16).clamp(-MAX_LOG_ODDS as i64, MAX_LOG_ODDS as i64) as i32);
        let bit = self.coder.code_bit(bit, probability as u16);

        let target = i32::from(bit) * 65_535;
        if (target - probability).abs() < MIN_UPDATE_ERROR {
            return bit;
        }
        for (MixerInput { weights, counter, slot }, _) in inputs.iter_mut().zip(contexts) {
            let (counter, weight) = (*counter, &mut weights[get_confidence_level(*counter)]);
            *weight = weight
                .wrapping_add(((target - probability) * i32::from(log_odds[counter as usize >> 20]) + (1 << 13)) >> 14);
            let (counter_probability, update_count) = ((counter >> 16) as i32, counter & 15);
            let is_mixed = (update_count > 0) & (bit != (counter_probability >= 0x8000));
            let counter_probability =
                counter_probability + (((target - counter_probability) * LEARNING_RATES[update_count as usize]) >> 15);
            counters[*slot as usize] = (counter_probability as u32) << 16
                | counter & 0xFFF0
                | u32::from(is_mixed) << 4
                | (update_count + 1).min(15);
        }
        bit
    }
}

#[inline(always)]
fn get_confidence_level(counter: u32) -> usize {
    usize::from(CONFIDENCE_LEVELS[counter as usize & 31]) % CONFIDENCE_LEVEL_COUNT
}

/// The learning rate of a counter in units of 1/32,768, indexed by its update count.
const LEARNING_RATES: [i32; 16] =
    [21845, 13107, 9362, 7281, 5957, 5041, 4369, 3855, 3449, 3120, 2849, 2621, 2427, 2259, 2114, 1700];

/// The logistic function: converts `log_odds` to a probability.
#[inline(always)]
fn squash(log_odds: i32) -> i32 {
    let (step, fraction) = (log_odds.unsigned_abs() as usize >> 7, log_odds.abs() & 127);
    let above_half = LOGISTIC[step] + (((LOGISTIC[step + 1] - LOGISTIC[step]) * fraction) >> 7);
    if log_odds < 0 { 65_536 - above_half } else { above_half }
}
