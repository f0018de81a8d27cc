"""Each constant, sign, comparison and choice in a script's proof is corrupted in turn. Either a step is
refused, or whatever comes out is still true in every model that can be built."""

import ast
import copy

import pytest

import symbound as sb
from symbound.testing import assert_valid
from tests.derivations.scripts import FOLDER

OTHER_OPERATOR = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Div: ast.Mult, ast.USub: ast.UAdd}
OTHER_COMPARISON = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE}
OTHER_NAME = {"h_hat": "h_star", "h_star": "h_hat", "S": "D", "D": "S", "chosen": "best", "best": "chosen"}
OTHER_TEXT = {"upper": "lower", "0 <= t <= 1": "0 <= t", "0 <= t_star <= 1": "t_star <= 1"}


def corrupt(node):
    """Changes the node in place, and says whether it could."""
    match node:
        case ast.Constant(int(number)):
            node.value = 1 if number == 2 else number + 1
        case ast.Constant(str(words)) if words in OTHER_TEXT:
            node.value = OTHER_TEXT[words]
        case ast.BinOp(op=op) | ast.UnaryOp(op=op) if type(op) in OTHER_OPERATOR:
            node.op = OTHER_OPERATOR[type(op)]()
        case ast.Compare(ops=[op]) if type(op) in OTHER_COMPARISON:
            node.ops = [OTHER_COMPARISON[type(op)]()]
        case ast.Name(name, ast.Load()) if name in OTHER_NAME:
            node.id = OTHER_NAME[name]
        case _:
            return False
    return True


def corrupted(name, last):
    """Versions of the script, as far as the assignment to ``last``."""
    tree = ast.parse((FOLDER / f"{name}.py").read_text(encoding="utf-8"))
    ends = [ast.unparse(line).startswith(f"{last} = ") for line in tree.body]
    tree.body = [line for line in tree.body[: ends.index(True) + 1] if "radius." not in ast.unparse(line)]
    for position, node in enumerate(ast.walk(tree)):
        if corrupt(copy.deepcopy(node)):
            version = copy.deepcopy(tree)
            corrupt(list(ast.walk(version))[position])
            yield compile(version, name, "exec")


@pytest.mark.parametrize(
    ("name", "results"),
    [("erm", ["erm", "paired"]), ("threshold", ["threshold"]), ("best_arm", ["best_arm"])],
)
def test_no_corruption_yields_a_false_theorem(name, results):
    refused, survivors = 0, {}
    for version in corrupted(name, results[-1]):
        names = {}
        try:
            exec(version, names)
        except sb.SymboundError:
            refused += 1
        for result in filter(None, map(names.get, results)):
            survivors[result.event, result.expr, result.region] = result
    assert refused >= 10
    for result in survivors.values():
        assert_valid(result, examples=300)
