name: Hearsay
on:
  pull_request:
    types: [opened, edited, synchronize, reopened]
  issue_comment:
    types: [created, edited]
  pull_request_review:
    types: [submitted]
permissions:
  contents: read
  pull-requests: write
jobs:
  check:
    if: github.event.pull_request || (github.event.issue.pull_request && github.event.comment.user.type == 'Bot')
    runs-on: ubuntu-latest
    concurrency: hearsay-${{ github.event.pull_request.number || github.event.issue.number }}
    steps:
      - uses: OWNER/hearsay@COMMIT
        with:
          include-bot-comments: true
          check-diff: true
          comment-only-on-findings: true
          reply-to-bots: false
