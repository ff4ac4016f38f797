# Set SMART_TESTS_BASE_URL, and a masked SMART_TESTS_TOKEN, in the project's CI/CD variables.
# Add a nightly pipeline schedule for the default branch. It takes every test, and so catches what subsets miss.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
      variables: {SMART_TESTS_RUN_ALL: "1"}
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" || $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

test:
  parallel: 4
  variables:
    GIT_DEPTH: 0
  script:
    # `run` records the results also when tests fail.
    - smart-tests run pytest --confidence 90% --bin "$CI_NODE_INDEX/$CI_NODE_TOTAL" -- pytest

gate:
  stage: .post
  when: always
  script:
    - smart-tests gate --build "$CI_PIPELINE_ID"
