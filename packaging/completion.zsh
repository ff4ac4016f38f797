#compdef smart-tests

local -a found
found=(${(f)"$($words[1] complete -- "${(@)words[2,CURRENT-1]}" 2>/dev/null)"})
# Options only once a dash is typed, so that files can be completed too.
[[ $PREFIX == -* ]] || found=(${found:#-*})
compadd -- $found || _files
