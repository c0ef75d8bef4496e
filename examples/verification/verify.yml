# Copy to .github/workflows/verify.yml, then make `verify` a required status check of the main branch.
name: verify
on: pull_request
permissions:
  contents: read

jobs:
  # No `if:` here, because GitHub counts a skipped job as a success. A branch with no contract fails.
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # Installed before the checkout and outside it, so that the task cannot choose its own verifier.
      # The repository variable names a pinned version or tarball of human-gate.
      - run: npm install --global "${PACKAGE:?Set the variable HUMAN_GATE_PACKAGE}"
        env:
          PACKAGE: ${{ vars.HUMAN_GATE_PACKAGE }}
      - uses: actions/checkout@v4
        with:
          # An override is tied to the task's own commit, not to GitHub's trial merge.
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      - run: npm ci --ignore-scripts
      - name: Verify the task against the terms and signers of the base branch
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
          BRANCH: ${{ github.head_ref }}
        run: |
          task="${BRANCH#task/}"
          human-gate verify --rerun --strict --base "$BASE" \
            --contract "$BASE:outputs/scope/closed/$task.json" \
            --signers "$BASE:allowed_signers" \
            --coverage coverage/lcov.info -- "$task"
