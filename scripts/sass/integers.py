"""The instructions that addresses and branches depend on, for all the lanes of a warp at once.

Each takes an instruction's modifiers and the values of its sources, and returns those of its destinations. A uniform
instruction, such as UIADD3, is the same without its U.
"""

import struct
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Lanes = NDArray[np.int64]
Operation = Callable[[list[str], list[Lanes]], list[Lanes]]
WORD = 0xFFFFFFFF


def signed(word: Lanes) -> Lanes:
    return ((word & WORD) ^ 0x80000000) - 0x80000000


def _typed(modifiers: list[str], word: Lanes) -> Lanes:
    return word & WORD if "U32" in modifiers else signed(word)


def _with_carry(total: Lanes) -> list[Lanes]:
    return [total, total >> 32 > 0, total >> 32 > 1]  # type: ignore[list-item]


def _add(_: list[str], terms: list[Lanes]) -> list[Lanes]:
    """A negated source comes as 2^32 less its value, so that the carries are right."""
    return _with_carry(sum(terms[1:], terms[0]))


def _multiply_add(modifiers: list[str], sources: list[Lanes]) -> list[Lanes]:
    product = _typed(modifiers, sources[0]) * _typed(modifiers, sources[1])
    if "WIDE" not in modifiers and "HI" not in modifiers:
        return _add(modifiers, [product & WORD, *sources[2:]])
    total = sum(sources[2:], product)
    carry = (total.view(np.uint64) < product.view(np.uint64)).astype(np.int64)
    return [total >> 32 if "HI" in modifiers else total, carry]


def _funnel(low: Lanes, high: Lanes) -> Lanes:
    return high << 32 | low & WORD


def _shift_add(modifiers: list[str], sources: list[Lanes]) -> list[Lanes]:
    low, addend, *rest = sources
    if "HI" not in modifiers:
        return _add(modifiers, [low << rest[0] & WORD, addend, *rest[1:]])
    high = signed(low) >> 31 if "SX32" in modifiers else rest.pop(0)
    return _add(modifiers, [_funnel(low, high) << rest[0] >> 32 & WORD, addend, *rest[1:]])


def _shift(modifiers: list[str], sources: list[Lanes]) -> list[Lanes]:
    low, count, high = sources
    most = 64 if {"U64", "S64"} & set(modifiers) else 32
    count = count % most if "W" in modifiers else np.minimum(count, most)
    both = _funnel(low, high)
    if "L" in modifiers:
        both = both << count
    elif {"S32", "S64"} & set(modifiers):
        both = both >> count
    else:
        both = (both.view(np.uint64) >> count.astype(np.uint64)).view(np.int64)
    return [both >> 32 if "HI" in modifiers else both]


def _look_up(a: Lanes, b: Lanes, c: Lanes, table: int) -> Lanes:
    result = np.zeros_like(a)
    for row in range(8):
        if table >> row & 1:
            result |= (a if row & 4 else ~a) & (b if row & 2 else ~b) & (c if row & 1 else ~c)
    return result


def _logic(_: list[str], sources: list[Lanes]) -> list[Lanes]:
    return [_look_up(sources[0], sources[1], sources[2], int(sources[3][0])) & WORD]


def _predicate_logic(_: list[str], sources: list[Lanes]) -> list[Lanes]:
    return [_look_up(sources[0], sources[1], sources[2], int(table[0])) & 1 for table in sources[3:]]


def _compare(modifiers: list[str], sources: list[Lanes]) -> list[Lanes]:
    a, b = _typed(modifiers, sources[0]), _typed(modifiers, sources[1])
    holds = {"EQ": a == b, "NE": a != b, "LT": a < b, "LE": a <= b, "GT": a > b, "GE": a >= b}[modifiers[0]]
    if "EX" in modifiers:  # The upper halves, after the lower ones.
        holds = np.where(a == b, sources[3], holds)
    join = {"AND": np.bitwise_and, "OR": np.bitwise_or, "XOR": np.bitwise_xor}
    how = next(join[word] for word in modifiers if word in join)
    return [how(holds, sources[2]), how(holds ^ 1, sources[2])]


def _permute(_: list[str], sources: list[Lanes]) -> list[Lanes]:
    low, choice, high = sources
    result = np.zeros_like(low)
    for n in range(4):
        byte = _funnel(low, high) >> 8 * (choice >> 4 * n & 7) & 0xFF
        result |= np.where(choice >> 4 * n & 8, (byte >> 7) * 0xFF, byte) << 8 * n
    return [result]


def _least_or_most(modifiers: list[str], sources: list[Lanes]) -> list[Lanes]:
    a, b = _typed(modifiers, sum(sources[1:-2], sources[0])), _typed(modifiers, sources[-2])
    return [np.where(sources[-1], np.minimum(a, b), np.maximum(a, b))]


def half_pair(high: str, low: str) -> int:
    """HFMA2 of zeros is one of the compiler's ways to load a constant."""
    return int.from_bytes(struct.pack("<ee", float(low), float(high)), "little")


OPERATIONS: dict[str, Operation] = {
    "IABS": lambda _, sources: [np.abs(signed(sources[0]))],
    "IADD3": _add,
    "IMAD": _multiply_add,
    "IMNMX": _least_or_most,
    "ISETP": _compare,
    "LEA": _shift_add,
    "LOP3": _logic,
    "MOV": lambda _, sources: sources[:1],
    "PLOP3": _predicate_logic,
    "PRMT": _permute,
    "SEL": lambda _, sources: [np.where(sources[2], sources[0], sources[1])],
    "SHF": _shift,
    "VIADD": _add,
    "VIADDMNMX": _least_or_most,
    "VIMNMX": _least_or_most,
}
