"""The solution's side of the binary format in model/wire.rs."""

from __future__ import annotations

import struct
from collections import deque
from numbers import Integral
from typing import Any

MAX_NODES = 2_000_000
NODE_VALUE = ["int", 4, True]
NAMES = {"int": "an int", "f64": "a float", "bool": "a bool", "char": "a str of one letter", "str": "a str"}


class ListNode:
    def __init__(self, val: int = 0, next: ListNode | None = None) -> None:
        self.val = val
        self.next = next


class TreeNode:
    def __init__(self, val: int = 0, left: TreeNode | None = None, right: TreeNode | None = None) -> None:
        self.val = val
        self.left = left
        self.right = right


class WrongType(Exception):
    """An answer that is no value of the signature's type."""

    def __init__(self, value: object, wanted: str) -> None:
        is_short = isinstance(value, (bool, float, type(None))) or isinstance(value, int) and abs(value) < 10**50
        shown = repr(value) if is_short else repr(value[:30]) if isinstance(value, str) else "a value"
        self.problem = f"is {shown} of type {type(value).__name__}, but must be {wanted}"
        self.place = ""


class Cycle(WrongType):
    def __init__(self) -> None:
        self.problem = f"has a cycle, or more than {MAX_NODES:,} nodes"
        self.place = ""


def format_code(ty: Any) -> str | None:
    """The code under which `struct` handles many integers at once."""
    code = {1: "b", 2: "h", 4: "i", 8: "q"}.get(ty[1]) if ty[0] == "int" else None
    return code if code is None or ty[2] else code.upper()


class Reader:
    def __init__(self, data: bytes, names: dict[str, Any]) -> None:
        self.data = data
        self.at = 0
        self.names = names

    def take(self, count: int) -> bytes:
        self.at += count
        return self.data[self.at - count : self.at]

    def length(self) -> int:
        return int.from_bytes(self.take(4), "little")

    def read(self, ty: Any) -> Any:
        kind = ty[0]
        if kind == "int":
            return int.from_bytes(self.take(ty[1]), "little", signed=ty[2])
        if kind == "vec":
            count, code = self.length(), format_code(ty[1])
            if code:
                return list(struct.unpack(f"<{count}{code}", self.take(count * ty[1][1])))
            return [self.read(ty[1]) for _ in range(count)]
        if kind == "tuple":
            return tuple(self.read(field) for field in ty[1])
        if kind == "option":
            return self.read(ty[1]) if self.take(1)[0] else None
        if kind == "str":
            return self.take(self.length()).decode()
        if kind == "f64":
            return struct.unpack("<d", self.take(8))[0]
        if kind == "char":
            return chr(self.length())
        if kind == "bool":
            return self.take(1)[0] == 1
        return self.read_list() if kind == "list" else self.read_tree()

    def read_list(self) -> Any:
        head = None
        for value in reversed(self.read(["vec", NODE_VALUE])):
            node = self.names["ListNode"](value)
            node.next, head = head, node
        return head

    def read_tree(self) -> Any:
        values = self.read(["vec", ["option", NODE_VALUE]])
        entries = [None if value is None else self.names["TreeNode"](value) for value in values]
        children = iter(entries[1:])
        for node in entries:
            if node is not None:
                node.left, node.right = next(children, None), next(children, None)
        return entries[0] if entries else None


def write(value: Any, ty: Any, out: bytearray) -> None:
    kind = ty[0]
    if not isinstance(value, (int, float, str, list)) and isinstance(value, Integral):
        value = int(value)  # Such as NumPy's.
    is_number = isinstance(value, (int, float)) and not isinstance(value, bool)
    if kind == "int" and is_number and isinstance(value, int):
        try:
            out += value.to_bytes(ty[1], "little", signed=ty[2])
        except OverflowError:
            raise WrongType(value, f"{'a signed' if ty[2] else 'an unsigned'} int of {8 * ty[1]} bits") from None
    elif kind == "f64" and is_number and (isinstance(value, float) or abs(value) < 10**308):
        out += struct.pack("<d", value)
    elif kind == "bool" and isinstance(value, bool):
        out.append(value)
    elif kind == "char" and isinstance(value, str) and len(value) == 1:
        out += struct.pack("<I", ord(value))
    elif kind == "str" and isinstance(value, str):
        encoded = value.encode(errors="surrogatepass")
        out += struct.pack("<I", len(encoded)) + encoded
    elif kind == "option":
        out.append(value is not None)
        if value is not None:
            write(value, ty[1], out)
    elif kind in ("vec", "tuple"):
        write_sequence(value, ty, out)
    elif kind == "list":
        write_sequence(list_values(value), ["vec", NODE_VALUE], out)
    elif kind == "tree":
        write_sequence(tree_values(value), ["vec", ["option", NODE_VALUE]], out)
    else:
        raise WrongType(value, NAMES[kind])


def write_sequence(items: Any, ty: Any, out: bytearray) -> None:
    is_tuple = ty[0] == "tuple"
    if not isinstance(items, (list, tuple, deque)) or is_tuple and len(items) != len(ty[1]):
        raise WrongType(items, f"a tuple of {len(ty[1])}" if is_tuple else "a list")
    if not is_tuple:
        out += struct.pack("<I", len(items))
        code = format_code(ty[1])
        if code and set(map(type, items)) == {int}:
            try:
                out += struct.pack(f"<{len(items)}{code}", *items)
                return
            except struct.error:
                pass  # The loop below names the number that does not fit.
    for index, item in enumerate(items):
        try:
            write(item, ty[1][index] if is_tuple else ty[1], out)
        except WrongType as wrong:
            wrong.place = f"[{index}]{wrong.place}"
            raise


def list_values(node: Any) -> list[Any]:
    values: list[Any] = []
    while node is not None:
        if not hasattr(node, "val") or not hasattr(node, "next"):
            raise WrongType(node, "a ListNode or None")
        if len(values) > MAX_NODES:
            raise Cycle
        values.append(node.val)
        node = node.next
    return values


def tree_values(root: Any) -> list[Any]:
    nodes = [root]
    for node in nodes:
        if node is None:
            continue
        if not all(hasattr(node, field) for field in ("val", "left", "right")):
            raise WrongType(node, "a TreeNode or None")
        if len(nodes) > MAX_NODES:
            raise Cycle
        nodes += [node.left, node.right]
    while nodes and nodes[-1] is None:
        nodes.pop()
    return [None if node is None else node.val for node in nodes]
