"""Checking each sentence of a check's feedback against a run of its own, on the input shown.

Nothing here uses the code that wrote the sentences. A sentence that no rule knows fails.
"""

import ast
import copy
import re

import numpy as np
from scipy import sparse

from tests.lessons.answers import after_right_answers, run_cell
from textcat_exercises.checking.exercise import ByConvention
from textcat_exercises.checking.guards import own_randomness, quiet, reseed
from textcat_exercises.checking.values import WrongForm, conform, dense, flat, show

RULES = {}


def claim(pattern):
    def register(is_true):
        RULES[pattern] = is_true
        return is_true

    return register


class Recorder(ast.NodeTransformer):
    """Passes the value of every expression to `_saw`, with its text and its line."""

    def visit(self, node):
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        kinds = ast.Name, ast.Call, ast.BinOp, ast.Subscript, ast.Attribute, ast.ListComp
        kinds += ast.DictComp, ast.IfExp, ast.UnaryOp, ast.List
        text = ast.unparse(node) if isinstance(node, kinds) and is_read else ""
        self.generic_visit(node)
        if not text:
            return node
        told = ast.Constant(text), ast.Constant(node.lineno)
        return ast.Call(ast.Name("_saw", ast.Load()), [node, *told], [])


class Run:
    """The student's cell, run afresh on the input that the feedback shows."""

    def __init__(self, exercise, cell, trial):
        self.exercise, self.cell, self.trial = exercise, cell, trial
        self.arguments, self.expected, self.values = trial.arguments, trial.expected, []
        names = after_right_answers(exercise.name, "") | {"_saw": self._saw}
        tree = ast.fix_missing_locations(Recorder().visit(ast.parse(cell)))
        self.answer = run_cell(ast.unparse(tree), names)[exercise.name]
        self.actual = self.on(*trial.arguments, template=trial.expected)

    def _saw(self, value, text, line):
        if isinstance(value, np.ndarray | list | dict) or sparse.issparse(value):
            self.values.append((text, line, value.copy()))
        else:
            self.values.append((text, line, value))
        return value

    def on(self, *arguments, template):
        self.error = None
        with quiet(), own_randomness():
            reseed(self.trial.seed)
            try:
                return conform(
                    self.exercise.drive(self.answer, *copy.deepcopy(arguments)), template
                )
            except WrongForm:
                return None
            except Exception as error:
                self.error = error

    def held(self, text, line=None):
        return [v for seen, at, v in self.values if seen == text and line in (None, at)]

    def pair(self, subject):
        """(yours, expected) as arrays, for "result" or the name of a part."""
        got, wanted = self.actual, self.expected
        if subject != "result":
            part = [*self.exercise.parts, *self.exercise.nouns.parts].index(subject)
            got, wanted = got[part], wanted[part]
        if isinstance(wanted, dict):
            got, wanted = flat(got), flat(wanted)
        return dense(got).astype(float), dense(wanted).astype(float)

    def is_close(self, one, other):
        # An SVM's solver stops early.
        room = 0.03 if self.exercise.name == "linear_scores" else 2e-5
        return np.shape(one) == np.shape(other) and np.allclose(one, other, 1e-3, room)


def false_claims(exercise, cell, trial, result):
    run, advice, false = Run(exercise, cell, trial), result.advice, []
    if result.inputs and run.actual is not None and show(run.actual) != result.actual:
        false.append(f"Yours is {show(run.actual)}")
    if result.inputs and (run.error is None) != (result.status == "wrong"):
        false.append(f"It is not {result.status}")
    for mistake in (one for one in exercise.mistakes if one.message in advice):
        advice = advice.replace(mistake.message, "")
        if not _makes(run, mistake):
            false.append(mistake.message)
    for statement, holds in exercise.properties.items():
        if (sentence := f"{statement} That is not true of your result.") in advice:
            advice = advice.replace(sentence, "")
            false += [sentence] * bool(holds(run.actual, *run.arguments))
    for pattern, is_true in RULES.items():
        false += [m[0] for m in re.finditer(pattern, advice) if not is_true(run, *m.groups())]
        advice = re.sub(pattern, "", advice)
    return false + [f"No rule for: {advice}"] * bool(advice.strip())


def _makes(run, mistake):
    if mistake.symptom:
        plain = after_right_answers(run.exercise.name, run.cell)[run.exercise.name]
        with quiet():
            if mistake.symptom(plain, run.trial):
                return True
    with quiet():
        results = [
            run.exercise.drive(one, *copy.deepcopy(run.arguments)) for one in mistake.examples
        ]
    alike = run.exercise.resembles or run.exercise.close
    return any(alike(conform(result, run.expected), run.actual) for result in results)


@claim(r"Your ([\w ,]+?) (?:is|are) right\.")
def _parts_are_right(run, names):
    return all(run.is_close(*run.pair(name)) for name in re.split(", | and ", names))


