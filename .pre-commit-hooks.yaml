- id: hearsay-message
  name: hearsay (commit message)
  entry: hearsay hook commit-msg
  language: python
  stages: [commit-msg]
- id: hearsay-diff
  name: hearsay (staged diff)
  entry: hearsay hook pre-commit
  language: python
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
