//! Work on all threads. Results come in the order of the input, so thread timing never reaches one.
//!
//! Each use of rayon's own iterators compiles its whole scheduler anew. These functions share one copy.

use std::sync::Mutex;

use rayon::prelude::*;

/// What `work` makes of each item.
pub fn map<T: Send, R: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let items = items.into_iter();
    let mut slots: Vec<Mutex<(Option<T>, Option<R>)>> = Vec::with_capacity(items.size_hint().0);
    for item in items {
        slots.push(Mutex::new((Some(item), None)));
    }
    for_each_index(slots.len(), &|index| {
        let (item, result) = &mut *slots[index].lock().expect("one thread takes each slot");
        *result = item.take().map(&work);
    });
    let mut results = Vec::with_capacity(slots.len());
    for slot in slots {
        if let Ok((_, Some(result))) = slot.into_inner() {
            results.push(result);
        }
    }
    results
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
