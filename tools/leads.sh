# shellcheck shell=bash
# What the benchmarks share. They set $work to a folder of their own.

# shellcheck disable=SC2154
seconds() {
  local start=$EPOCHREALTIME
  "$@" >/dev/null 2>"$work/errors" || { cat "$work/errors" >&2; return 1; }
  jq -n "$EPOCHREALTIME - $start"
}

# lead NAME TURNS OURS THEIRS: both commands print a cost, and the lead is theirs over ours.
lead() {
  local ratios=() turn ours theirs
  for ((turn = 0; turn < $2; turn++)); do
    if ((turn % 2)); then ours=$($3) theirs=$($4); else theirs=$($4) ours=$($3); fi
    ratios+=("$theirs / $ours")
  done
  local median least most
  read -r median least most < <(jq -nr "[$(IFS=,; echo "${ratios[*]}")] | sort | [.[length / 2 | floor], first, last] | @tsv")
  printf '%-44s %5.2f×  (%.2f – %.2f in %d turns)\n' "$1" "$median" "$least" "$most" "$2"
}
