#!/bin/sh
# Runs a validator that exits with 0 and reports lines of `name value...`. After any `--group NAME`,
# each argument is `name=lowest:highest`, and what is reported has to lie within it.
takes_group=false
group=
if [ "${1-}" = --group ]; then
    if $takes_group; then group=$2; fi
    shift 2
fi
seen=$("$(dirname "$0")/validator" ${group:+--group "$group"}) || exit 43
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
