pipeline {
  agent none
  environment {
    SMART_TESTS_BASE_URL = 'https://smart-tests.example.com'
    SMART_TESTS_TOKEN = credentials('smart-tests-token')
  }
  stages {
    stage('Test') {
      matrix {
        axes { axis { name 'BIN'; values '1', '2', '3', '4' } }
        agent any
        stages {
          stage('Bin') {
            // `run` records the results also when tests fail.
            steps { sh 'smart-tests run pytest --bin "$BIN/4" -- pytest' }
          }
        }
      }
    }
  }
}
