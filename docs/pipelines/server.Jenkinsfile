pipeline {
  agent none
  // The nightly run takes every test, and so catches what subsets miss.
  triggers { cron(env.BRANCH_IS_PRIMARY ? 'H 2 * * *' : '') }
  environment {
    SMART_TESTS_RUN_ALL = "${!currentBuild.getBuildCauses('hudson.triggers.TimerTrigger$TimerTriggerCause').isEmpty()}"
    SMART_TESTS_BASE_URL = 'https://smart-tests.example.com'
    SMART_TESTS_TOKEN = credentials('smart-tests-token')
  }
  stages {
    stage('Test') {
      matrix {
        axes { axis { name 'WORKER'; values '1', '2', '3', '4' } }
        agent any
        stages {
          stage('Worker') {
            // Each worker takes tests until none is left, and records the results also when they fail.
            steps { sh 'smart-tests run pytest --confidence 90% --queue -- pytest' }
          }
        }
      }
    }
  }
  post {
    always {
      // `run` names the build after BUILD_TAG, with a dash for each slash and percent sign.
      node('') { sh 'smart-tests gate --build "$(echo "$BUILD_TAG" | tr /% --)"' }
    }
  }
}
