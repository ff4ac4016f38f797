name: tests
on:
  push:
    branches: [main]
  pull_request:
env:
  SMART_TESTS_BASE_URL: ${{ vars.SMART_TESTS_BASE_URL }}
  SMART_TESTS_TOKEN: ${{ secrets.SMART_TESTS_TOKEN }}

jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        bin: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      # `run` records the results also when tests fail.
      - run: smart-tests run pytest --bin ${{ matrix.bin }}/4 -- pytest
