"""Splits a code cell into statements, and notes which names each one gives and takes."""

import __future__

import ast
import marshal
import re
import symtable
import warnings
import zlib
from dataclasses import dataclass
from functools import lru_cache

# IPython runs the Python that follows these, so it may be an answer.
_WRAPPING_MAGIC = re.compile(r"\A\s*%%(?:time|capture|prun)\b.*|(?<!%)%time +")
_MAGIC = re.compile(r"^[ \t]*(?:[%!?]|\w+ *= *[%!])|\?$", re.M)
_PASTED = re.compile(r"\n*(?:[ \t]|>>> |In \[)")  # indented as a whole, or with prompts
_STARTS_STATEMENT = re.compile(r"\n(?=(?!else\b|elif\b|except\b|finally\b)[^\s)\]}#])")
_DEFINES = re.compile(r"^(?:def|class) +(\w+)|^(\w+) *=(?!=)", re.M)
_UNPREDICTABLE = frozenset({"exec", "globals", "vars", "locals", "__main__", "builtins"})
_PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)
# An annotation changes no result, so one that names something undefined costs nothing.
_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag
_MAX_MAGICS = 20  # in one piece, as IPython reads it all again for each
_MAX_PIECES = 200  # of a cell that doesn't parse


@dataclass(frozen=True, eq=False)
class Statement:
    text: str
    cell: str  # the source of the whole cell
    binds: frozenset[str]
    code: bytes = b""  # marshalled; empty if it isn't Python
    error: tuple[str, str, str] | None = None  # kind, message and line, if it isn't
    uses: frozenset[str] = frozenset()  # global names, also from inside its functions
    alters: frozenset[str] = frozenset()  # as `a[0] = 1` and `a.b = 1` alter `a`
    shares: frozenset[str] = frozenset()  # declared `global` in its functions
    imports: frozenset[str] = frozenset()
    inert: bool = False  # it only defines a function, a module or a constant
    wild: bool = False  # it could bind any name
    stub: bool = False  # a function whose body is still only the `raise`


def has_magics(statements: tuple[Statement, ...]) -> bool:
    return any("get_ipython" in statement.uses for statement in statements)


@lru_cache(maxsize=512)
def statements_of(cell: str) -> tuple[Statement, ...]:
    """If the cell doesn't parse as a whole, the statements that do parse are kept."""
    source = _WRAPPING_MAGIC.sub("", cell)
    if source.lstrip().startswith("%%"):  # another language
        source = "get_ipython()"
    whole = _parse(source, cell)
    if not any(statement.error for statement in whole):
        return whole
    pieces = _STARTS_STATEMENT.split(source, _MAX_PIECES)
    return tuple(statement for piece in pieces for statement in _parse(piece, cell))


def _parse(source: str, cell: str) -> tuple[Statement, ...]:
    with warnings.catch_warnings(action="ignore"):
        try:
            try:
                tree = ast.parse(source)
            except SyntaxError:
                magics = len(_MAGIC.findall(source))
                if magics > _MAX_MAGICS or not (magics or _PASTED.match(source)):
                    raise
                # Slow to import, and few notebooks need it. It also mends indents and prompts.
                from IPython.core.inputtransformer2 import TransformerManager

                source = TransformerManager().transform_cell(source)
                tree = ast.parse(source)
            lines = source.split("\n")
            nodes = [single for node in tree.body for single in _one_name_each(node)]
            return tuple(_statement(node, lines, cell) for node in nodes)
        except _PARSE_ERRORS as error:
            return (_broken(source, cell, error),)


def _broken(source: str, cell: str, error: Exception) -> Statement:
    lines = source.split("\n")
    number = min(getattr(error, "lineno", None) or 1, len(lines))
    kind = type(error).__name__ if isinstance(error, SyntaxError) else "SyntaxError"
    message = getattr(error, "msg", None) or str(error) or "too deeply nested"
    names = frozenset(function or variable for function, variable in _DEFINES.findall(source))
    return Statement(source, cell, names, error=(kind, message, lines[number - 1].strip()[:300]))


