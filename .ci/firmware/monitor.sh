# shellcheck shell=bash
# The monitor on a Cortex-M4F. The firmware stage sources this in its own folder.
samedist calibrate reference.csv --output pump.sdm >/dev/null
samedist export pump.sdm --name pump --output pump.h >/dev/null
samedist watch pump.sdm stream.csv --json >alarms.json

# raises_the_hosts_alarms NAME
raises_the_hosts_alarms() {
  diff <(grep -E '^(alarm|moved) ' "$1.txt" | sort) \
    <(jq --raw-output '"alarm \(.row)", "moved \(.columns[].name)"' alarms.json | sort)
  show "alarms, all at the host's rows" "$(reported "$1" alarm | wc -l)"
}

run_image monitor stable.a
show_in_place monitor $((24 << 10)) 16000
show "state" "$(reported monitor state)" $((4 << 10))
raises_the_hosts_alarms monitor
run_image manual 01.c stable.a
show "the manual's code alarms at row" "$(reported manual alarm)"
