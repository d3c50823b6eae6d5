- id: bakesheet-check
  name: bakesheet check
  description: Fails if the sprite sheets are out of date.
  entry: bakesheet check
  language: rust
  pass_filenames: false
  always_run: true
- id: bakesheet-check-wheel
  name: bakesheet check
  description: Fails if the sprite sheets are out of date. Installs the wheel, so it needs no Rust.
  entry: bakesheet check
  language: python
  pass_filenames: false
  always_run: true
