"""Records or replays the draws of `random`. `src/roles/hooks.rs` gives the format of the files."""

from __future__ import annotations

import os
import random
import sys
from array import array
from collections.abc import Callable, Iterator, MutableSequence
from types import FrameType
from typing import Any

WORD = (1 << 64) - 1
FRACTIONS = 1 << 53
FRAMES = 10
GENERATOR_FLAG = 0x20
FOLDER = os.environ["TMPDIR"]


class Tape:
    def __init__(self) -> None:
        self.log = array("Q")
        self.script: dict[int, Iterator[int]] | None = None
        self.zeros = self.seed = self.most_draws = self.lean = 0
        # Set while the real generator works, so that its inner draws are not counted too.
        self.paused = False
        # The states that streams have started from, and whether one of them came twice.
        self.starts: set[int] = set()
        self.rewinds = False

    def load(self, words: array[int]) -> None:
        self.zeros, self.seed, self.most_draws, self.lean = words[:4]
        self.script, at = {}, 4
        while at < len(words):
            end = at + 2 + words[at + 1]
            self.script[words[at]] = iter(words[at + 2 : end])
            at = end

    def draw(self, site: int, natural: int, highest: int) -> int:
        if highest > WORD:
            # As two draws, the high part first.
            high = self.draw(site, natural >> 32, highest >> 32)
            low_limit = highest & 0xFFFFFFFF if high == highest >> 32 else 0xFFFFFFFF
            return high << 32 | self.draw((site + 1) & WORD, natural & 0xFFFFFFFF, low_limit)
        value = natural
        if self.script is not None:
            if len(self.log) >= 3 * self.most_draws:
                os._exit(1)
            value = next(self.script[site], -1) if site in self.script else -1
            if value < 0:
                value = self.unscripted() % (highest + 1)
                if self.lean and (luck := self.unscripted()) % 16 < self.lean:
                    distance = min(luck >> 4 & 1, highest)
                    value = highest - distance if luck >> 5 & 3 else distance
            elif value > highest:
                value = value % (highest + 1) if value >> 63 else highest
        self.log.extend((site, value, highest))
        return value

    def unscripted(self) -> int:
        if self.zeros:
            self.zeros -= 1
            return 0
        # SplitMix64.
        self.seed = mixed = (self.seed + 0x9E3779B97F4A7C15) & WORD
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 & WORD
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & WORD
        return mixed ^ mixed >> 31


TAPE = Tape()


def call_site() -> int:
    frame: FrameType | None = sys._getframe(2)
    site, resumed = 0, False
    for _ in range(FRAMES):
        if frame is None:
            break
        # Where a generator is resumed from moves within its line, as the interpreter warms up.
        place = frame.f_lineno if resumed else frame.f_lasti
        site = hash((site, frame.f_code.co_firstlineno, place))
        resumed, frame = bool(frame.f_code.co_flags & GENERATOR_FLAG), frame.f_back
    return site & WORD


def naturally(real: Callable[..., int], *arguments: object) -> int:
    TAPE.paused = True
    try:
        return real(*arguments)
    finally:
        TAPE.paused = False


def hook(kind: type[random.Random]) -> None:
    real_below, real_bits = kind._randbelow, kind.getrandbits  # type: ignore[attr-defined]
    real_fraction, real_shuffle = kind.random, kind.shuffle

    def below(self: random.Random, count: int) -> int:
        note_start(self)
        if TAPE.paused or count < 1:
            return int(real_below(self, count))
        natural = naturally(real_below, self, count) if TAPE.script is None else 0
        return TAPE.draw(call_site(), natural, count - 1)

    def bits(self: random.Random, count: int) -> int:
        note_start(self)
        natural = real_bits(self, count)
        return natural if TAPE.paused else TAPE.draw(call_site(), natural, (1 << count) - 1)

    def fraction(self: random.Random) -> float:
        note_start(self)
        natural = real_fraction(self)
        if TAPE.paused:
            return natural
        return TAPE.draw(call_site(), int(natural * FRACTIONS), FRACTIONS - 1) / FRACTIONS

    def shuffle(self: random.Random, x: MutableSequence[object]) -> None:
        """Each item in turn swaps some way back, so a shorter list keeps its draws' meaning."""
        note_start(self)
        order, site = list(range(len(x))), call_site()
        if TAPE.script is None:
            naturally(real_shuffle, self, order)  # type: ignore[arg-type]
        place, steps = sorted(range(len(x)), key=order.__getitem__), [0] * len(x)
        for item in reversed(range(len(x))):
            steps[item] = item - place[item]
            order[place[item]], place[order[item]] = order[item], place[item]
        for item in range(1, len(x)):
            other = item - TAPE.draw(site, steps[item], item)
            x[item], x[other] = x[other], x[item]

    hooks = {"_randbelow": below, "getrandbits": bits, "random": fraction, "shuffle": shuffle}
    for name, function in hooks.items():
        setattr(kind, name, function)


def watch_for_rewinds() -> None:
    """A stream that starts again repeats its numbers, however short it is."""
    real_seed, real_setstate = random.Random.seed, random.Random.setstate

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        real_seed(self, a, version)
        if a is not None:
            vars(self)["judge_start"] = hash(self.getstate())

    def setstate(self: random.Random, state: tuple[Any, ...]) -> None:
        real_setstate(self, state)
        TAPE.rewinds = True

    for name, function in {"seed": seed, "setstate": setstate}.items():
        setattr(random.Random, name, function)


def note_start(source: random.Random) -> None:
    start = vars(source).pop("judge_start", None)
    if start is not None:
        TAPE.rewinds |= start in TAPE.starts
        TAPE.starts.add(start)


def begin() -> None:
    if os.path.exists(FOLDER + "/script"):
        with open(FOLDER + "/script", "rb") as script:
            TAPE.load(array("Q", script.read()))


def end() -> None:
    with open(FOLDER + "/draws", "wb") as log:
        log.write(TAPE.log)
    if TAPE.rewinds:
        os.close(os.open(FOLDER + "/rewinds", os.O_CREAT))


# The subclass goes first, while what it inherits is still the real thing.
hook(random.SystemRandom)
hook(random.Random)
watch_for_rewinds()
for function_name in ("getrandbits", "random", "shuffle", "seed", "setstate"):
    setattr(random, function_name, getattr(vars(random)["_inst"], function_name))
