# Merge requests run the tests that their change is likely to break. Scheduled pipelines run all tests.
# What is learned is kept in the cache, unless you set SMART_TESTS_BASE_URL and SMART_TESTS_TOKEN for a server.
smart-tests:
  image: @IMAGE@
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
      variables: {SMART_TESTS_RUN_ALL: "1"}
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" || $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: 0
    SMART_TESTS_HOME: $CI_PROJECT_DIR/.smart-tests
  cache: {key: smart-tests, paths: [.smart-tests], when: always}
  before_script:
    - mkdir -p /tmp/smart-tests
    - curl -fsSL "$SMART_TESTS_PACKAGE" | tar -xz --strip-components=1 -C /tmp/smart-tests
    - export PATH="$PATH:/tmp/smart-tests/bin"
    - cd "@FOLDER@"
    - @INSTALL@
    - @BUILD@
  script:
    - smart-tests run @PROFILE@ --confidence 90% || status=$?
    - if [ -n "${CALIBRATE-}" ]; then @CALIBRATE@ || true; fi
    # The comment on the merge request needs GITLAB_TOKEN, a project access token with the scope `api`.
    - smart-tests report --build "$CI_PIPELINE_ID" --comment
    - smart-tests gate --build "$CI_PIPELINE_ID"
    - exit "${status-0}"
