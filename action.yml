name: smart-tests
description: Installs smart-tests, and keeps its store in the cache.
inputs:
  package:
    description: The https URL, or the path, of the .tar.gz that `./dev package` builds. Only `save` does without.
    default: ""
  sha256:
    description: Its SHA-256. It is required with a URL.
    default: ""
  store:
    description: >-
      `restore` before the tests. After them, use the action again with `save` and `if: always()`, since the cache
      would otherwise lose every run that failed. `none` if you have a server.
    default: restore
  cache-name:
    description: Jobs with the same name share a store. By default each job of a matrix has its own.
    default: ${{ github.job }}${{ strategy.job-index > 0 && format('-{0}', strategy.job-index) || '' }}
runs:
  using: composite
  steps:
    - if: inputs.store != 'save'
      shell: bash
      env:
        PACKAGE: ${{ inputs.package }}
        SHA256: ${{ inputs.sha256 }}
      run: '"$GITHUB_ACTION_PATH/packaging/install-in-action.sh"'
    - if: inputs.store == 'restore'
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/smart-tests-store
        key: smart-tests-${{ inputs.cache-name }}:${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: "smart-tests-${{ inputs.cache-name }}:"
    - if: inputs.store == 'save'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/smart-tests-store
        key: smart-tests-${{ inputs.cache-name }}:${{ github.run_id }}-${{ github.run_attempt }}
