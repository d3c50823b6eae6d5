name: bakesheet check
description: Fails if the committed sprite sheets are stale, and shows what a pull request changes in them.
branding:
  icon: grid
  color: orange
inputs:
  path:
    description: The specs or their folders, one on each line. By default, the bakesheet.json in the working folder.
    default: ""
  args:
    description: More flags for `bakesheet check`, such as `--deny warnings`. They are split at spaces.
    default: ""
  base:
    description: The revision to compare the sheets with. By default, the branch that a pull request goes into.
    default: ""
  report:
    description: The folder for the pictures and pages. By default, a new one outside the repository.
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
    description: The folder with the pictures and pages, for actions/upload-artifact.
    value: ${{ steps.check.outputs.report }}
runs:
  using: composite
  steps:
    - id: check
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/packaging/action/run"
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_REPORT: ${{ inputs.report }}
        INPUT_BINARY: ${{ inputs.binary }}
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_SHA256: ${{ inputs.sha256 }}
        INPUT_RELEASES_URL: ${{ inputs.releases-url }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
