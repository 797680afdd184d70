//! The browser's services: the DOM, storage, history, the network, the clipboard and workers.

pub mod dom;
pub mod drafts;
pub mod examples;
pub mod fetch;
pub mod history;
pub mod host;
pub mod loader;
pub mod module_store;
pub mod output;
pub mod source;
pub mod spawn;
pub mod storage;
pub mod tabs;
pub mod workers;