@claim(
    r"Your ([\w ]+?) is right but for a [^.]*?(?:: it|\. Here it) is (\S+) times the expected one\."
)
def _factor(run, subject, factor):
    got, wanted = run.pair(subject)
    return run.is_close(got, float(factor) * wanted) and not run.is_close(got, wanted)


@claim(r"Your ([\w ]+?) is right but for one factor for each (\w+)\.")
def _factors(run, subject, noun):
    got, wanted = (
        np.moveaxis(a, run.exercise.nouns.axes.index(noun), 0) for a in run.pair(subject)
    )
    return all(np.linalg.matrix_rank([a, b], 1e-5) <= 1 for a, b in zip(got, wanted, strict=True))


@claim(r"Your ([\w ]+?) has the right \w+, in the wrong (?:order|places)\.")
def _permuted(run, subject):
    got, wanted = run.pair(subject)
    return run.is_close(np.sort(got, None), np.sort(wanted, None)) and not run.is_close(got, wanted)


@claim(r"Your result has the right \w+, but in the shape (\(.*?\)), not (\(.*?\))\.")
def _reshaped(run, yours, right):
    got, wanted = run.pair("result")
    is_same = run.is_close(got.ravel(), wanted.ravel())
    return is_same and (str(got.shape), str(wanted.shape)) == (yours, right)


@claim(r"Your result is right but for the minus signs, which are lost\.")
def _signs_lost(run):
    got, wanted = run.pair("result")
    return run.is_close(got, np.abs(wanted)) and wanted.min() < 0


@claim(r"Your result starts with the right \w+, but has (\d+) where it should have (\d+)\.")
def _length(run, yours, right):
    got, wanted = run.pair("result")
    is_start = run.is_close(got[: len(wanted)], wanted[: len(got)])
    return is_start and len(got) == int(yours) != len(wanted) == int(right)


@claim(r"Your result is right for the (first|last) (\w+), but goes wrong elsewhere\.")
def _one_slice(run, end, noun):
    axis = run.exercise.nouns.axes.index(noun)
    got, wanted = run.pair("result")
    slices = (a.take(0 if end == "first" else -1, axis) for a in (got, wanted))
    return run.is_close(*slices) and not run.is_close(got, wanted)


@claim(r"You return an array of shape (\(.*?\)) where an array of shape (\(.*?\)) is expected\.")
def _shape(run, yours, right):
    pairs = [(run.actual, run.expected)]
    pairs = zip(*pairs[0], strict=True) if isinstance(run.expected, tuple) else pairs
    return (yours, right) in [(str(np.shape(a)), str(np.shape(b))) for a, b in pairs]


@claim(r"That is a row for each (.*?), and a column for each (.*?)\.")
def _axes(run, *nouns):
    return list(nouns) == run.exercise.nouns.axes


def _numbers(value):
    items = list(value.values()) if isinstance(value, dict) else value
    try:
        return dense(items).astype(float).ravel()
    except (TypeError, ValueError):
        return np.zeros(0)


def _computes(run, step, texts=None):
    readings = run.exercise.steps(*copy.deepcopy(run.arguments))[step]
    seen = [_numbers(v) for text, _, v in run.values if texts is None or text in texts]
    seen = np.concatenate([[0], *seen])
    wanted = map(flat, readings.values() if isinstance(readings, ByConvention) else [readings])
    return any(np.isclose(w[np.isfinite(w), None], seen).any(axis=1).all() for w in wanted)


@claim(r"Your code computes (“.*”), ticked below\.")
def _ticked(run, names):
    with quiet():
        return all(_computes(run, step) for step in re.findall("“(.*?)”", names))


@claim(r"Your `(\w+)` on line (\d+) differs from “(.*?)” as worked out below\.")
def _differs(run, variable, line, step):
    step = flat(run.exercise.steps(*copy.deepcopy(run.arguments))[step])
    seen = np.concatenate([_numbers(value) for value in run.held(variable)])
    is_set_there = re.match(rf"\s*{variable} *=", run.cell.split("\n")[int(line) - 1])
    return is_set_there and set(seen.round(6)) != set(step.round(6))


@claim(r"Where line (\d+) stops, (.*?)\.(?= |$)")
def _operands(run, line, facts):
    kinds = {"list": list, "float": float, "None": type(None), "np.matrix": np.matrix}
    for name, what in re.findall(r"`([\w.]+)` is (.*?)(?=(?:,| and) `|$)", facts):
        values = run.held(name, int(line)) or run.held(name)
        shape = re.search(r"shape (\(.*\))", what)
        kind = next((kinds[word] for word in kinds if word in what), object)
        if values and not isinstance(values[-1], kind):
            return False
        if values and shape and str(values[-1].shape) != shape[1]:
            return False
    return run.error is not None


