"""Runs one script many times, each time in a fork of this interpreter: `forks.py SCRIPT [HOOK]`.

File 3 is a socket. An order is a folder and the arguments, each ended by a NUL. A reply is the
wait status, the CPU seconds and the peak KiB, in JSON; the first reply only says that all is ready.
"""

from __future__ import annotations

import _signal as signal  # `signal` would slow every fork
import atexit
import builtins
import gc
import io
import os
import sys
from importlib.machinery import SourceFileLoader
from types import CodeType, ModuleType

SOCKET = 3
# Importing these has no effect that a script could see. `random` seeds itself anew in each fork.
HARMLESS = {
    *("array", "bisect", "collections", "copy", "dataclasses", "decimal", "fractions"),
    *("functools", "heapq", "itertools", "math", "operator", "pathlib", "random", "re"),
    *("string", "time", "typing", "argparse", "queue", "threading"),
}


def preload(code: CodeType, folder: str) -> None:
    """Imports what the script will, unless a file beside it could take a module's place."""
    beside = {name.split(".")[0] for name in os.listdir(folder)}
    if beside & (set(sys.modules) - {"__main__"}):
        raise SystemExit("a file beside the script hides a module that is loaded")
    if beside.isdisjoint(getattr(sys, "stdlib_module_names", HARMLESS)):
        for name in HARMLESS & names_in(code):
            __import__(name)


def names_in(code: CodeType) -> set[str]:
    inner = (names_in(each) for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*inner)


def may_leave_work(code: CodeType, folder: str) -> bool:
    """Whether it, or a module beside it, might leave a file unflushed or a finaliser to run."""
    signs = {"open", "fdopen", "io", "__del__", "tempfile", "codecs", "exec", "eval"}
    beside = {name.split(".")[0] for name in os.listdir(folder)}
    with open(code.co_filename, "rb") as source:
        return b"finally" in source.read() or not names_in(code).isdisjoint(signs | beside)


def serve() -> list[str]:
    """Returns only in a child, with its order."""
    # The launcher's death sends this, and the child must not outlive it.
    usual = signal.signal(signal.SIGHUP, lambda *_: os.killpg(0, signal.SIGKILL))
    getattr(gc, "freeze", gc.enable)()
    os.write(SOCKET, b"[0,0,0]")
    while order := os.read(SOCKET, 1 << 16):
        child = os.fork()
        if child == 0:
            os.close(SOCKET)
            signal.signal(signal.SIGHUP, usual)
            return os.fsdecode(order).split("\0")[:-1]
        _, status, used = os.wait4(child, 0)
        os.write(SOCKET, b"[%d,%f,%d]" % (status, used.ru_utime + used.ru_stime, used.ru_maxrss))
    os._exit(0)


def exit_code(error: BaseException) -> int:
    """Reports what ended the script, as the interpreter would."""
    if not isinstance(error, SystemExit):
        below_this_file = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(below_this_file), below_this_file)
        return 1
    if error.code is None or isinstance(error.code, int):
        return (error.code or 0) & 0xFF
    print(error.code, file=sys.stderr)
    return 1


def flush(streams: list[object]) -> bool:
    """Whether all of them that are open could be flushed."""
    flushed = True
    for stream in streams:
        try:
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()  # type: ignore[attr-defined]
        except Exception:  # noqa: BLE001 - a script's own stream may raise anything
            flushed = False
    return flushed


def shut_down() -> bool:
    """The part of an interpreter's exit that a script can see. The rest is most of its cost."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    flushed = flush([sys.stdout, sys.stderr])
    # Each page that a fork touches is copied, so the usual script is spared the search.
    if LEAVES_WORK:
        writers = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)
        flush([each for each in gc.get_objects() if type(each) in writers])
        sys.modules.pop("__main__", None)
        gc.collect()
    if LEAVES_WORK or sys.stdout is not sys.__stdout__:
        flush([sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__])
    return flushed


def new_main(script: str) -> ModuleType:
    main = ModuleType("__main__")
    loader = SourceFileLoader("__main__", script)
    vars(main).update(
        __file__=script,
        __cached__=None,
        __builtins__=builtins,
        __loader__=loader,
        __annotations__={},
    )
    return main


SCRIPT, HOOKED, TRACED = sys.argv[1], "draws" in sys.argv[2:], "trace" in sys.argv[2:]
if TRACED:
    import tracing

    del sys.modules["tracing"]
if HOOKED:
    import draws

    del sys.modules["draws"]
sys.path[0] = os.path.dirname(os.path.realpath(SCRIPT))
with open(SCRIPT, "rb") as source:
    TEXT = tracing.instrumented(source.read(), SCRIPT) if TRACED else source.read()
    CODE = compile(TEXT, SCRIPT, "exec", dont_inherit=True)
preload(CODE, sys.path[0])
LEAVES_WORK = may_leave_work(CODE, sys.path[0])
THIS_FILE, sys.modules["__main__"] = sys.modules["__main__"], new_main(SCRIPT)

folder, *arguments = serve()
os.chdir(folder)
sys.argv[:] = [SCRIPT, *arguments]
if HOOKED:
    draws.begin()
status = 0
try:
    exec(CODE, vars(sys.modules["__main__"]))  # noqa: S102 - running it is this file's job
except BaseException as error:  # noqa: BLE001 - as the interpreter's own top level does
    status = exit_code(error)
if not shut_down():
    status = 120
if HOOKED:
    draws.end()
if TRACED:
    tracing.end()
os._exit(status)
