//! Work on all threads. Results come in the order of the input, so thread timing never reaches one.
//!
//! Each use of rayon's own iterators compiles its whole scheduler anew. These functions share one copy.

use std::sync::Mutex;

use rayon::prelude::*;

enum Slot<T, R> {
    Waiting(T),
    Taken,
    Done(R),
}

/// What `work` makes of each item.
pub fn map<T: Send, R: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let slots: Vec<Mutex<Slot<T, R>>> = items.into_iter().map(|item| Mutex::new(Slot::Waiting(item))).collect();
    for_each_index(slots.len(), &|index| {
        let mut slot = slots[index].lock().expect("one thread takes each slot");
        if let Slot::Waiting(item) = std::mem::replace(&mut *slot, Slot::Taken) {
            *slot = Slot::Done(work(item));
        }
    });
    // The results take over the slots' memory.
    let result = |slot: Mutex<_>| if let Ok(Slot::Done(result)) = slot.into_inner() { Some(result) } else { None };
    slots.into_iter().filter_map(result).collect()
}

fn for_each_index(count: usize, work: &(dyn Fn(usize) + Sync)) {
    // A few at a time, because one item may take many times as long as another.
    (0..count).into_par_iter().with_max_len(1 + count / 256).for_each(work);
}

/// Does both at once.
pub fn join<A: Send, B: Send>(one: impl Fn() -> A + Sync, other: impl Fn() -> B + Sync) -> (A, B) {
    let mut results = map([true, false], |is_one| (is_one.then(&one), (!is_one).then(&other)));
    (results[0].0.take().expect("it was made"), results[1].1.take().expect("it was made"))
}

/// Freeing thousands of frames takes a while, and nothing needs to wait for it.
pub fn drop_later(value: Box<dyn Send>) {
    // A lone thread would never come to the job.
    if rayon::current_num_threads() > 1 {
        rayon::spawn(move || drop(value));
    }
}

/// Sets how many threads there are, with the calling one among them. 0 is one for each core.
pub fn start_threads(count: usize) -> anyhow::Result<()> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(count).use_current_thread().build_global()?)
}

#[cfg(test)]
mod tests {
    #[test]
    fn results_keep_the_order_of_the_input() {
        let squares = super::map(0..5000_u32, |number| super::join(|| number, || number * number));
        assert!(squares.into_iter().eq((0..5000).map(|number| (number, number * number))));
    }
}
