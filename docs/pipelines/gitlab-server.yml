# Set SMART_TESTS_BASE_URL, and a masked SMART_TESTS_TOKEN, in the project's CI/CD variables.
test:
  parallel: 4
  variables:
    GIT_DEPTH: 0
  script:
    # `run` records the results also when tests fail.
    - smart-tests run pytest --bin "$CI_NODE_INDEX/$CI_NODE_TOTAL" -- pytest
