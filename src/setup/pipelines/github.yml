# Pull requests run the tests that their change is likely to break. Each night all tests run.
name: smart-tests
on:
  push:
    branches: ["@BRANCH@"]
  pull_request:
  schedule:
    - cron: "17 2 * * *"
    - cron: "17 4 * * 0"  # This one also calibrates, and so does a run that you start by hand.
  workflow_dispatch:
permissions:
  contents: read
  pull-requests: write
defaults: {run: {working-directory: "@FOLDER@"}}
env:
  SMART_TESTS_RUN_ALL: ${{ github.event_name == 'schedule' || github.event_name == 'workflow_dispatch' }}
  # Without these two, what is learned is kept in the cache.
  SMART_TESTS_BASE_URL: ${{ vars.SMART_TESTS_BASE_URL }}
  SMART_TESTS_TOKEN: ${{ secrets.SMART_TESTS_TOKEN }}

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: {fetch-depth: 0}
      - uses: @ACTION@
        with: @ACTION_INPUT@
      - run: @INSTALL@
      - run: @BUILD@
      - name: Install smart-tests
        env:
          SMART_TESTS_PACKAGE: ${{ vars.SMART_TESTS_PACKAGE }}
        run: |
          mkdir -p "$RUNNER_TEMP/smart-tests"
          curl -fsSL "$SMART_TESTS_PACKAGE" | tar -xz --strip-components=1 -C "$RUNNER_TEMP/smart-tests"
          echo "$RUNNER_TEMP/smart-tests/bin" >> "$GITHUB_PATH"
      - uses: actions/cache/restore@v4
        with:
          path: .git/smart-tests
          key: smart-tests-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: smart-tests-
      - run: smart-tests run @PROFILE@ --confidence 90%
      - if: github.event_name == 'workflow_dispatch' || github.event.schedule == '17 4 * * 0'
        continue-on-error: true
        run: @CALIBRATE@
      - if: always()
        uses: actions/cache/save@v4
        with:
          path: .git/smart-tests
          key: smart-tests-${{ github.run_id }}-${{ github.run_attempt }}
      - if: always()
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: smart-tests report --build "$GITHUB_RUN_ID" --comment
      # A fork's pull request has no token for a server. It has run every test, and recorded nothing.
      - if: env.SMART_TESTS_BASE_URL == '' || env.SMART_TESTS_TOKEN != ''
        run: smart-tests gate --build "$GITHUB_RUN_ID"
