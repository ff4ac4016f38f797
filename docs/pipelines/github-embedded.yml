# One job ranks, four run, and one keeps what they learned and gives the verdict.
name: tests
on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 2 * * *"
permissions:
  contents: read
env:
  # The nightly run takes every test, and so catches what subsets miss.
  SMART_TESTS_RUN_ALL: ${{ github.event_name == 'schedule' }}
  SMART_TESTS_HOME: smart-tests-store

jobs:
  plan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/cache/restore@v4
        with:
          path: smart-tests-store
          key: smart-tests-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: smart-tests-
      - run: |
          mkdir -p smart-tests-store
          smart-tests run pytest --print-input-snapshot-id -- pytest > smart-tests-store/snapshot.txt
      - uses: actions/upload-artifact@v4
        with:
          name: store
          path: smart-tests-store
          overwrite: true
          retention-days: 1

  test:
    needs: plan
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        bin: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/download-artifact@v4
        with:
          name: store
          path: smart-tests-store
      - run: >-
          smart-tests run pytest --confidence 90% --input-snapshot-id @smart-tests-store/snapshot.txt
          --bin ${{ matrix.bin }}/4 -- pytest
      - if: always()
        run: smart-tests export --build "$GITHUB_RUN_ID" results.jsonl.gz
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: results-${{ matrix.bin }}-${{ github.run_attempt }}
          path: results.jsonl.gz

  collect:
    needs: test
    if: always()
    runs-on: ubuntu-latest
    permissions:
      actions: read
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: store
          path: smart-tests-store
      - uses: actions/download-artifact@v4
        with:
          pattern: results-*
          path: results
      # Most breaks happen in pull requests, whose caches never reach the default branch. Their artifacts do.
      # This trusts their results: leave it out if strangers can start runs.
      - if: github.event_name == 'push'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh run list --workflow "$GITHUB_WORKFLOW" --event pull_request --status completed --limit 30 \
            --json databaseId --jq '.[].databaseId' |
            while read -r id; do gh run download "$id" --pattern 'results-*' --dir "results/$id" || true; done
      - run: find results -name results.jsonl.gz -exec smart-tests import {} +
      - uses: actions/cache/save@v4
        with:
          path: smart-tests-store
          key: smart-tests-${{ github.run_id }}-${{ github.run_attempt }}
      - env:
          GITHUB_TOKEN: ${{ github.token }}
        run: smart-tests report --build "$GITHUB_RUN_ID" --comment
      - run: smart-tests gate --build "$GITHUB_RUN_ID"
