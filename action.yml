name: bakesheet
description: Checks or packs the committed sprite sheets, and shows in pictures what a pull request changes.
branding:
  icon: grid
  color: orange
inputs:
  mode:
    description: "`check` fails on a stale sheet, `pack` commits and pushes the sheets, and `diff` only shows the changes to the art."
    default: check
  comment:
    description: Whether to keep a comment with pictures on the pull request.
    default: "false"
  token:
    description: The token for fetching, pushing and commenting.
    default: ${{ github.token }}
  path:
    description: The specs or their folders, one on each line. By default, the bakesheet.json in the working folder.
    default: ""
  args:
    description: More flags for `bakesheet check` or `pack`, such as `--deny warnings`. They are split at spaces.
    default: ""
  base:
    description: The revision to compare the sheets with. By default, the commit that a pull request is merged into.
    default: ""
  report:
    description: The folder for the pictures, the pages and the patch. By default, a new one outside the repository.
    default: ""
  binary:
    description: The path of a bakesheet program to use. Nothing is then downloaded.
    default: ""
  version:
    description: The release to download, such as 0.1.0. By default, the version of this action.
    default: ""
  sha256:
    description: The checksum that the archive must have. By default, the one in the release's SHA256SUMS.
    default: ""
  releases-url:
    description: The address that holds a folder for each release, such as v0.1.0. By default, this action's repository.
    default: ""
outputs:
  report:
    description: The folder with the pictures, the pages and the patch, for actions/upload-artifact.
runs:
  using: node24
  main: packaging/action/main.js
