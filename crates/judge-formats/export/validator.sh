#!/bin/sh
# Runs a validator that exits with 0 and reports lines of `name value...`. Each argument is
# `name=lowest:highest`, and what is reported has to lie within it.
seen=$("$(dirname "$0")/validator") || exit 43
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
