// One process, so that the tarballs are built and installed once.

import "./launcher.mjs";
import "./functions.mjs";
import "./plugin.mjs";
import "./maze.mjs";
