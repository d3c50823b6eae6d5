//! Runs the real program in scratch folders, and reads its outputs with another decoder.

mod animated;
mod cases;
mod derived;
mod diff;
mod diff_picture;
mod exports_native;
mod exports_web;
mod faults;
mod formats;
mod house;
mod indexed;
mod init;
mod kit;
mod layouts;
mod lints;
mod outputs;
mod preview;
mod projects;
mod properties;
mod reading;
mod recipes;
mod recolouring;
mod serve;
mod stable;
mod unpack;
mod watch;
