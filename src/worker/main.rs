//! The worker's WebAssembly module, which `www/task-server.js` drives.
//!
//! It uses no generated bindings, so that script does not change with the version. A tab that is open during a
//! redeploy can therefore still start a worker.

use std::cell::RefCell;

use spvscope::app::executor::Executor;

thread_local! {
    static MESSAGE: RefCell<Vec<u8>> = RefCell::default();
    static EXECUTOR: RefCell<Executor> = RefCell::default();
}

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Each copies `length` bytes from `pointer`.
    safe fn write_chunk(pointer: *const u8, length: usize);
    safe fn report_panic(pointer: *const u8, length: usize);
}

/// Returns a buffer of `length` bytes for the next message.
#[unsafe(no_mangle)]
extern "C" fn allocate_message(length: usize) -> *mut u8 {
    MESSAGE.set(vec![0; length]);
    MESSAGE.with_borrow_mut(|message| message.as_mut_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn run_message() {
    let result = EXECUTOR.with_borrow_mut(|executor| {
        executor.run_message(&MESSAGE.take(), &mut |chunk| write_chunk(chunk.as_ptr(), chunk.len()))
    });
    result.expect("the page sends well-formed messages");
}

fn main() {
    std::panic::set_hook(Box::new(|info| {
        let message = info.to_string();
        report_panic(message.as_ptr(), message.len());
    }));
}
