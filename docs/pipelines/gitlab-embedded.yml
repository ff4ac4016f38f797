# Turn off "Use separate caches for protected branches", or the default branch will not learn from merge requests.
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
    - smart-tests run pytest --input-snapshot-id @snapshot.txt --bin "$CI_NODE_INDEX/$CI_NODE_TOTAL" -- pytest
  after_script:
    - smart-tests export --build "$CI_PIPELINE_ID" "results-$CI_NODE_INDEX.jsonl.gz"
  artifacts: {paths: [results-*.jsonl.gz], when: always, expire_in: 1 day}

collect:
  stage: collect
  when: always
  # One at a time, each into the latest cache, so that no pipeline's results are lost.
  resource_group: smart-tests
  dependencies: [test]
  cache: {key: smart-tests, paths: [smart-tests-store]}
  script:
    - smart-tests import results-*.jsonl.gz
