//! The selections, loops and continue constructs that contain a function's blocks.

use super::dominators::Dominators;
use super::edges::Edges;
use crate::module::BlockIndex;

/// A selection, loop or continue construct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Construct {
    /// For a continue construct, the loop's header.
    pub header: BlockIndex,
    pub is_continue: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Nesting {
    innermost: Option<Construct>,
    /// The header of the innermost loop.
    loop_header: Option<BlockIndex>,
    /// The header of the innermost switch inside that loop.
    switch_header: Option<BlockIndex>,
}

/// The nesting of a function's structured constructs.
#[derive(Debug)]
pub struct Constructs {
    /// The structural dominators, for which merge and continue targets count as successors.
    pub dominators: Dominators,
    /// The nesting of each block, excluding a construct that it is the header of.
    outer_nesting: Vec<Nesting>,
    /// The nesting of each block, including a construct that it is the header of.
    inner_nesting: Vec<Nesting>,
}

impl Constructs {
    pub fn new(edges: &Edges) -> Self {
        let block_count = edges.block_count();
        let dominators = Dominators::new(block_count, |block_index: BlockIndex| {
            edges.get_outgoing(block_index).iter().map(|edge| edge.target)
        });
        let (mut outer_nesting, mut inner_nesting) =
            (vec![Nesting::default(); block_count], vec![Nesting::default(); block_count]);
        for &block_index in &dominators.reverse_postorder {
            // A header has an edge to its merge block and continue target, so it is their immediate dominator.
            outer_nesting[block_index] = match dominators
                .get_immediate_dominator(block_index)
                .map(|parent| (parent, edges.get_header(parent)))
            {
                Some((parent, Some(header))) if header.merge == block_index => outer_nesting[parent],
                Some((parent, Some(header))) if header.continue_target == Some(block_index) => Nesting {
                    innermost: Some(Construct { header: parent, is_continue: true }),
                    ..inner_nesting[parent]
                },
                Some((parent, _)) => inner_nesting[parent],
                None => Nesting::default(),
            };
            let innermost = Some(Construct { header: block_index, is_continue: false });
            inner_nesting[block_index] = match edges.get_header(block_index) {
                Some(header) if header.continue_target.is_some() => {
                    Nesting { innermost, loop_header: Some(block_index), switch_header: None }
                }
                Some(header) if header.is_switch => {
                    Nesting { innermost, switch_header: Some(block_index), ..outer_nesting[block_index] }
                }
                Some(_) => Nesting { innermost, ..outer_nesting[block_index] },
                None => outer_nesting[block_index],
            };
        }
        Self { dominators, outer_nesting, inner_nesting }
    }

    /// Returns the innermost construct that contains the block, excluding one that it is the header of.
    pub fn get_enclosing(&self, block_index: BlockIndex) -> Option<Construct> {
        self.outer_nesting[block_index].innermost
    }

    /// Returns the innermost construct that contains the block, including one that it is the header of.
    pub fn get_innermost(&self, block_index: BlockIndex) -> Option<Construct> {
        self.inner_nesting[block_index].innermost
    }

    /// Returns the headers of the loop and of the switch that the block's branch may break out of.
    pub fn get_break_headers(&self, block_index: BlockIndex) -> (Option<BlockIndex>, Option<BlockIndex>) {
        (self.inner_nesting[block_index].loop_header, self.inner_nesting[block_index].switch_header)
    }
}
