#!/usr/bin/env bash
# The gate of action.yml: writes annotations, the log and the job summary, and exits as wirecheck did.
set -eo pipefail

reports=$(mktemp -d "${RUNNER_TEMP:-/tmp}/wirecheck.XXXXXX")
markdown="$reports/report.md"
arguments=("$WIRECHECK_COMMAND" --format github --report "markdown=$markdown" --report "text=$reports/report.txt")

# With the default IFS, read also trims each line.
while read -r path; do
  if [[ $path ]]; then arguments+=("$path"); fi
done <<<"$WIRECHECK_PATHS"
# Options go last, since those of "run" end with the agent's command.
read -r -a options <<<"${WIRECHECK_OPTIONS//$'\n'/ }"

status=0
node "$GITHUB_ACTION_PATH/bin/wirecheck.js" "${arguments[@]}" "${options[@]}" </dev/null || status=$?

if [[ -f $reports/report.txt ]]; then
  echo '::group::The full report'
  cat "$reports/report.txt"
  echo '::endgroup::'
fi
if [[ ! -f $markdown ]]; then
  if ((status == 0)); then status=2; fi
  echo '::error title=wirecheck::Nothing could be checked. The log of this step says why.'
  printf '## ❌ wirecheck\n\nNothing could be checked. The log of the step says why.\n' >"$markdown"
fi

cat "$markdown" >>"$GITHUB_STEP_SUMMARY"
printf 'exit-code=%s\nmarkdown=%s\n' "$status" "$markdown" >>"$GITHUB_OUTPUT"
exit "$status"
