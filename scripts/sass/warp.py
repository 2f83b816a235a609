"""Runs one warp of a kernel from barrier to barrier. Floating-point instructions are counted, and give zeros."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from .integers import OPERATIONS, WORD, Lanes, half_pair
from .listing import INSTRUCTION_BYTES, Instruction, Kernel
from .memory import SECTOR_BYTES, WARP, Memory, cache_passes, shared_passes
from .registers import Mask, Registers, is_predicate, same

PREDICATES = 7
ARITHMETIC = {"DADD", "DFMA", "DMUL", "FADD", "FFMA", "FMUL"}
OTHER_FLOATING = {"DSETP", "FSET", "FSETP", "FSEL", "FMNMX", "FCHK", "MUFU"}
WITHOUT_EFFECT = {"NOP", "LDGDEPBAR", "WARPSYNC", "YIELD"}


class UnknownInstruction(Exception):
    pass


@dataclass
class Tally:
    cache_passes: int = 0
    shared_passes: int = 0
    spilt_bytes: int = 0  # Stored and loaded, by all threads.
    instructions: int = 0
    arithmetic: int = 0
    arithmetic_lanes: int = 0


def _size(i: Instruction) -> int:
    sizes = {"U8": 1, "S8": 1, "U16": 2, "S16": 2, "64": 8, "128": 16}
    return next((sizes[word] for word in i.modifiers if word in sizes), 4)


def _by_lane(addresses: Lanes, active: Mask) -> dict[int, int]:
    return {int(lane): int(addresses[lane]) for lane in np.flatnonzero(active)}


class Warp:
    def __init__(self, kernel: Kernel, memory: Memory, tally: Tally, first_thread: int) -> None:
        self.kernel, self.memory, self.tally = kernel, memory, tally
        self.registers = Registers(memory)
        self.registers.values["SR_TID.X"] = first_thread + np.arange(WARP, dtype=np.int64)
        self.local: dict[int, Lanes] = defaultdict(lambda: same(0))
        self.copies_end = 0  # The trips after which its copies to shared memory are done.
        # Threads that part ways run one group after another, until they meet at a BSYNC or a barrier.
        self.groups: list[tuple[int, Mask]] = [(0, np.ones(WARP, dtype=bool))]
        self.parked: dict[int, Mask] = {}

    def run(self) -> bool:
        """Returns whether it has stopped at a barrier, and not at its end."""
        while self.groups:
            self._run_group(*self.groups.pop())
            if not self.groups:
                self._release_inner()
        self.groups, self.parked = [(at + 1, group) for at, group in self.parked.items()], {}
        return bool(self.groups)

    def _release_inner(self) -> None:
        """Lets go the group that came to its BSYNC with every thread that it waits for."""
        for at, group in self.parked.items():
            i = self.kernel.code[at]
            if i.name == "BSYNC" and not (self.registers.values[i.operands[0]].astype(bool) & ~group).any():
                self.groups.append((at + 1, self.parked.pop(at)))
                return
        if any(self.kernel.code[at].name == "BSYNC" for at in self.parked):
            raise UnknownInstruction("threads that part ways and do not meet again")

    def _run_group(self, at: int, group: Mask) -> None:
        while group.any():
            i = self.kernel.code[at]
            active = group & self.registers.read(i.guard).astype(bool)
            self.tally.instructions += 1
            if i.name in ("BSYNC", "BAR"):
                self.parked[at] = group | self.parked.get(at, group)
                return
            if i.name in ("BRA", "CALL", "RET", "EXIT"):
                group = self._leave(i, group, active)
            elif active.any():
                self._execute(i, active)
            at += 1

    def _leave(self, i: Instruction, group: Mask, active: Mask) -> Mask:
        """Returns the threads that go straight on."""
        if len(i.operands) > 1 and is_predicate(i.operands[0]):
            active = active & self.registers.read(i.operands[0]).astype(bool)
        if "DIV" in i.modifiers:
            return group
        if "ANY" in i.modifiers and active.any():
            active = group
        if i.name == "RET" and active.any():
            self.groups.append((int(self.registers.read(i.operands[0])[active][0]) // INSTRUCTION_BYTES, active))
        elif i.name != "EXIT" and active.any():
            self.groups.append((self.kernel.labels[i.operands[-1][2:-1]], active))
        return group & ~active

    def _execute(self, i: Instruction, active: Mask) -> None:
        name = i.name.removeprefix("U")
        if name in OPERATIONS:
            self._compute(i, name, active)
        elif name in ARITHMETIC or name in OTHER_FLOATING:
            self._count_floating(i, active)
        elif hasattr(self, f"_{name.lower()}"):
            getattr(self, f"_{name.lower()}")(i, active)
        elif name not in WITHOUT_EFFECT:
            raise UnknownInstruction(i.name)

    def _compute(self, i: Instruction, name: str, active: Mask) -> None:
        r = self.registers
        count = 2 if name in ("ISETP", "PLOP3") or is_predicate(i.operands[0]) else 1
        while name in ("IADD3", "IMAD", "LEA") and is_predicate(i.operands[count]):
            count += 1
        targets, operands = i.operands[:count], i.operands[count:]
        sources = [r.read(operand) for operand in operands]
        if name == "IMAD" and {"WIDE", "HI"} & set(i.modifiers):
            sources[2] = r.read_pair(operands[2])
        results = OPERATIONS[name](i.modifiers, sources)
        if name == "LOP3" and count == 2:
            results.insert(0, np.minimum(results[0], 1))
        if "WIDE" in i.modifiers:
            r.write_words(targets[0], [results[0], results[0] >> 32], active)
        for target, result in zip(targets, results, strict=False):
            r.write(target, result, active)

    def _count_floating(self, i: Instruction, active: Mask) -> None:
        words = 2 if i.name[0] == "D" else 1
        for operand in i.operands[1:]:
            self.registers.wait_for(operand, words)
        self.registers.write_words(i.operands[0], [same(0)] * words, active)
        if i.name in ARITHMETIC:
            self.tally.arithmetic += 1
            self.tally.arithmetic_lanes += int(active.sum())

    # Moves. The method for an instruction has its name.

    def _ldc(self, i: Instruction, active: Mask) -> None:
        self.registers.write_words(i.operands[0], self.registers.read_words(i.operands[1], _size(i) // 4), active)

    def _s2r(self, i: Instruction, active: Mask) -> None:
        self.registers.write(i.operands[0], self.registers.read(i.operands[1]), active)

    _s2ur = _s2r

    def _cs2r(self, i: Instruction, active: Mask) -> None:
        self.registers.write_words(i.operands[0], [same(0)] * (1 if "32" in i.modifiers else 2), active)

    def _hfma2(self, i: Instruction, active: Mask) -> None:
        self.registers.write(i.operands[0], same(half_pair(*i.operands[3:5])), active)

    def _r2ur(self, i: Instruction, active: Mask) -> None:
        """Takes the first active lane's value, and may say which lanes have another."""
        r = self.registers
        value = r.read(i.operands[-1])
        r.write(i.operands[-2], value, active)
        if len(i.operands) == 3:
            before = r.read(i.operands[0]) if "OR" in i.modifiers else same(0)
            r.write(i.operands[0], before | (value != r.read(i.operands[1])), active)

    def _p2r(self, i: Instruction, active: Mask) -> None:
        """Packs the predicates that a mask names into a register."""
        r = self.registers
        mask, packed = r.read(i.operands[3]), same(0)
        for n in range(PREDICATES):
            packed |= r.read(f"P{n}") << n
        r.write(i.operands[0], packed & mask | r.read(i.operands[2]) & ~mask, active)

    def _r2p(self, i: Instruction, active: Mask) -> None:
        r = self.registers
        for n in range(PREDICATES):
            r.write(f"P{n}", r.read(i.operands[1]) >> n & 1, active & (r.read(i.operands[2]) >> n & 1 > 0))

    def _voteu(self, i: Instruction, active: Mask) -> None:
        votes = self.registers.read(i.operands[-1])[active]
        self.registers.write(i.operands[-2], same(int(votes.all() if "ALL" in i.modifiers else votes.any())), active)

    def _b2r(self, i: Instruction, active: Mask) -> None:
        """The vote at a barrier, on whether the block is on a list."""
        for target in i.operands:
            self.registers.write(target, same(int(bool(self.memory.layers))), active)

    def _bssy(self, i: Instruction, active: Mask) -> None:
        self.registers.write(i.operands[0], same(1), active)
        self.registers.write(i.operands[0], same(0), ~active)

    def _break(self, i: Instruction, active: Mask) -> None:
        self.registers.write(i.operands[-1], same(0), active)

    # Memory.

    def _shared(self, operand: str, size: int, active: Mask) -> Lanes:
        addresses = self.registers.address(operand) & WORD
        self.tally.shared_passes += shared_passes(_by_lane(addresses, active), size)
        return addresses

    def _global(self, operand: str, size: int, active: Mask) -> dict[int, int]:
        addresses = _by_lane(self.registers.address(operand), active)
        self.tally.cache_passes += cache_passes(addresses, size)
        return addresses

    def _lds(self, i: Instruction, active: Mask) -> None:
        addresses = self._shared(i.operands[1], _size(i), active).tolist()
        words = [np.array([self.memory.shared[a + at] for a in addresses]) for at in range(0, _size(i), 4)]
        self.registers.write_words(i.operands[0], words, active)

    def _sts(self, i: Instruction, active: Mask) -> None:
        addresses = self._shared(i.operands[0], _size(i), active)
        for n, word in enumerate(self.registers.read_words(i.operands[1], _size(i) // 4)):
            self.memory.shared.update(zip((addresses[active] + 4 * n).tolist(), word[active].tolist(), strict=True))

    def _ldg(self, i: Instruction, active: Mask) -> None:
        size = _size(i)
        addresses = self._global(i.operands[1], size, active)
        words = [same(0) for _ in range(0, size, 4)]
        for lane, address in addresses.items():
            for n, word in enumerate(words):
                word[lane] = self.memory.global_word(address + 4 * n, size) & (1 << 8 * min(size, 4)) - 1
        arrival = self.memory.ask(list(addresses.values()), self.registers.trips)
        self.registers.write_words(i.operands[0], words, active, arrival)

    _ld = _ldg

    def _stg(self, i: Instruction, active: Mask) -> None:
        self.registers.wait_for(i.operands[1], _size(i) // 4)
        self._global(i.operands[0], _size(i), active)

    _st = _red = _redg = _stg

    def _ldgsts(self, i: Instruction, active: Mask) -> None:
        self._shared(i.operands[0], _size(i), active)
        addresses = self._global(i.operands[1], _size(i), active)
        self.copies_end = max(self.copies_end, self.memory.ask(list(addresses.values()), self.registers.trips))

    def _depbar(self, _: Instruction, __: Mask) -> None:
        self.registers.trips = max(self.registers.trips, self.copies_end)

    def _blkpf(self, i: Instruction, _: Mask) -> None:
        start = int(self.registers.read_pair(i.operands[0][1:-1])[0])
        size = 16 * int(self.registers.read(i.operands[1])[0])
        self.memory.ask(list(range(start, start + size, SECTOR_BYTES)), self.registers.trips)

    def _cctl(self, i: Instruction, active: Mask) -> None:
        """A prefetch, which is taken to bring a pair of sectors."""
        operand = re.sub(r"\[(R\d+)(?=[]+])", r"[\1.64", i.operands[0])  # The listing may leave the width out.
        addresses = self._global(operand, 4, active).values()
        self.memory.ask([a ^ other for a in addresses for other in (0, SECTOR_BYTES)], self.registers.trips)

    def _spill(self, i: Instruction, operand: str, active: Mask) -> list[int]:
        self.tally.cache_passes += _size(i) // 4
        self.tally.spilt_bytes += _size(i) * int(active.sum())
        start = int(self.registers.address(operand)[active][0])
        return list(range(start, start + _size(i), 4))

    def _stl(self, i: Instruction, active: Mask) -> None:
        places = self._spill(i, i.operands[0], active)
        for place, word in zip(places, self.registers.read_words(i.operands[1], len(places)), strict=True):
            self.local[place] = np.where(active, word, self.local[place])

    def _ldl(self, i: Instruction, active: Mask) -> None:
        self.registers.write_words(
            i.operands[0], [self.local[at] for at in self._spill(i, i.operands[1], active)], active
        )
