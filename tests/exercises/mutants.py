"""Mechanical changes to a function's source: operators, constants, names and argument order."""

import ast
import copy

OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Mult],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.USub: [ast.UAdd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
}
CALLS = {
    "mean": "sum",
    "sum": "mean",
    "std": "var",
    "max": "min",
    "maximum": "minimum",
    "zeros": "ones",
}


def _changes(node, parameters):
    """Each change is (field, new value)."""
    if isinstance(node, ast.BinOp | ast.AugAssign | ast.UnaryOp | ast.BoolOp):
        yield from ([("op", new())] for new in OPERATORS.get(type(node.op), []))
    if isinstance(node, ast.BinOp):
        yield [("left", node.right), ("right", node.left)]
    if isinstance(node, ast.Compare):
        yield from (
            [("ops", [new(), *node.ops[1:]])] for new in OPERATORS.get(type(node.ops[0]), [])
        )
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        yield from (
            [("value", new)]
            for new in {node.value + 1, node.value - 1, node.value * 2} - {node.value}
        )
    if isinstance(node, ast.Attribute) and node.attr in CALLS:
        yield [("attr", CALLS[node.attr])]
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in parameters:
        yield from ([("id", other)] for other in parameters if other != node.id)
    for field in ("args", "elts"):
        items = getattr(node, field, None)
        for i in range(len(items) - 1 if isinstance(items, list) else 0):
            yield [(field, [*items[:i], items[i + 1], items[i], *items[i + 2 :]])]


def mutants(source):
    tree = ast.parse(source)
    [function] = tree.body
    parameters = [argument.arg for argument in function.args.args]
    function.returns, function.body = None, function.body[1:]
    for argument in function.args.args:
        argument.annotation = None
    for position, node in enumerate(ast.walk(tree)):
        for change in _changes(node, parameters) if not isinstance(node, ast.arguments) else ():
            mutant = copy.deepcopy(tree)
            target = list(ast.walk(mutant))[position]
            for field, value in change:
                setattr(target, field, value)
            yield ast.unparse(mutant)
