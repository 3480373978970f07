- id: neuro-decisions-lint
  name: neuro-decisions lint
  description: Warn of mistakes in the Decision trailers of a commit message.
  entry: neuro-decisions-git-hook commit-msg
  language: python
  stages: [commit-msg]
  always_run: true
  # pre-commit would hide the warnings of a hook that passes.
  verbose: true
