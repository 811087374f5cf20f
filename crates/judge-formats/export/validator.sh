#!/bin/sh
# Runs a validator that exits with 0 and reports lines of `name value...`. The arguments `--testset NAME`
# and `--group NAME` are for it. Each other is `name=lowest:highest`, which what it reports must keep.
is_told=false
told=
while [ "${1-}" = --group ] || [ "${1-}" = --testset ]; do
    if $is_told; then told="$told $1 $2"; fi
    shift 2
done
# shellcheck disable=SC2086 # The names hold no spaces.
seen=$("$(dirname "$0")/validator" $told) || exit 43
for limit in "$@"; do
    name=${limit%=*}
    range=${limit##*=}
    for value in $(printf '%s\n' "$seen" | awk -v name="$name" '$1 == name { $1 = ""; print }'); do
        if [ "$value" -lt "${range%:*}" ] || [ "$value" -gt "${range#*:}" ]; then
            echo "$name = $value is outside $range" >&2
            exit 43
        fi
    done
done
exit 42
