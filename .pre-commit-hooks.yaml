- id: cleva-compass
  name: the compass is current
  description: Fails when a generated figure no longer matches its description or results.
  entry: cleva-compass render --check
  args: [compass.json]
  language: python
  # A result file can make the figure stale too, whatever its name.
  always_run: true
  pass_filenames: false