def _one_name_each(node: ast.stmt) -> list[ast.stmt]:
    """So that one missing module doesn't take the others on its line with it."""
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([name]), node) for name in node.names]
    if isinstance(node, ast.ImportFrom):
        return [
            ast.copy_location(ast.ImportFrom(node.module, [name], node.level), node)
            for name in node.names
        ]
    return [node]


def _is_constant(node: ast.expr) -> bool:
    match node:
        case ast.BinOp(left, _, right):
            return _is_constant(left) and _is_constant(right)
        case ast.UnaryOp(_, operand):
            return _is_constant(operand)
    return isinstance(node, ast.Constant | ast.Lambda)


def _is_stub(node: ast.stmt) -> bool:
    match node:
        case ast.FunctionDef(body=[*head, ast.Raise(exc=ast.Call(func=ast.Name(error)))]):
            only_docstring = all(
                isinstance(getattr(n, "value", None), ast.Constant) and isinstance(n, ast.Expr)
                for n in head
            )
            return error == "NotImplementedError" and only_docstring
    return False


def _base_name(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _statement(node: ast.stmt, lines: list[str], cell: str) -> Statement:
    is_def = isinstance(node, ast.FunctionDef)
    first = min([node.lineno, *(d.lineno for d in getattr(node, "decorator_list", ()))])
    if (
        node.col_offset
        or lines[(node.end_lineno or first) - 1][node.end_col_offset :].strip()[:1] == ";"
    ):
        text = ast.unparse(node)  # it shares its line with another
    elif isinstance(node, ast.Import | ast.ImportFrom):
        text = ast.unparse(node)
    else:
        text = "\n".join(lines[first - 1 : node.end_lineno])
    code = compile(text, filename_of(text), "exec", _LAZY_ANNOTATIONS, dont_inherit=True)
    top = symtable.symtable("from __future__ import annotations\n" + text, "<cell>", "exec")
    symbols = [s for s in top.get_symbols() if s.get_name() != "annotations"]
    uses = {s.get_name() for s in symbols if s.is_referenced()}
    shares: set[str] = set()
    scopes = top.get_children()
    for scope in scopes:
        scopes += scope.get_children()
        outside = [s for s in scope.get_symbols() if s.is_global()]
        uses.update(s.get_name() for s in outside)
        shares.update(s.get_name() for s in outside if s.is_declared_global())
    inner = list(ast.walk(node)) if not is_def or "import" in text else []
    imports = {alias.name for n in inner if isinstance(n, ast.Import) for alias in n.names}
    imports.update(n.module or "" for n in inner if isinstance(n, ast.ImportFrom))
    stores = [] if is_def else [n for n in inner if isinstance(getattr(n, "ctx", None), ast.Store)]
    inert = (
        (is_def and first == node.lineno)
        or isinstance(node, ast.Import | ast.ImportFrom)
        or (
            isinstance(node, ast.Assign | ast.AnnAssign)
            and bool(node.value and _is_constant(node.value))
        )
    )
    return Statement(
        text,
        cell,
        frozenset(s.get_name() for s in symbols if s.is_assigned() or s.is_imported()),
        marshal.dumps(code),
        uses=frozenset(uses),
        alters=frozenset(_base_name(n) for n in stores if not isinstance(n, ast.Name)),
        shares=frozenset(shares),
        imports=frozenset(name.partition(".")[0] for name in imports),
        inert=inert,
        wild=any(isinstance(n, ast.alias) and n.name == "*" for n in inner)
        or (not is_def and not _UNPREDICTABLE.isdisjoint(uses)),
        stub=_is_stub(node),
    )


def filename_of(text: str) -> str:
    return f"<cell {zlib.crc32(text.encode()):x}>"
