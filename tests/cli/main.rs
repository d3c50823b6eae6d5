//! Runs the real program in scratch folders, and reads its outputs with another decoder.

mod cases;
mod house;
mod kit;
mod outputs;
mod projects;
mod properties;
mod reading;
