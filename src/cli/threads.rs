//! An ordered parallel map.

use std::sync::mpsc;
use std::thread;

/// One thread writes all the output, so further threads would only wait for it.
const MAX_THREADS: usize = 4;
/// Fewer parts take about as long as spawning a thread.
const MIN_PARTS_PER_THREAD: usize = 4;
const CHANNEL_CAPACITY: usize = 2;

/// Calls `produce` for each index below `part_count` in parallel, and `consume` for each result in order on this thread.
pub fn map_in_order<T: Send, E>(
    part_count: usize,
    produce: impl Fn(usize) -> T + Sync,
    mut consume: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    let worker_count = match part_count / MIN_PARTS_PER_THREAD {
        0 | 1 => 1,
        max_worker_count => {
            thread::available_parallelism().map_or(1, usize::from).min(max_worker_count).min(MAX_THREADS)
        }
    };
    let produce = &produce;
    thread::scope(|scope| {
        let spawn_worker = |worker_index| {
            let (sender, receiver) = mpsc::sync_channel(CHANNEL_CAPACITY);
            let work = move || {
                (worker_index..part_count)
                    .step_by(worker_count)
                    .all(|part_index| sender.send(produce(part_index)).is_ok())
            };
            if worker_index > 0 {
                _ = thread::Builder::new().spawn_scoped(scope, work);
            }
            receiver
        };
        let receivers: Vec<_> = (0..worker_count).map(spawn_worker).collect();
        // This thread produces the parts of worker 0, and of any worker whose thread failed to spawn.
        (0..part_count).try_for_each(|part_index| {
            consume(receivers[part_index % worker_count].recv().unwrap_or_else(|_| produce(part_index)))
        })
    })
}
