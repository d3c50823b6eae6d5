//! The terminal's colours. The streams drop them when `NO_COLOR` is set or nobody is looking.

use anstyle::{AnsiColor, Style};

pub const STRONG: Style = Style::new().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTABLE: Style = AnsiColor::Yellow.on_default().bold();
pub const QUIET: Style = AnsiColor::Cyan.on_default();
