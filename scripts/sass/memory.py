"""What a block of threads finds in memory, and what its loads and stores cost.

Its maps name scattered records, its lists name records that follow each other, and its tensors hold zeros. What all
blocks read, such as the launch's tables, is taken to be in a cache. All else comes from device memory, a sector at a
time, when it is first asked for.
"""

import struct
from collections import defaultdict

from .listing import TABLES, Listing

WARP = 32
LINE_BYTES = 128
SECTOR_BYTES = 32
BANKS = 32

SEGMENT = 2 << 32
ARGUMENTS = 3 << 32
ARGUMENT_BITS = 40  # Argument i is at (i + 1) << 40.
LIST_STARTS = 1 << 39  # From a list, to where its blocks' layers begin.
LIST_ENTRIES = 1 << 38
COMMON_BYTES = 4096  # Of each argument: a list's own structure, or a tensor that all elements share.
FIRST_BLOCK = 100_000


class Memory:
    def __init__(self, listing: Listing, halvings: int, layers: dict[int, int]) -> None:
        """`layers` are those of each list that is not empty, by its number among the arguments."""
        self.listing, self.layers = listing, layers
        self.launch = struct.pack("<qqqiii4x", SEGMENT, FIRST_BLOCK, 0, 0, 0, halvings)  # A tg_launch.
        self.shared: dict[int, int] = defaultdict(int)
        self.arrival: dict[int, int] = {}  # By sector: the trips after which it is in L2.

    def constant_word(self, bank: int, offset: int) -> int:
        if bank == 4:
            return _half(self.listing.table_addresses[offset & ~7], offset)
        at = offset - self.listing.parameters
        return int.from_bytes(self.launch[at : at + 4], "little") if at >= 0 else 0

    def global_word(self, address: int, load_bytes: int) -> int:
        if address < SEGMENT:
            return int.from_bytes(self.listing.tables[address - TABLES : address - TABLES + 4], "little")
        if address < ARGUMENTS:  # A tg_segment.
            return _half((2 * FIRST_BLOCK, ARGUMENTS, 0)[(address - SEGMENT) // 8 % 3], address)
        start = address >> ARGUMENT_BITS << ARGUMENT_BITS
        if start == 0:
            return _half(((address - ARGUMENTS) // 8 + 1) << ARGUMENT_BITS, address)
        offset = address - start
        if offset < 16:
            return _half(start + (LIST_STARTS if offset < 8 else LIST_ENTRIES), address)
        if offset >= LIST_STARTS:
            is_end = offset - LIST_STARTS == 8 * (FIRST_BLOCK + 1)
            return self.layers.get((start >> ARGUMENT_BITS) - 1, 0) if is_end else 0
        if offset >= LIST_ENTRIES:
            return (start >> ARGUMENT_BITS) * COMMON_BYTES + (offset - LIST_ENTRIES) // 4
        return COMMON_BYTES + address // 4 * 7919 % 100_003 if load_bytes == 4 else 0

    def ask(self, addresses: list[int], trips: int) -> int:
        """Asks for these after so many trips. Returns the trips after which all are there."""
        done = trips
        for sector in {address // SECTOR_BYTES for address in addresses if _is_own(address)}:
            self.arrival[sector] = min(self.arrival.get(sector, trips + 1), trips + 1)
            done = max(done, self.arrival[sector])
        return done


def _half(value: int, address: int) -> int:
    return value >> 8 * (address & 4) & 0xFFFFFFFF


def _is_own(address: int) -> bool:
    return address >> ARGUMENT_BITS > 0 and address % (1 << ARGUMENT_BITS) >= COMMON_BYTES


def _phases(addresses: dict[int, int], size: int) -> list[list[int]]:
    """A pass carries 128 bytes, so wide accesses go a half or a quarter of a warp at a time. Where neighbouring
    threads want the same address in pairs, twice as many go together."""
    together = min(WARP, LINE_BYTES // size)
    if any(all(addresses.get(lane ^ bit, at) == at for lane, at in addresses.items()) for bit in (1, 2)):
        together *= 2
    phases = defaultdict(list)
    for lane, address in addresses.items():
        phases[lane // together].append(address)
    return list(phases.values())


def shared_passes(addresses: dict[int, int], size: int) -> int:
    """In each phase, one for each different word of the busiest bank. `addresses` is by lane."""
    passes = 0
    for phase in _phases(addresses, size):
        banks = [word % BANKS for word in {(address + at) // 4 for address in phase for at in range(0, size, 4)}]
        passes += max(banks.count(bank) for bank in set(banks))
    return passes


def cache_passes(addresses: dict[int, int], size: int) -> int:
    """One for each line of L1 that is touched, and at least one for each phase."""
    return max(len({address // LINE_BYTES for address in addresses.values()}), len(_phases(addresses, size)))
