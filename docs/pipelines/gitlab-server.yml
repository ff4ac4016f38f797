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
    # Each worker takes tests until none is left, and records the results also when they fail.
    - smart-tests run pytest --confidence 90% --queue -- pytest

gate:
  stage: .post
  when: always
  script:
    # The comment on the merge request needs GITLAB_TOKEN, a project access token with the scope `api`.
    - smart-tests report --build "$CI_PIPELINE_ID" --comment
    - smart-tests gate --build "$CI_PIPELINE_ID"
