#!/bin/sh
# The package manager starts scripts through this shell when `npm test` has a `pretest` or a `posttest`. We may call the
# command several times, as for a listing or a retry, and each of those scripts must still run only once.
#
# SMART_TESTS_STAGE is unset in a listing, "last" in the call that the post scripts follow, and "early" in other calls.
# It is "waiting" in a call that both lists and runs. The files in that call's folder then say which of those it became.
event=${npm_lifecycle_event-}
stage=$SMART_TESTS_STAGE
saved=$0.$(printf %s "$event" | cksum | tr ' ' -)

is_in() {
  case "|$1|" in *"|$event|"*) return 0 ;; esac
  return 1
}

# A script that only calls the next one needs this shell again. All else gets the package manager's usual behaviour.
is_in "$SMART_TESTS_OUTER_SCRIPTS" && exec /bin/sh "$@"
is_in "$SMART_TESTS_PRE_SCRIPTS" && kind=pre || kind=
is_in "$SMART_TESTS_POST_SCRIPTS" && kind=post
unset npm_config_script_shell pnpm_config_script_shell SMART_TESTS_STAGE
[ -n "$kind" ] || exec /bin/sh "$@"

# Our plugins are for the runner, and not for another one that a pre or post script may start.
unset PW_TEST_REPORTER
case $NODE_OPTIONS in *node_preload.cjs*) NODE_OPTIONS=$SMART_TESTS_NODE_OPTIONS ;; esac

if [ "$kind" = post ]; then
  if [ "$stage" = waiting ] && [ ! -e "$SMART_TESTS_CALL/early" ]; then
    if [ -s "$SMART_TESTS_CALL/task" ] || [ ! -e "$SMART_TESTS_CALL/listing" ]; then stage=last; fi
  fi
  [ "$stage" = last ] || exit 0
  exec /bin/sh "$@"
fi

# A pre script may build the tests, so it runs before the listing. Nobody sees the output of a call that only
# lists, so what the script has printed there is shown in the first call that runs tests.
if [ ! -e "$saved.status" ] && [ -n "$stage" ]; then
  /bin/sh "$@"
  echo $? > "$saved.status"
elif [ ! -e "$saved.status" ]; then
  /bin/sh "$@" > "$saved.out" 2> "$saved.err"
  echo $? > "$saved.status"
fi
if [ -n "$stage" ] && [ -e "$saved.out" ]; then
  cat "$saved.out"
  cat "$saved.err" >&2
  rm "$saved.out"
fi
exit "$(cat "$saved.status")"
