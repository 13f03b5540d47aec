- id: sigtrail
  name: sigtrail check
  description: Refuses a commit that breaks the users of the baseline that .sigtrail.yml names.
  entry: sigtrail check
  language: system
  # A commit that only deletes files has none to pass, and may break the most.
  pass_filenames: false
  always_run: true
