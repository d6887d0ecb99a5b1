"""A class with written answers, and what its markers are sent and send back."""

import base64
import io
import json
import random
import re
import uuid

from matplotlib.figure import Figure

from tests.support.notebooks import FIRST, Notebook, ledger_of, works_in
from textcat_exercises.course.ledger.marks import Entry
from textcat_exercises.course.marking.opening import open_marking
from textcat_exercises.course.marking.page_api import PageApi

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
    with ledger_of(out) as ledger:
        return {student: work.mark(question) for student, work in works_in(ledger).items()}


def as_the_page_gets_it(out, **options):
    with open_marking(out, "prof", **options) as marking:
        request = {"entries": [], "items": [], "stamp": "", "page": "", "answer": ""}
        return PageApi(marking).sync(request)


def view_of(out, student, cell=QUESTION, lesson=FIRST, hides_names=False):
    with open_marking(out, "prof") as marking:
        answer = works_in(marking.ledger, lesson)[student].logged(cell).id
        return PageApi(marking).view({"answer": answer, "hidesNames": hides_names})


def data_of(packet):
    text = packet.read_text("utf-8")
    return json.loads(re.search(r'(?s)id="packet">(.*?)</script>', text)[1])


def saved_marks(packet, path, points, **fields):
    """The file that a marker sends back. `points` are by the student's id."""
    data = data_of(packet)
    entries = [
        Entry(uuid.uuid4().hex, row["answer"], data["marker"], 1, adjustment=points[row["id"]])
        for question in data["questions"]
        for row in question["rows"]
        if row["id"] in points
    ]
    entries = [entry._asdict() | fields for entry in entries]
    path.write_text(json.dumps({"entries": entries, "items": data["items"]}))
    return path
