name: Hearsay
description: Checks what a pull request says about packages, vulnerabilities, APIs and sources.
branding:
  icon: check-circle
  color: blue

inputs:
  github-token:
    description: Reads the pull request and writes the comment.
    default: ${{ github.token }}
  tavily-api-key:
    description: Adds Tavily's search of the official documentation.
  llm-api-key:
    description: The key of the chat endpoint.
  llm-base-url:
    description: An OpenAI-compatible endpoint.
  extract-model:
    description: A model that finds the claims which the rules miss.
  judge-models:
    description: The models that vote on documentation claims, separated by commas.
  adjudicator-model:
    description: The model that decides when the judges disagree.
  fail-on-contradicted:
    description: Fail the step if a claim is contradicted.
    default: "false"
  include-bot-comments:
    description: Also check the comments and review threads of bots and of agent-logins.
    default: "false"
  agent-logins:
    description: Logins of agents that comment as ordinary users, separated by commas.
  reply-to-bots:
    description: Reply once, with the proof, in a review thread where a bot's comment is contradicted.
    default: "false"
  comment-only-on-findings:
    description: Post a first comment only for a contradiction or a warning.
    default: "false"
  comment-on-empty:
    description: Comment even when no claim is found.
    default: "false"
  check-diff:
    description: Also check the added lines, and annotate them.
    default: "false"
  tavily-max-calls:
    description: Uncached Tavily calls in one run.
    default: "20"
  cache:
    description: Keep the sources' answers between runs.
    default: "true"

outputs:
  claims:
    description: The number of claims found.
    value: ${{ steps.check.outputs.claims }}
  supported:
    description: The number of supported claims.
    value: ${{ steps.check.outputs.supported }}
  contradicted:
    description: The number of contradicted claims.
    value: ${{ steps.check.outputs.contradicted }}
  unverifiable:
    description: The number of unverifiable claims.
    value: ${{ steps.check.outputs.unverifiable }}
  comment-url:
    description: The URL of the comment, if there is one.
    value: ${{ steps.check.outputs.comment-url }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@e797f83bcb11b83ae66e0230d6156d7c80228e7c # v6.0.0
      with:
        python-version: "3.13"
        update-environment: false
    - if: inputs.cache == 'true'
      uses: actions/cache@0057852bfaa89a56745cba8c7296529d2fc39830 # v4.3.0
      with:
        path: ${{ runner.temp }}/hearsay-cache
        key: hearsay-1-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: hearsay-1-
    # -I keeps the working directory, which may hold the pull request's code, off Python's path.
    - id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/hearsay"
        "$RUNNER_TEMP/hearsay/bin/python" -I -m pip install --quiet "${GITHUB_ACTION_PATH}[pdf]"
    - id: check
      shell: bash
      env:
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
        INPUT_TAVILY_API_KEY: ${{ inputs.tavily-api-key }}
        INPUT_LLM_API_KEY: ${{ inputs.llm-api-key }}
        INPUT_LLM_BASE_URL: ${{ inputs.llm-base-url }}
        INPUT_EXTRACT_MODEL: ${{ inputs.extract-model }}
        INPUT_JUDGE_MODELS: ${{ inputs.judge-models }}
        INPUT_ADJUDICATOR_MODEL: ${{ inputs.adjudicator-model }}
        INPUT_FAIL_ON_CONTRADICTED: ${{ inputs.fail-on-contradicted }}
        INPUT_INCLUDE_BOT_COMMENTS: ${{ inputs.include-bot-comments }}
        INPUT_AGENT_LOGINS: ${{ inputs.agent-logins }}
        INPUT_REPLY_TO_BOTS: ${{ inputs.reply-to-bots }}
        INPUT_COMMENT_ONLY_ON_FINDINGS: ${{ inputs.comment-only-on-findings }}
        INPUT_COMMENT_ON_EMPTY: ${{ inputs.comment-on-empty }}
        INPUT_CHECK_DIFF: ${{ inputs.check-diff }}
        INPUT_TAVILY_MAX_CALLS: ${{ inputs.tavily-max-calls }}
      run: |
        export HEARSAY_CACHE_DIR="$RUNNER_TEMP/hearsay-cache"
        "$RUNNER_TEMP/hearsay/bin/python" -I -m hearsay.github_action