@claim(r"An `np.matrix`, as .*? matrix operations\.")
def _matrix(run):
    return any(isinstance(value, np.matrix) for *_, value in run.values)


@claim(r"A function of `math` takes one number. NumPy's own takes an array\.")
def _math(run):
    return isinstance(run.error, TypeError) and "math" in run.cell


@claim(r"Line (\d+) (?:needs one True or False.*? can|is not read as it looks.*? its own)\.")
def _one_truth(run, line):
    return "truth value" in str(run.error) and run.values[-1][1] == int(line)


@claim(r"`(\S+)` is an array of integers, so line (\d+) cuts .*? made with\.")
def _truncated(run, name, line):
    there = [v for _, at, v in run.values if at == int(line) and isinstance(v, np.ndarray | float)]
    return run.held(name)[-1].dtype.kind == "i" and any(np.any(v % 1 > 0) for v in there)


@claim(r"Both sides of `(.*?)` on line (\d+) hold True and False, .*? beyond 1\.")
def _boolean(run, text, line):
    return run.held(text, int(line))[-1].dtype == bool


@claim(r"`(.*?)` holds the integers 0 and 1, so as an index on line (\d+) .*? selects\.")
def _mask(run, text, line):
    return run.held(text, int(line))[-1].dtype.kind == "i"


@claim(r"It works on a dense array, .*? read it\.")
def _on_dense(run):
    arrays = [a.toarray() if sparse.issparse(a) else a for a in run.arguments]
    actual = run.on(*arrays, template=run.expected)
    return run.exercise.accepts(actual, run.expected, *run.arguments)


def _alone(run):
    """For each way to cut the input into single rows or columns: (yours, expected) of each."""
    shapes = [getattr(argument, "shape", ()) for argument in run.arguments]
    axes = [(place, axis) for place, shape in enumerate(shapes) for axis in range(len(shape))]
    groups = [[one] for one in axes] + [[a, b] for a in axes for b in axes if a[0] < b[0]]
    for group in groups:
        lengths = {shapes[place][axis] for place, axis in group}
        results = []
        for index in range(lengths.pop() if len(lengths) == 1 else 0):
            cut = list(run.arguments)
            for place, axis in group:
                cut[place] = cut[place][:, [index]] if axis else cut[place][[index]]
            try:
                with quiet():
                    right = run.exercise.drive(run.exercise.reference, *cut)
            except (ValueError, IndexError):
                break
            results.append((run.on(*cut, template=conform(right, right)), conform(right, right)))
        if len(results) > 1:
            yield results


@claim(r"It is right for each .*? alone, but not for several together\.")
def _right_alone(run):
    return any(all(run.exercise.close(*pair) for pair in results) for results in _alone(run))


@claim(r"What you return for one (\w+) depends on the others: .*? does not\.")
def _depends(run, noun):
    axis, (got, wanted) = run.exercise.nouns.axes.index(noun), run.pair("result")
    for results in _alone(run):
        if all(yours is not None for yours, _ in results):
            yours, right = (np.concatenate(side, axis) for side in zip(*results, strict=True))
            if run.is_close(right, wanted) and not run.is_close(yours, got):
                return True
    return False


@claim(r"It returns this same result for every input of the check\.")
def _fixed(run):
    drawn = (case.make(np.random.default_rng(1), 0) for case in run.exercise.cases[:1])
    return all(run.is_close(run.on(*one, template=run.expected), run.actual) for one in drawn)


@claim(r"Your (?:code|`\w+`) never uses `(\w+)`\.")
def _unused(run, name):
    return not run.held(name)


@claim(r"Your code uses only the size of `(\w+)`\.")
def _size_only(run, name):
    return len(run.held(name)) == len(run.held(f"len({name})") + run.held(f"{name}.shape"))


@claim(r"`([\w.]+)` lives on between calls, .*? anew\.")
def _lives_on(run, name):
    return len({len(value) for value in run.held(name)}) > 1


@claim(r"The result is right, but the call changed `(\w+)`, .*? copy\.")
def _changed(run, name):
    before = run.arguments[run.exercise.parameters.index(name)]
    return not np.array_equal(run.held(name)[-1], before) and run.is_close(*run.pair("result"))


@claim(r"It is a change to `(.*?)`\.")
def _fragment(run, text):
    return text in run.cell


# These report what the search did, which `test_search` covers, or they claim nothing.
for _pattern in (
    r"(?:One|Two|A) small changes?,? to .*? (?:every case pass|of the failures)\.",
    r"If that code is as you meant it, .*? works too\.",
    r"It (?:puts code into|changes what becomes|changes the order).*?\.",
    r"After that, one more small change is needed\.|That is not the only fault, .*?\.",
    r"The input below .*?\. (?:Try|Compare) .*?\.",
    r"Work the input below by hand, and compare each step with your code\.",
):
    claim(_pattern)(lambda _: True)
