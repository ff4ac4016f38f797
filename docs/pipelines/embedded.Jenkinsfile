// The agent labelled `history` keeps the store on its own disk, and hands the workers a copy.
pipeline {
  agent none
  // The nightly run takes every test, and so catches what subsets miss.
  triggers { cron(env.BRANCH_IS_PRIMARY ? 'H 2 * * *' : '') }
  environment {
    SMART_TESTS_RUN_ALL = "${!currentBuild.getBuildCauses('hudson.triggers.TimerTrigger$TimerTriggerCause').isEmpty()}"
  }
  stages {
    stage('Plan') {
      agent { label 'history' }
      steps {
        sh '''
          export SMART_TESTS_HOME="$HOME/smart-tests"
          smart-tests run pytest --build "ci-$BUILD_NUMBER" --print-input-snapshot-id -- pytest > snapshot.txt
          smart-tests export --build "ci-$BUILD_NUMBER" plan.jsonl.gz
        '''
        stash name: 'plan', includes: 'plan.jsonl.gz,snapshot.txt'
      }
    }
    stage('Test') {
      matrix {
        axes { axis { name 'BIN'; values '1', '2', '3', '4' } }
        agent any
        stages {
          stage('Bin') {
            steps {
              unstash 'plan'
              sh '''
                smart-tests import plan.jsonl.gz
                smart-tests run pytest --build "ci-$BUILD_NUMBER" --confidence 90% \
                  --input-snapshot-id @snapshot.txt --bin "$BIN/4" -- pytest
              '''
            }
            post {
              always {
                sh 'smart-tests export --build "ci-$BUILD_NUMBER" "results-$BIN.jsonl.gz"'
                stash name: "results-${BIN}", includes: "results-${BIN}.jsonl.gz"
              }
            }
          }
        }
      }
    }
  }
  post {
    always {
      node('history') {
        script { for (bin in ['1', '2', '3', '4']) { unstash "results-${bin}" } }
        sh '''
          export SMART_TESTS_HOME="$HOME/smart-tests"
          smart-tests import results-*.jsonl.gz
          smart-tests gate --build "ci-$BUILD_NUMBER"
        '''
      }
    }
  }
}
