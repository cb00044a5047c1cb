- id: hearsay-message
  name: hearsay (commit message)
  entry: hearsay hook commit-msg
  language: python
  stages: [commit-msg]
- id: hearsay-diff
  name: hearsay (staged diff)
  entry: hearsay check --diff staged --feedback --fail-on-contradicted
  language: python
  pass_filenames: false
  stages: [pre-commit]
