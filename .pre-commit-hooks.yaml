- id: bakesheet-check
  name: bakesheet check
  description: Fails if the sprite sheets are out of date.
  entry: bakesheet check
  language: rust
  pass_filenames: false
  always_run: true
