- id: sigtrail
  name: sigtrail check
  description: Refuses a commit that breaks the users of the baseline that .sigtrail.yml names.
  entry: scripts/pre-commit-hook
  language: script
  # A commit that only deletes files has none to pass, and may break the most.
  pass_filenames: false
  always_run: true

- id: sigtrail-pip
  name: sigtrail check
  description: The same check, with a sigtrail that pre-commit builds through pip.
  entry: sigtrail check
  language: python
  pass_filenames: false
  always_run: true
