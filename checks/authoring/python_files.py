"""Claims from a Python file that the user names. It runs a statement at a time, so one mistake costs one claim."""

from __future__ import annotations
import __future__

import ast
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from difflib import get_close_matches
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

from ..language.claim import Claim
from ..language.location import Span
from ..language.sorts import ShapeError
from ..notes.assertion import Problem
from ..result import Result
from . import api
from .theorem import Slip, Theorem, collect


@dataclass
class PythonClaims:
    entries: list[Theorem | Slip] = field(default_factory=list)
    broken: list[Result] = field(default_factory=list)
    """Statements of the file that could not be built."""
    problems: list[Problem] = field(default_factory=list)
    lines: tuple[str, ...] = ()


def load(path: Path) -> PythonClaims:
    file, claims = str(path), PythonClaims()
    try:
        source = decode_source(path.read_bytes())
        claims.lines = tuple(source.split("\n"))
        tree = ast.parse(source, file)
        flags = compile(tree, file, "exec", dont_inherit=True).co_flags & __future__.annotations.compiler_flag
    except (OSError, SyntaxError, ValueError) as error:
        line, column = getattr(error, "lineno", None) or 1, getattr(error, "offset", None) or 1
        reason = getattr(error, "strerror", None) or getattr(error, "msg", error)
        claims.problems.append(Problem(Span(file, line, column, line, column), f"cannot load it: {reason}", fatal=True))
        return claims
    unbuilt: dict[str, int] = {}
    with _as_a_script(path) as module:
        for statement in tree.body:
            try:
                claims.entries += _run(statement, vars(module), file, flags)
            except (Exception, SystemExit) as error:
                _record(claims, error, statement, file, unbuilt)
    claims.entries = [entry for entry in dict.fromkeys(claims.entries) if Path(entry.span.file) == path]
    return claims


def _run(statement: ast.stmt, namespace: dict[str, Any], file: str, flags: int) -> list[Theorem | Slip]:
    """The claims that one statement makes, whether it names them, lists them or merely states them."""
    made: dict[str, Any]
    if isinstance(statement, ast.Expr):
        code = compile(ast.Expression(statement.value), file, "eval", flags, dont_inherit=True)
        made = {f"line_{statement.lineno}": eval(code, namespace)}
    else:
        before = dict(namespace)
        exec(compile(ast.Module([statement], []), file, "exec", flags, dont_inherit=True), namespace)
        made = {name: value for name, value in namespace.items() if before.get(name) is not value}
    for name, value in list(made.items()):
        if isinstance(value, list | tuple):
            made |= {f"{name}[{index}]": item for index, item in enumerate(value)}
        elif isinstance(value, Claim) and not isinstance(statement, ast.ImportFrom):
            made[name] = Theorem(value.given, value.goal)
            made[name].span = _start(statement, file)
    collect(made)
    entries = [value for value in made.values() if isinstance(value, Theorem | Slip)]
    for entry in entries:
        getattr(entry, "steps", ())  # a line of a proof that is no statement raises here, at its theorem
    return entries


def _start(statement: ast.stmt, file: str) -> Span:
    return Span(file, statement.lineno, 1, statement.lineno, 1)


@contextmanager
def _as_a_script(path: Path) -> Iterator[ModuleType]:
    """The file can import its neighbours, leaves no bytecode beside them, and prints to standard error."""
    module = sys.modules["__claims__"] = ModuleType("__claims__")
    module.__file__ = str(path)
    saved = sys.path[:], sys.dont_write_bytecode
    sys.path.insert(0, str(path.parent.resolve()))
    sys.dont_write_bytecode = True
    try:
        with redirect_stdout(sys.stderr):
            yield module
    finally:
        sys.path[:], sys.dont_write_bytecode = saved


def _record(
    claims: PythonClaims, error: BaseException, statement: ast.stmt, file: str, unbuilt: dict[str, int]
) -> None:
    span = _place(error, file, claims.lines) or _start(statement, file)
    names = _names_bound(statement)
    label = names[0] if names else None
    missing = error.name if isinstance(error, NameError) else None
    if missing in unbuilt:
        message = f"it uses {missing}, which could not be built at line {unbuilt[missing or '']}"
        claims.broken.append(Result(span, "statement", "unread", message, label))
    elif isinstance(error, ShapeError):
        claims.broken.append(Result(span, "statement", "ill-formed", str(error), label))
    else:
        message = traceback.format_exception_only(error)[-1].strip()
        if missing and (nearest := get_close_matches(missing, api.__all__, 1)):
            message += f"; did you mean `{nearest[0]}`?" if nearest[0] != missing else "; import it from lemmacheck"
        claims.problems.append(Problem(span, message, fatal=True))
    unbuilt.update(dict.fromkeys(names, unbuilt.get(missing or "", span.line)))


def _names_bound(statement: ast.stmt) -> list[str]:
    return [
        node.asname or node.name if isinstance(node, ast.alias) else node.id
        for node in ast.walk(statement)
        if isinstance(node, ast.alias) or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    ]


def _place(error: BaseException, file: str, lines: tuple[str, ...]) -> Span | None:
    """The innermost expression of the user's file that was running. Python counts its columns in bytes."""
    frames = reversed(traceback.extract_tb(error.__traceback__))
    frame = next((frame for frame in frames if frame.filename == file), None)
    if frame is None:
        return None
    first = frame.lineno or 1
    last = frame.end_lineno or first

    def column(line: int, offset: int | None) -> int:
        return len(lines[line - 1].encode()[:offset].decode(errors="ignore")) + 1

    return Span(file, first, column(first, frame.colno or 0), last, column(last, frame.end_colno))
