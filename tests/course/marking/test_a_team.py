"""Three assistants mark 120 students in packets, through a resubmission and an appeal."""

import re

import pytest

from tests.support.marking_page import go_to, laptops, opened, press, served
from tests.support.notebooks import KL_IN_NATS, Notebook, feedback, make_zip, read_csv, textcat

IDS, MARKERS = range(1000, 1120), ("ann", "bo", "cy")
QUESTIONS = "names-or-topics", "leakage"
RESUBMITS, APPEALS, EXTENDED, BY_HAND = 1007, 1008, 1010, 1011
POLICY = f"""
automatic_weight = 30
written_weight = 70
late_flat = 20
[01_mutual_information]
extension.{EXTENDED} = 2027-01-18
"""
KEYS = {0: "0", 1: "1", 2: "f"}


class Team:
    def __init__(self, folder, laptop):
        self.folder, self.out = folder, folder / "out"
        self.laptops = {name: laptop() for name in (*MARKERS, "prof")}
        # Each answer says what it is worth, so that markers need no names.
        self.worth = {id: {"names-or-topics": id % 3, "leakage": id // 3 % 3} for id in IDS}
        self.automatic = {id: 10 if id % 4 else 8 for id in IDS}
        self.in_lms = dict.fromkeys(IDS, "")

    def grade(self):
        files = {}
        for id, worth in self.worth.items():
            notebook = Notebook().without_demonstrations()
            for question, points in worth.items():
                notebook.answer(question, f"Worth {points}, says {id * 7}.")
            if id % 4 == 0:
                notebook.answer("kl_divergence", KL_IN_NATS)
            files[f"s_{'' if id % 10 else 'LATE_'}{id}_5_lab.ipynb"] = notebook.bytes()
        rows = "".join(f"S,{id},{grade}\n" for id, grade in self.in_lms.items())
        (self.folder / "export.csv").write_text(f"Student,ID,Lab (7)\nPoints Possible,,100\n{rows}")
        options = "--out", self.out, "--gradebook", self.folder / "export.csv"
        output = textcat("grade", make_zip(self.folder / "a.zip", files), *options)
        uploaded = (row for row in read_csv(self.out / "upload.csv") if row["ID"])
        self.uploaded = {int(row["ID"]): float(row["Lab (7)"]) for row in uploaded}
        self.in_lms |= self.uploaded
        return output

    def deserved(self, *left_out):
        return {
            id: pytest.approx(
                max(3 * self.automatic[id] + 17.5 * sum(worth.values()) - 20 * self._is_late(id), 0)
            )
            for id, worth in self.worth.items()
            if id not in left_out
        }

    def _is_late(self, id):
        return id % 10 == 0 and id != EXTENDED

    def hand_out(self):
        options = "--packets", ",".join(MARKERS), "--hide-names", "--shared", 3
        return textcat("mark", self.out, *options)

    def mark(self, name, most=None):
        """Returns how many were marked before the tab is closed."""
        page = opened(self.laptops[name], (self.out / "packets" / f"{name}.html").as_uri())
        count = 0
        while count != most and "Every answer is" not in page.inner_text("#message"):
            if "Press n" in page.inner_text("#message"):
                press(page, "n")
            worth = int(re.search(r"Worth (\d)", page.inner_text("#answer"))[1])
            press(page, KEYS[worth], "Enter")
            count += 1
        if most:
            page.keyboard.type("cSo far, so g")
        else:
            with page.expect_download() as download:
                page.click("#save")
            download.value.save_as(self.folder / download.value.suggested_filename)
        page.close()
        return count

    def take_back(self, *names):
        return textcat(
            "mark", self.out, "--import", *(self.folder / f"marks-{n}.json" for n in names)
        )


def test_every_uploaded_grade_is_right(tmp_path, quick_runner, chromium):
    with laptops(chromium) as laptop:
        team = Team(tmp_path, laptop)
        team.grade()
        (team.out / "policy.toml").write_text(POLICY)
        team.hand_out()
        counts = [team.mark("ann", most=30), team.mark("ann"), team.mark("bo")]
        team.worth[RESUBMITS]["leakage"] = (team.worth[RESUBMITS]["leakage"] + 1) % 3
        team.grade()
        assert team.uploaded == {} and sum([*counts, team.mark("cy")]) == 240 + 2 * 3

        output = team.take_back("cy", "ann", "bo", "ann")
        assert f"({RESUBMITS})" in output.partition("CHANGED")[2] and "DISAGREE" not in output
        assert (
            sum(row["comment"] == "So far, so g" for row in read_csv(team.out / "marks.csv")) == 1
        )
        team.grade()
        assert team.uploaded == team.deserved(RESUBMITS)

        with served(team.out) as address:
            page = opened(team.laptops["prof"], address)
            go_to(page, str(APPEALS), "kl_divergence")
            press(page, "f", "c", *"Bits or nats: fine.", "Escape")
        team.automatic[APPEALS], team.in_lms[BY_HAND] = 10, 55
        (name,) = re.findall(r"(\w+): 1 answer", team.hand_out())
        assert team.mark(name) == 1
        team.take_back(*MARKERS)

    assert f"({BY_HAND}): keeps '55'" in team.grade()
    assert team.uploaded == team.deserved(BY_HAND)
    assert "Bits or nats: fine." in feedback(team.out, str(APPEALS))
