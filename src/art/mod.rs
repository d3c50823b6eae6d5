//! Finds, declares and draws frames.

pub mod placeholder;
