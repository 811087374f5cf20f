#!/bin/sh
# Runs a checker or an interactor that follows testlib, as `run INPUT ANSWER FEEDBACK/ [FLAGS]`.
# The flags are `worth=N` for the test, `out-of=N` for the checker's points, and `whole` where no share counts.
here=$(dirname "$0")
said="$3/judgemessage.txt"
worth=
out_of=0
whole=false
for flag in "$@"; do
    case $flag in
        worth=*) worth=${flag#*=} ;;
        out-of=*) out_of=${flag#*=} ;;
        whole) whole=true ;;
    esac
done
output=$(mktemp) || exit 1
trap 'rm -f "$output"' EXIT

code=0
if [ -e "$here/interactor" ]; then
    "$here/interactor" "$1" "$output" "$2" 2> "$said" || code=$?
else
    cat > "$output"
fi
if [ "$code" = 0 ] && [ -e "$here/checker" ]; then
    "$here/checker" "$1" "$output" "$2" > "$said" 2>&1 < /dev/null || code=$?
    # A package's validator has to reject junk. One that chokes on the output alone has done so.
    if grep -q '^Traceback (most' "$said" && "$here/checker" "$1" "$2" "$2" > /dev/null 2>&1; then
        exit 43
    fi
fi

share=$(awk -v code="$code" -v out_of="$out_of" '
    /^partially correct \(/ { share = substr($3, 2) / 100; ruled = 1 }
    /^points / && code == 7 { share = out_of > 0 ? $2 / out_of : $2 > 1 ? $2 / 100 : $2; ruled = 1 }
    /^(FAIL |Traceback \(most)/ { failed = 1 }
    /^EOFError/ { failed = 0 }
    END {
        if (ruled) printf "%.12g\n", (share > 1 ? 1 : share)
        else if (code == 0) print 1
        else if (!failed && (code == 1 || code == 2 || code == 4 || code == 8)) print 0
        # An interactor may die of writing to a solution that has gone.
        else if (code == 141) print 0
    }' "$said")
case $share in
    "") exit 1 ;;
    0) exit 43 ;;
esac
# Without a worth, the problem has no points.
if [ "$share" != 1 ] && { $whole || [ -z "$worth" ]; }; then exit 43; fi
if [ -n "$worth" ]; then
    awk -v share="$share" -v worth="$worth" 'BEGIN { printf "%.12g\n", share * worth }' > "$3/score.txt"
fi
exit 42
