//! Files and folders whose names start with a dot. No wildcard takes them, as in a shell.

use super::name;

/// Folders that tools and operating systems keep for themselves.
const TOOL_FOLDERS: &str = ".AppleDouble .DocumentRevisions-V100 .Spotlight-V100 .TemporaryItems .angular .astro .bzr \
    .cache .cargo .dart_tool .direnv .docusaurus .dropbox.cache .expo .fseventsd .git .github .gitlab .godot .gradle .hg \
    .idea .import .internal .jj .mono .mypy_cache .next .npm .nuxt .output .parcel-cache .pio .plastic .pnpm-store \
    .pytest_cache .stfolder .stversions .svelte-kit .svn .sync .thumbnails .tox .turbo .venv .vercel .vite .vs .vscode \
    .yarn";
/// How the names of their lock files, copies and bins start. Ours are among them.
const TOOL_PREFIXES: [&str; 6] = ["._", ".#", ".~", ".Trash", ".syncthing.", ".bakesheet"];

/// Whether a file or a folder of this name holds no art, even if it holds images.
pub fn belongs_to_a_tool(name: &str) -> bool {
    name::is_hidden(name)
        && (TOOL_FOLDERS.split(' ').any(|folder| folder == name)
            || TOOL_PREFIXES.iter().any(|prefix| name.starts_with(prefix)))
}

/// The start of a path under `source`, up to the end of the first name that starts with a dot.
pub fn dotted_start(path: &str) -> Option<&str> {
    let start = if path.starts_with('.') { 0 } else { path.find("/.")? + 1 };
    Some(path[start..].find('/').map_or(path, |length| &path[..start + length]))
}
