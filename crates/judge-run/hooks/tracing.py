"""Counts what a script does, for `forks.py SCRIPT trace`. It writes what `trace.c` does.

The script's syntax tree gains a call at the start of each block and around each comparison's operands.
That is several times quicker than `sys.settrace`, which cannot see operands either.
"""

from __future__ import annotations

import ast
import builtins
import os
from typing import TypeVar

# A script is ended after this many blocks, so that no clock decides what is counted.
MOST_WORK = 1_000_000
MOST_PAIRS = 256
PAIRS_OF_A_PLACE = 3
Value = TypeVar("Value")

times = {1: 1}
pairs: dict[int, list[str]] = {}
work = 0
first: object = None


def reach(place: int) -> bool:
    global work
    times[place] = times.get(place, 0) + 1
    work += 1
    if work == MOST_WORK:
        end()
        os._exit(0)
    return True


def left(value: Value) -> Value:
    global first
    first = value
    return value


def right(place: int, value: Value) -> Value:
    own = pairs.setdefault(place, [])
    if len(own) < PAIRS_OF_A_PLACE:
        both = [token(first), token(value)]
        own.append("met {} {}\n".format(*both) if all(both) and both[0] != both[1] else "")
    return value


def token(value: object) -> str:
    """It is empty for what no token of an input could be."""
    if type(value) is int and abs(value) < 10**30:
        return str(value)
    is_word = (
        type(value) is str and len(value) < 40 and value.isascii() and value.split() == [value]
    )
    return str(value) if is_word else ""


def call(name: str, *arguments: ast.expr) -> ast.Call:
    # Within a class, a name that only starts with two underscores would be changed.
    return ast.Call(ast.Name(f"__judge_{name}__", ast.Load()), list(arguments), [])


def counted(block: list[ast.stmt]) -> list[ast.stmt]:
    return [ast.Expr(call("reach", ast.Constant(block[0].lineno))), *block] if block else block


def instrumented(source: bytes, script: str) -> ast.Module:
    """A block's place is its first line."""
    tree = ast.parse(source, script)
    for number, node in enumerate(list(ast.walk(tree))):
        if isinstance(node, (ast.If, ast.For, ast.While)):
            node.body, node.orelse = counted(node.body), counted(node.orelse)
        elif isinstance(node, (ast.FunctionDef, ast.ExceptHandler)):
            node.body = counted(node.body)
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, call("reach", ast.Constant(node.iter.lineno)))
        elif isinstance(node, ast.Compare) and len(node.ops) == 1:
            node.left = call("left", node.left)
            node.comparators = [call("right", ast.Constant(number), node.comparators[0])]
    vars(builtins).update(__judge_reach__=reach, __judge_left__=left, __judge_right__=right)
    return ast.fix_missing_locations(tree)


def end() -> None:
    lines = [f"at {place} {count}\n" for place, count in times.items()]
    lines += [line for own in pairs.values() for line in own if line][:MOST_PAIRS]
    with open(os.environ["JUDGE_TRACE"], "w") as file:
        file.write("".join(lines))
