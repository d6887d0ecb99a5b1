"""The ways in which a wrong array can be related to the right one, from the most telling."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ..exercise import Nouns
from ..values import ABSOLUTE_TOLERANCE, RELATIVE_TOLERANCE

Pairs = list[tuple[Any, Any]]
"""(the answer's array, the expected one) for each failing input."""


class Relation(NamedTuple):
    name: str
    undo: Callable[[Any, Any], Any]
    """(got, wanted) → what the result is once the relation is undone, or None if it can't be."""
    words: Callable[[Any, Any], str]
    """(got, wanted) → the sentence after its subject; empty where any result would fit."""
    is_whole: bool = True


def candidates(pairs: Pairs, nouns: Nouns) -> Iterator[Relation]:
    axes, *others = {wanted.ndim for _, wanted in pairs}
    # Where the number of axes varies, no axis has one meaning.
    axes = 0 if others else axes
    yield from _rearranged(axes, nouns)
    if all(got.shape == wanted.shape for got, wanted in pairs):
        yield from _by_a_constant(pairs)
        yield from _entry_by_entry(nouns)
        yield from _by_factors(axes, nouns)
        yield from _one_slice(axes, nouns)


def _saying(words: str) -> Callable[[Any, Any], str]:
    return lambda *_: words


def _rearranged(axes: int, nouns: Nouns) -> Iterator[Relation]:
    right = f"has the right {nouns.entries}"
    for order in list(itertools.permutations(range(axes)))[1:]:
        yield Relation(
            "transposed",
            lambda got, _, order=order: got.transpose(order) if got.ndim == axes else None,  # type: ignore[misc]
            _saying(f"{right}, but {'transposed' if axes == 2 else 'its axes in another order'}."),
        )
    yield Relation(
        "wrong shape",
        lambda got, wanted: got.reshape(wanted.shape) if got.size == wanted.size else None,
        lambda got, wanted: f"{right}, but in the shape {got.shape}, not {wanted.shape}.",
    )
    if axes == 1:
        yield Relation(
            "reversed",
            lambda got, _: np.flip(got),
            _saying(f"{right}, in reverse order."),
        )
        yield Relation("wrong length", _to_length, _of_length(nouns))

    def misplaced(_: Any, wanted: Any) -> str:
        # Decisions often have the right number of 1s, and any ranking of all has the right ids.
        is_any_order = np.array_equal(np.sort(wanted, None), np.arange(wanted.size))
        if is_any_order or _variety(wanted) < min(axes + 1, 3):
            return ""
        return f"{right}, in the wrong {'order' if axes == 1 else 'places'}."

    yield Relation("permuted", _in_order, misplaced)


def _variety(values: Any) -> int:
    return len(np.unique(values[np.isfinite(values)].round(9)))


def _in_order(got: Any, wanted: Any) -> Any:
    if got.size != wanted.size:
        return None
    ranks = wanted.argsort(axis=None).argsort()
    return np.sort(got, axis=None)[ranks].reshape(wanted.shape)


def _to_length(got: Any, wanted: Any) -> Any:
    return np.concatenate([got[: len(wanted)], wanted[len(got) :]]) if got.ndim == 1 else None


def _of_length(nouns: Nouns) -> Callable[[Any, Any], str]:
    def words(got: Any, wanted: Any) -> str:
        lengths = f"has {len(got)} where it should have {len(wanted)}"
        return (
            f"starts with the right {nouns.entries}, but {lengths}."
            if len(got) and wanted.any()
            else ""
        )

    return words


def _factor(got: Any, wanted: Any, axis: Any = None) -> Any:
    """By least squares. NaN where no factor other than 0 fits."""
    is_finite = np.isfinite(got) & np.isfinite(wanted)
    got, wanted = np.where(is_finite, got, 0), np.where(is_finite, wanted, 0)
    overlap, length = (np.sum(v * wanted, axis, keepdims=axis is not None) for v in (got, wanted))
    factor = np.where(length > 0, overlap / length, 1)
    return np.where(np.abs(factor) > 1e-9, factor, np.nan)


def _by_a_constant(pairs: Pairs) -> Iterator[Relation]:
    yield Relation(
        "flipped sign", lambda got, _: -got, _saying("is right but for the sign, which is flipped.")
    )
    yield Relation("complement", lambda got, _: 1 - got, _saying("is 1 minus the expected one."))
    got, wanted = (np.concatenate([a.ravel() for a in side]) for side in zip(*pairs, strict=True))
    is_finite = np.isfinite(got) & np.isfinite(wanted)
    if _variety(wanted[wanted != 0]) < 2 or not is_finite.any():
        return
    factor, shift = float(_factor(got, wanted)), float(np.median((got - wanted)[is_finite]))
    yield Relation(
        "constant factor",
        lambda got, _: got / factor,
        _saying(f"is right but for a constant factor: it is {factor:.4g} times the expected one."),
    )
    direction = "high" if shift > 0 else "low"
    yield Relation(
        "constant shift",
        lambda got, _: got - shift,
        _saying(f"is right but for a constant: it is {abs(shift):.4g} too {direction}."),
    )


def _where_it_is(change: Callable[[Any], Any]) -> Callable[[Any, Any], Any]:
    """For a change that can't be turned back."""

    def undo(got: Any, wanted: Any) -> Any:
        fits = np.isclose(got, change(wanted), RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE)
        return wanted if fits.all() else None

    return undo


def _entry_by_entry(nouns: Nouns) -> Iterator[Relation]:
    changes: list[tuple[str, Callable[[Any], Any], str]] = [
        ("sign lost", np.abs, "is right but for the minus signs, which are lost."),
        ("negatives lost", lambda v: v.clip(0), "is right, but has 0 where it should be negative."),
        ("squared", np.square, "is the square of the expected one."),
        ("square root", np.sqrt, "is the square root of the expected one."),
        ("truncated", np.trunc, "is the expected one with the fractions cut off."),
        ("rounded", np.round, "is the expected one, rounded."),
    ]
    for name, change, words in changes:
        yield Relation(name, _where_it_is(change), _unless_all_zero(words))
    yield Relation(
        "wrong signs",
        lambda got, wanted: np.copysign(got, wanted),
        _saying("is right in size, but not always in sign."),
    )
    yield Relation(
        "NaN or infinity",
        lambda got, wanted: np.where(np.isfinite(got), got, wanted),
        lambda got, _: (
            f"has the right {nouns.entries}, except where it has NaN or an infinity."
            if np.any(got[np.isfinite(got)])
            else ""
        ),
    )


def _unless_all_zero(words: str) -> Callable[[Any, Any], str]:
    return lambda got, _: words if np.any(np.abs(got) > ABSOLUTE_TOLERANCE) else ""


def _by_factors(axes: int, nouns: Nouns) -> Iterator[Relation]:
    yield Relation(
        "a factor",
        lambda got, wanted: got / _factor(got, wanted),
        lambda got, wanted: (
            "is right but for a factor, which depends on the input. Here it is "
            f"{_factor(got, wanted):.4g} times the expected one."
            if _variety(np.abs(wanted[wanted != 0])) > 1
            else ""
        ),
    )
    for axis in (0, 1) if axes == 2 else ():
        yield _factor_along(axis, _axis_name(axis, axes, nouns))


def _factor_along(axis: int, name: str | tuple[str, str]) -> Relation:
    def words(_: Any, wanted: Any) -> str:
        lines = np.abs(wanted.T if axis else wanted)
        is_telling = len(lines) > 1 and any(_variety(line[line > 0]) > 1 for line in lines)
        return f"is right but for one factor for each {name}." if is_telling else ""

    return Relation("factors", lambda got, wanted: got / _factor(got, wanted, 1 - axis), words)


def _axis_name(axis: int, axes: int, nouns: Nouns) -> str | tuple[str, str]:
    if len(nouns.axes) == axes:
        return nouns.axes[axis]
    return (
        ("row", "column")[axis] if axes == 2 else "entry" if axes == 1 else f"index of axis {axis}"
    )


def _one_slice(axes: int, nouns: Nouns) -> Iterator[Relation]:
    for axis, end in itertools.product(range(axes), (0, -1)):
        name = _axis_name(axis, axes, nouns)
        where = name[end] if isinstance(name, tuple) else f"the {('first', 'last')[end]} {name}"
        yield _slice_at((*[slice(None)] * axis, end), where)


def _slice_at(index: tuple[Any, ...], where: str) -> Relation:
    def undo(got: Any, wanted: Any) -> Any:
        if got.shape != wanted.shape or not wanted.size:
            return None
        undone = wanted.copy()
        undone[index] = got[index]
        return undone

    def words(_: Any, wanted: Any) -> str:
        is_telling = wanted[index].any()
        return f"is right for {where}, but goes wrong elsewhere." if is_telling else ""

    return Relation("right in part", undo, words, is_whole=False)
