# shellcheck shell=bash
# The monitor on a Cortex-M4F. The firmware stage sources this in its own folder.

# events STREAM FILE ROWS_BEFORE [FLAG]: the host's alarms and recoveries, as the device prints them.
events() {
  samedist watch pump.sdm "$2" --state "$1.state" --json --events "${@:4}" |
    jq --raw-output --argjson before "$3" 'select(.event != "acceptance") |
      "\(.event) \(.row + $before) \(.columns[] | "\(.name): \(.change // "recovered")")"'
}

# on_the_host [C_FLAG]: writes the readings, makes pump.h of them, and watches each stream.
on_the_host() {
  write_tables "$@"
  samedist calibrate reference.csv --output pump.sdm --json >calibrated.json
  samedist export pump.sdm --name pump --output pump.h >/dev/null
  rm -f {gaps,whole}.state
  for stream in gaps whole; do
    events $stream $stream-before.csv 0 >$stream.txt
    events $stream $stream-after.csv "$(tail -n +2 $stream-before.csv | wc -l)" --accept >>$stream.txt
  done
}

# watches_as_the_host NAME STREAM: the same events, with the same columns and words, and the same last state.
watches_as_the_host() {
  grep -E '^(alarm|recovery) ' "$1.txt" | sort | diff - <(sort "$2.txt")
  reported_bytes "$1" saved | cmp - "$2.state"
  show "alarms, all the host's" "$(reported "$1" alarm | cut -d' ' -f1 | uniq | wc -l)"
  show "recoveries, all the host's" "$(reported "$1" recovery | cut -d' ' -f1 | uniq | wc -l)"
}

# measure NAME STREAM [C_FLAG]
measure() {
  local cycle_bytes
  cycle_bytes=$(jq '[.columns[].learned.cycle // 0 | floor * 4] | add' calibrated.json)
  cp monitor.c "$1.c"
  run_image "$1" "${@:3}" stable.a
  # A row at which every column raises an alarm misses the aim of 16,000. Its limit only stops growth.
  show_in_place "$1" $((24 << 10)) 48000
  show "instructions a row, on average" "$(reported "$1" mean)" 16000
  show "state" "$(reported "$1" state)"
  show "state besides the cycles" $(($(reported "$1" state) - cycle_bytes)) $((4 << 10))
  watches_as_the_host "$1" "$2"
}

on_the_host -DPLAIN
measure plain gaps -DPLAIN

# The rest is for the costliest model: a cycle in each column, and all the relations that there may be.
on_the_host
jq --exit-status '.columns | all(.learned.cycle) and (map(select(.follows != [])) | length >= 4)' calibrated.json >/dev/null
measure float gaps
measure int16 whole -DBITS=16
measure int32 whole -DBITS=32

run_image manual 01.c stable.a
head -1 whole.txt | grep -qF "alarm $(reported manual alarm) $(reported manual name): "
show "flash for code and constants" "$(reported manual library)" $((24 << 10))
show "the manual's code alarms at row" "$(reported manual alarm)"

run_image calibration 02.c stable.a
has_no_allocator calibration
show "flash for code and constants" "$(reported calibration library)"
show "peak RAM, with the stack" "$(reported calibration ram)" $((32 << 10))
show "instructions for the slowest row" "$(reported calibration instructions)"
show "instructions to finish" "$(reported calibration finishing)"
# The device's columns have no names, so the two models are compared by all that they do on a stream.
reported_bytes calibration bytes >device.sdm
course() { sed -n "s/.*\.$1 = \([0-9]*\).*/\1/p" 02.c; }
samedist calibrate reference.csv --output host.sdm --kept-rows "$(course kept_rows)" \
  --run-length "$(course run_length)" >/dev/null
for model in device host; do
  tail -n +2 gaps-before.csv | samedist watch $model.sdm --json --events | jq --compact-output 'del(.columns[].name)' >$model.json
done
diff device.json host.json
show "events and scores, all the host's" "$(wc -l <device.json)"

samedist export samedist/tests/data/v1-monitor.sdm --name old --output old.h >/dev/null
run_image first_format -iquote samedist/ffi-tests/released stable.a
read -r _ score _ alarms < <(grep '^monitor.sdm ' samedist/tests/data/v1-values.txt)
echo "$(reported first_format thousandths) $(jq -n "1000 * $score")" | agree 1
[ "$(reported first_format alarms)" = "$alarms" ]
show "flash for code and constants" "$(reported first_format library)"
show "alarms, as in release 0.1.0" "$alarms"
