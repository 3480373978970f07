# Keeps a merge request's decisions in its description, and checks it against earlier ones.
# It needs NEURO_DECISIONS_SOURCE, which pip installs, and GITLAB_TOKEN. See docs/ci.md.
decisions:
  image: python:3.13
  needs: []
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  resource_group: decisions-$CI_MERGE_REQUEST_IID
  variables:
    GIT_DEPTH: "0"
    FAIL_ON: direct
    FAIL_ON_LOSS: "true"
    REQUIRE_IMPLEMENTS: "false"
  before_script:
    - pip install --quiet "${NEURO_DECISIONS_SOURCE:?set it to git+URL@TAG of neuro-decisions}"
  script:
    # A fork's pipeline runs in the fork, and the request is in the project that it targets.
    - |
      git config decisions.forge "gitlab $CI_SERVER_URL $CI_MERGE_REQUEST_PROJECT_PATH"
      target="${CI_REPOSITORY_URL%"$CI_PROJECT_PATH.git"}$CI_MERGE_REQUEST_PROJECT_PATH.git"
      git fetch --quiet "$target" "refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    # In a merged results pipeline, CI_COMMIT_SHA is a temporary merge.
    - git checkout --quiet --detach "${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}"
    - |
      number=$CI_MERGE_REQUEST_IID failed=0
      set -- ${FAIL_ON:+--fail-on "$FAIL_ON"}
      neuro-decisions pr sync "$number" "$@" || failed=1
      neuro-decisions lint --pr "$number" || failed=1
      [ "$FAIL_ON_LOSS" = false ] || set -- "$@" --fail-on-loss
      [ "$REQUIRE_IMPLEMENTS" = false ] || set -- "$@" --require-implements
      neuro-decisions check --pr "$number" "$@" || failed=1
      [ "$failed" = 0 ]
