//! Runs the real program in scratch folders, and reads its outputs with another decoder.

mod animated;
mod architecture;
mod cases;
mod compare;
mod declaring;
mod derived;
mod diff;
mod diff_picture;
mod exports_native;
mod exports_web;
mod faults;
mod help;
mod indexed;
mod init;
mod layouts;
mod lints;
mod odd_images;
mod outputs;
mod overwriting;
mod patterns;
mod placeholders;
mod preview;
mod properties;
mod reading;
mod recipes;
mod recolouring;
mod schemas;
mod serve;
mod stable;
mod stored_projects;
mod support;
mod unpack;
mod watch;

// The name by which `architecture` imports it.
use support as kit;
