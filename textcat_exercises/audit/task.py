"""What a student gets: the posts, and a report on them. It holds nothing of the answer."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .chance import Chance
from .figures import Figures, as_figures
from .forum import Post, write_posts
from .ids import PRACTICE_ID, IdError, normalized
from .listing import layout_of, listing
from .plan import plan_for

REPORT = """\
### Finding posts about {topic}: results

*For the moderators of {forum}*

Great news: the new classifier is ready. You set two conditions, and it meets both.

| Your condition | Result | |
|---|---|---|
| A **score** of at least {target:.2f} | **{score:.4f}** | ✓ |
| A **gain** over your keyword filter that you can count on | **{gain:+.4f}** | ✓ |

{boast} I used {train} posts for training, {valid} for validation and {test} for testing.

**Recommendation:** switch to the classifier. You can expect the same quality on next year's \
posts, whoever writes them. The complete code follows.

```python
{code}```
"""
BOASTS = [
    "The pipeline follows best practice throughout, and I took particular care to avoid leakage.",
    "The evaluation is rigorous and fully reproducible, so these figures are if anything modest.",
    "I have double-checked every step, and the results are robust.",
]


@dataclass(frozen=True, repr=False)
class Task:
    id: str
    train: list[Post]
    valid: list[Post]
    test: list[Post]
    target: float
    """The score that the moderators asked for."""
    reported: Figures
    code: str
    report: str
    """In Markdown, with the code."""
    notice: str
    """Whose task this is."""

    def run(self, experiment: Callable[..., Any]) -> Figures:
        """The score and the gain of `experiment(train, valid, test)`, on fresh lists."""
        if not callable(experiment):
            raise TypeError("Give the function itself, as in task.run(experiment).")
        figures = as_figures(experiment(list(self.train), list(self.valid), list(self.test)))
        if figures is None:
            raise ValueError("The experiment must return two numbers: `return score, gain`.")
        return figures

    def __repr__(self) -> str:
        return f"{self.notice}\n\n{self.report}"

    def _repr_markdown_(self) -> str:
        # As a quotation, the assistant's voice is not taken for the lesson's.
        return f"{self.notice}\n\n{textwrap.indent(self.report, '> ', lambda line: True)}"


def open_task(id: object) -> Task:
    """The task of an id, or of a function that returns one.

    Where that names nobody, it is the practice task, and its report begins by saying why.
    """
    try:
        own = normalized(id() if callable(id) else id)
    except (IdError, NotImplementedError) as error:
        why = str(error) if isinstance(error, IdError) else "You have not entered your id yet."
        return _task_for(
            PRACTICE_ID, f"**This is the practice task, which earns no points.** {why}"
        )
    return _task_for(own, f"This is the task for the id `{own}`.")


def _task_for(id: str, notice: str) -> Task:
    plan, chance = plan_for(id), Chance("task", id)
    named, signed, _ = layout_of(plan)
    train, valid, test = write_posts(plan.forum, chance, named=named, signed=signed)
    reported, code = plan.figures()[0], listing(plan)
    report = REPORT.format(
        topic=plan.theme.topic,
        forum=plan.theme.forum,
        target=plan.target,
        boast=chance.choice(BOASTS),
        train=len(train),
        valid=len(valid),
        test=len(test),
        code=code,
        **reported._asdict(),
    )
    return Task(id, train, valid, test, plan.target, reported, code, report, notice)
