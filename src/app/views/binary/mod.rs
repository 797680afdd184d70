//! The words of each instruction in hexadecimal.

use std::rc::Rc;

use super::disassembly::DisassemblyView;
use super::{ViewCategory, ViewKind};
use crate::app::text::InstructionFormat;

pub static VIEW: ViewKind = ViewKind {
    key: "words",
    title: "Binary",
    category: ViewCategory::Text,
    url_keys: &[],
    create: || Rc::new(DisassemblyView::new(InstructionFormat::Binary)),
};
