//! Futures on the main thread that can be cancelled.

use std::cell::RefCell;
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::Poll;

use js_sys::Date;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::host;

/// Steps run for this long before the browser gets to render and handle input.
const TIME_SLICE_MS: f64 = 10.0;

type BoxedFuture = Pin<Box<dyn Future<Output = ()>>>;

/// Owns a running future. Dropping the handle drops the future at once or, from within it, at its next `await`.
pub struct FutureHandle {
    _future: Rc<RefCell<BoxedFuture>>,
}

pub fn spawn_future(future: impl Future<Output = ()> + 'static) -> FutureHandle {
    let future = Rc::new(RefCell::new(Box::pin(future) as BoxedFuture));
    let weak_future = Rc::downgrade(&future);
    spawn_local(poll_fn(move |context| {
        weak_future.upgrade().map_or(Poll::Ready(()), |future| future.borrow_mut().as_mut().poll(context))
    }));
    FutureHandle { _future: future }
}

/// Lets the browser render and handle input.
pub async fn yield_now() {
    _ = JsFuture::from(host::wait_for_next_task()).await;
}

/// Exhausts `steps`, and yields whenever a time slice has elapsed.
pub async fn run_steps(steps: impl Iterator<Item = ()>) {
    let mut slice_start = Date::now();
    for () in steps {
        if Date::now() - slice_start > TIME_SLICE_MS {
            yield_now().await;
            slice_start = Date::now();
        }
    }
}
