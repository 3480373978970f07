name: neuro-decisions
description: Keeps a pull request's decisions in its description, and checks it against earlier ones.

inputs:
  fail-on:
    description: The drift that fails the check unless answered (direct, partial or incidental), or '' for none.
    default: direct
  fail-on-loss:
    description: Whether to fail when a squash would lose a decision or a verdict.
    default: "true"
  require-implements:
    description: Whether to fail a change inside an ADR's areas that names no decision.
    default: "false"
  token:
    description: The forge's token. With one that may only read, nothing is written.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - if: ${{ !github.event.pull_request }}
      shell: bash
      run: |
        echo "::error::neuro-decisions checks a pull request; run it on the pull_request event."
        exit 1

    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.13"
        update-environment: false

    # -I keeps the modules of whatever is checked out off Python's path.
    - name: Install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/neuro-decisions"
        "$RUNNER_TEMP/neuro-decisions/bin/pip" install --quiet "$GITHUB_ACTION_PATH"

    - id: checkout
      uses: actions/checkout@v4
      with:
        ref: ${{ github.event.pull_request.head.sha }}
        fetch-depth: 0

    # These print what the request's author wrote, which the runner must not take for commands.
    - name: Keep the decisions
      shell: bash
      env:
        NUMBER: ${{ github.event.pull_request.number }}
        FAIL_ON: ${{ inputs.fail-on }}
        GITHUB_TOKEN: ${{ inputs.token }}
        GITEA_TOKEN: ${{ inputs.token }}
      run: |
        PATH="$RUNNER_TEMP/neuro-decisions/bin:$PATH"
        resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
        echo "::stop-commands::$resume"
        trap 'printf "\n::%s::\n" "$resume"' EXIT
        neuro-decisions pr sync "$NUMBER" ${FAIL_ON:+--fail-on "$FAIL_ON"} 2>&1
        neuro-decisions lint --pr "$NUMBER" 2>&1

    - name: Check
      if: ${{ !cancelled() && steps.checkout.outcome == 'success' }}
      shell: bash
      env:
        NUMBER: ${{ github.event.pull_request.number }}
        FAIL_ON: ${{ inputs.fail-on }}
        FAIL_ON_LOSS: ${{ inputs.fail-on-loss }}
        REQUIRE_IMPLEMENTS: ${{ inputs.require-implements }}
        GITHUB_TOKEN: ${{ inputs.token }}
        GITEA_TOKEN: ${{ inputs.token }}
      run: |
        PATH="$RUNNER_TEMP/neuro-decisions/bin:$PATH"
        gate=(${FAIL_ON:+--fail-on "$FAIL_ON"})
        [ "$FAIL_ON_LOSS" = false ] || gate+=(--fail-on-loss)
        [ "$REQUIRE_IMPLEMENTS" = false ] || gate+=(--require-implements)
        neuro-decisions check --pr "$NUMBER" --format markdown >> "$GITHUB_STEP_SUMMARY"
        neuro-decisions check --pr "$NUMBER" --format github "${gate[@]}"
