"""Reads nvdisasm's listing of a cubin: each kernel's instructions and resources, and the tables that they read."""

import re
from dataclasses import dataclass, field

INSTRUCTION_BYTES = 16
TABLES = 1 << 32  # The address that the program's own tables are given.

_INSTRUCTION = re.compile(r"/\*[0-9a-f]+\*/\s+(?:@(!?U?P\w+)\s+)?([A-Z][\w.]*)\s*(.*?)\s*;")
_DATA = re.compile(r"/\*([0-9a-f]+)\*/\s+\.(byte|dword)\s+(.*)")
_ATTRIBUTE = re.compile(
    r"nvinfo : EIATTR_(REGCOUNT|FRAME_SIZE)\b.*?\.word\s+index@\((\S+)\).*?\.word\s+(0x\w+)", re.DOTALL
)
_PARAMETERS = re.compile(r"nvinfo : EIATTR_PARAM_CBANK.*?\.short\s+(0x\w+)", re.DOTALL)


@dataclass
class Instruction:
    guard: str
    name: str
    modifiers: list[str]
    operands: list[str]


@dataclass
class Kernel:
    code: list[Instruction] = field(default_factory=list)
    labels: dict[str, int] = field(default_factory=dict)
    registers: int = 0
    stack_bytes: int = 0


@dataclass
class Listing:
    kernels: dict[str, Kernel] = field(default_factory=dict)
    tables: bytearray = field(default_factory=bytearray)
    table_addresses: dict[int, int] = field(default_factory=dict)  # By their place in constant bank 4.
    parameters: int = 0  # Where a kernel's parameters begin in constant bank 0.


def _read_code(lines: list[str]) -> Kernel:
    kernel = Kernel()
    for line in lines:
        if line.endswith(":"):
            kernel.labels[line[:-1]] = len(kernel.code)
        elif found := _INSTRUCTION.match(line):
            guard, opcode, rest = found.groups()
            name, *modifiers = opcode.split(".")
            rest = rest.replace(".reuse", "").replace("][RZ]", "][0x0]")
            operands = re.split(r",\s*|\s+(?=`)", rest)
            kernel.code.append(Instruction(guard or "PT", name, modifiers, operands))
    return kernel


def _read_tables(lines: list[str], tables: bytearray) -> dict[str, int]:
    addresses = {}
    for line in lines:
        if line.endswith(":"):
            addresses[line[:-1]] = TABLES + len(tables)
        elif found := _DATA.match(line):
            tables += bytes(int(byte, 16) for byte in found[3].split(","))
        elif line.startswith(".zero"):
            tables += bytes(int(line.split()[1]))
    return addresses


def read_listing(text: str) -> Listing:
    listing = Listing()
    sections = {}
    for section in re.split(r"\n\s*\.section\s+", text)[1:]:
        sections[section[: section.index(",")]] = [line.strip() for line in section.splitlines()]
    addresses = _read_tables(sections.get(".nv.global.init", []), listing.tables)
    for line in sections.get(".nv.constant4", []):
        if found := _DATA.match(line):
            listing.table_addresses[int(found[1], 16)] = addresses.get(found[3], 0)
    for name, lines in sections.items():
        if name.startswith(".text."):
            listing.kernels[name.removeprefix(".text.")] = _read_code(lines)
    for attribute, symbol, value in _ATTRIBUTE.findall(text):
        if symbol in listing.kernels and attribute == "REGCOUNT":
            listing.kernels[symbol].registers = int(value, 16)
        elif symbol in listing.kernels:
            listing.kernels[symbol].stack_bytes = int(value, 16)
    listing.parameters = int(_PARAMETERS.findall(text)[0], 16)
    return listing
