"""A warp's registers, read and written by the operands of a listing, and the time that it spends waiting for them."""

import re
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from .integers import WORD, Lanes
from .memory import WARP, Memory

Mask = NDArray[np.bool_]

_REGISTER = re.compile(r"(U?R)(\d+)")
_CONSTANT = re.compile(r"c\[(\w+)\]\[(\w+)\]")


def same(value: int) -> Lanes:
    return np.full(WARP, value, dtype=np.int64)


def is_predicate(operand: str) -> bool:
    return operand.lstrip("!U").startswith("P")


def _next(operand: str, words: int) -> str:
    """The register or constant that lies so many words after this one."""
    if found := _CONSTANT.fullmatch(operand):
        return f"c[{found[1]}][{hex(int(found[2], 16) + 4 * words)}]"
    found = _REGISTER.fullmatch(operand)
    return f"{found[1]}{int(found[2]) + words}" if found else operand


class Registers:
    """Time is counted in trips to device memory. A warp stalls when it first uses a register that a load fills."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.values: dict[str, Lanes] = defaultdict(lambda: same(0), PT=same(1), UPT=same(1))
        self.filled_after: dict[str, int] = {}
        self.trips = 0

    def wait_for(self, operand: str, words: int = 1) -> None:
        for n in range(words):
            self.trips = max(self.trips, self.filled_after.pop(_next(operand.strip("-|"), n), 0))

    def read(self, operand: str) -> Lanes:
        if operand[0] == "!":
            return self.read(operand[1:]) ^ 1
        if operand[0] == "~":
            return self.read(operand[1:]) ^ WORD
        if operand.lstrip("-").startswith("0x"):
            return same(int(operand, 16) & WORD)
        if operand[0] == "-":
            return WORD + 1 - self.read(operand[1:])
        if found := _CONSTANT.fullmatch(operand):
            return same(self.memory.constant_word(int(found[1], 16), int(found[2], 16)))
        self.wait_for(operand)
        return self.values[operand]

    def read_pair(self, operand: str) -> Lanes:
        if operand[0] == "-":
            return -self.read_pair(operand[1:])
        return self.read(operand) | self.read(_next(operand, 1)) << 32

    def read_words(self, operand: str, count: int) -> list[Lanes]:
        return [self.read(_next(operand, n)) for n in range(count)]

    def address(self, operand: str) -> Lanes:
        """Of one such as desc[UR4][R2.64+0x8] or [R3.X8+UR4+-0x10]."""
        total = same(0)
        for term in operand[operand.rindex("[") + 1 : -1].split("+"):
            name, _, kind = term.partition(".")
            if "0x" in name:
                total = total + int(name, 16)
            elif kind == "64":
                total = total + self.read_pair(name)
            else:
                total = total + self.read(name) * (int(kind[1:]) if kind.startswith("X") else 1)
        return total

    def write(self, operand: str, value: Lanes, active: Mask) -> None:
        if operand in ("RZ", "URZ", "PT", "UPT") or not active.any():
            return
        value = value.astype(np.int64) & WORD
        uniform = operand[0] == "U"
        self.values[operand] = same(value[active][0]) if uniform else np.where(active, value, self.values[operand])

    def write_words(self, operand: str, words: list[Lanes], active: Mask, after: int = 0) -> None:
        for n, word in enumerate(words):
            name = _next(operand, n)
            self.write(name, word, active)
            self.filled_after[name] = max(after, self.filled_after.get(name, 0))
