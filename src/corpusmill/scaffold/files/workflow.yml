# Checks the gates of each pull request, and posts what it does to the data.
#
# Set these under Settings > Secrets and variables > Actions:
#   CORPUSMILL_SOURCE   Required. Corpusmill is on no package index, so never install it by name. Give pip a git URL
#                       (git+https://HOST/OWNER/corpusmill@TAG) or the URL of a wheel. A variable, or a secret if it
#                       holds a token. Pull requests from forks get no secrets.
#   AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY
#                       Secrets that can read the default DVC remote, and not the restricted one. Only the diff
#                       needs them.
name: Corpusmill

on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: corpusmill-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      BASE: ${{ github.event.pull_request.base.sha }}
      DVC_NO_ANALYTICS: "1"
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false

      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"

      - name: Install Corpusmill
        id: install
        env:
          CORPUSMILL_SOURCE: ${{ secrets.CORPUSMILL_SOURCE || vars.CORPUSMILL_SOURCE }}
        run: |
          case "$CORPUSMILL_SOURCE" in
            *://* | *.whl) pip install -- "$CORPUSMILL_SOURCE" ;;
            *) echo "::error::Set the variable or secret CORPUSMILL_SOURCE to Corpusmill's git URL or wheel"; exit 1 ;;
          esac

      - name: Check the gates
        run: corpusmill check --base "$BASE" --md "$RUNNER_TEMP/gates.md" --junit "$RUNNER_TEMP/gates.xml"

      - name: Compare the data
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        env:
          AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}
        run: |
          corpusmill diff "$BASE" HEAD --md > "$RUNNER_TEMP/diff.md" ||
            echo "No diff could be made: see the job's log. Was the data pushed with dvc push?" > "$RUNNER_TEMP/diff.md"

      - name: Post the verdicts and the diff
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.number }}
          FROM_A_FORK: ${{ github.event.pull_request.head.repo.full_name != github.repository }}
        run: |
          cd "$RUNNER_TEMP"
          test -f gates.md || echo "The gates could not be judged: see the job's log." > gates.md
          { cat gates.md; echo; cat diff.md; } > comment.md
          cat comment.md >> "$GITHUB_STEP_SUMMARY"
          if [ "$FROM_A_FORK" = false ]; then
            gh pr comment "$PULL_REQUEST" --repo "$GITHUB_REPOSITORY" --body-file comment.md --edit-last --create-if-none
          fi
