# Turn off "Use separate caches for protected branches", or the default branch will not learn from merge requests.
# Add a nightly pipeline schedule for the default branch. It takes every test, and so catches what subsets miss.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
      variables: {SMART_TESTS_RUN_ALL: "1"}
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" || $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
stages: [plan, test, collect]
variables:
  GIT_DEPTH: 0
  SMART_TESTS_HOME: smart-tests-store

plan:
  stage: plan
  cache: {key: smart-tests, paths: [smart-tests-store], policy: pull}
  script:
    - mkdir -p smart-tests-store
    - smart-tests run pytest --print-input-snapshot-id -- pytest > snapshot.txt
  artifacts: {paths: [smart-tests-store, snapshot.txt], expire_in: 1 day}

test:
  stage: test
  parallel: 4
  script:
    - smart-tests run pytest --confidence 90% --input-snapshot-id @snapshot.txt --bin "$CI_NODE_INDEX/$CI_NODE_TOTAL" -- pytest
  after_script:
    - smart-tests export --build "$CI_PIPELINE_ID" "results-$CI_NODE_INDEX.jsonl.gz"
  artifacts: {paths: [results-*.jsonl.gz], when: always, expire_in: 1 day}

collect:
  stage: collect
  when: always
  # One at a time, each into the latest cache, so that no pipeline's results are lost.
  resource_group: smart-tests
  dependencies: [test]
  cache: {key: smart-tests, paths: [smart-tests-store], when: always}
  script:
    - smart-tests import results-*.jsonl.gz
    # The comment on the merge request needs GITLAB_TOKEN, a project access token with the scope `api`.
    - smart-tests report --build "$CI_PIPELINE_ID" --comment
    - smart-tests gate --build "$CI_PIPELINE_ID"
