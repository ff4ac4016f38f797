name: tests
on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 2 * * *"
env:
  # The nightly run takes every test, and so catches what subsets miss.
  SMART_TESTS_RUN_ALL: ${{ github.event_name == 'schedule' }}
  SMART_TESTS_BASE_URL: ${{ vars.SMART_TESTS_BASE_URL }}
  SMART_TESTS_TOKEN: ${{ secrets.SMART_TESTS_TOKEN }}

jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        worker: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      # Each worker takes tests until none is left, and records the results also when they fail.
      - run: smart-tests run pytest --confidence 90% --queue -- pytest

  gate:
    needs: test
    if: always()
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
      - env:
          GITHUB_TOKEN: ${{ github.token }}
        run: smart-tests report --build "$GITHUB_RUN_ID" --comment
      # A fork's pull request has no token, so its workers have run every test and recorded nothing.
      - if: env.SMART_TESTS_TOKEN != ''
        run: smart-tests gate --build "$GITHUB_RUN_ID"
      - run: test "${{ needs.test.result }}" = success
