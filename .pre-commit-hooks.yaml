- id: cleva-compass
  name: the compass and its tables are current
  description: Fails when a generated file no longer matches its description or results.
  # With --or-render, args that `build` does not take go to `render --check`.
  entry: cleva-compass build --check --or-render
  args: [compass.json]
  language: python
  # A result file can make an output stale too, whatever its name.
  always_run: true
  pass_filenames: false
