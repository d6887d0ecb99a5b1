"""A class with written answers, and a marker who asks the server what the page would."""

import base64
import io
import random

from matplotlib.figure import Figure

from tests.support.notebooks import FIRST, Notebook
from textcat_exercises.course.ledger.folder import GradingFolder
from textcat_exercises.course.ledger.opening import open_ledger

QUESTION = "leakage"
IDEAS = {
    "leak": "ranking saw held-out labels so chance matches leak into selection of terms",
    "overfit": "classifier memorises training posts because model has too many parameters",
    "luck": "random seed was lucky and another shuffle would give fifty percent accuracy",
}
FILLER = "I think here clearly also thus we see that really it is the case in our run".split()  # noqa: SIM905


def wording(idea, seed):
    chance = random.Random(seed)
    words = chance.sample(IDEAS[idea].split(), 9) + chance.sample(FILLER, 5)
    chance.shuffle(words)
    return " ".join(words)


def picture():
    figure, file = Figure(figsize=(6, 3.4)), io.BytesIO()
    figure.subplots(subplot_kw={"xlabel": "k", "ylabel": "Accuracy"}).plot([0.6, 0.9, 0.8])
    figure.savefig(file, format="png")
    return base64.b64encode(file.getvalue()).decode()


def with_outputs(text, image):
    """The last code cell above the question has run, and so has the lesson's first."""
    notebook = Notebook().answer(QUESTION, text)
    above = notebook.cells[: notebook.cells.index(notebook[QUESTION])]
    code = [cell for cell in above if cell["cell_type"] == "code"]
    plot = {"output_type": "display_data", "data": {"image/png": image}, "metadata": {}}
    code[0]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "long before"}]
    code[-1]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "k = <b>412"}, plot]
    return notebook


def stored_marks(out, question=QUESTION):
    """By student, as the reports get them."""
    folder = GradingFolder(out)
    with open_ledger(folder) as ledger:
        works = ledger.works(folder.lesson(FIRST))
    return {student: work.marks[question] for student, work in works.items() if work.marks}


class Marker:
    def __init__(self, api, page="first", question=QUESTION):
        self.api, self.place = api, {"page": page, "lesson": FIRST, "question": question}
        self.seen = api.open(self.place)

    @property
    def name(self):
        return self.seen["answer"]["name"]

    def _request(self, **fields):
        return self.place | {"student": self.seen["answer"]["student"]} | fields

    def open(self, name=None, **fields):
        if name:
            rows = self.api.look(self._request())["rows"]
            fields["student"] = next(row["student"] for row in rows if row["name"] == name)
        self.seen = self.api.open(self._request(**fields))
        return self

    def change(self, *change):
        request = self._request(version=self.seen["mark"]["version"], change=list(change))
        self.seen |= self.api.mark(request)
        return self

    def toggle(self, place):
        return self.change("toggle", self.seen["rubric"][place]["number"])

    def rubric(self, action, *values):
        """An item is named by its place in the rubric."""
        if action != "add":
            item = self.seen["rubric"][values[0]]
            values = [item["number"], item["text"], item["points"]], *values[1:]
        self.api.rubric(self._request(change=[action, *values]))
        return self.open()
