import functools
import hashlib
import http.server
import io
import re
import tarfile
import threading

import pytest
from sklearn.datasets import fetch_20newsgroups

from textcat_exercises.corpora import (
    CorpusError,
    CorpusMissing,
    load_newsgroups,
    load_reuters,
    newsgroups,
    practice_newsgroups,
    practice_reuters,
    reuters,
)
from textcat_exercises.corpora.storage import data_folder

STORIES = """
<REUTERS TOPICS="YES" LEWISSPLIT="TRAIN"><TOPICS><D>corn</D><D>corn</D></TOPICS>
<TEXT><TITLE>CAF\xc9 &lt;X></TITLE><DATELINE>PARIS</DATELINE>
<BODY>Maize rose.</BODY></TEXT></REUTERS>
<REUTERS TOPICS="NO" LEWISSPLIT="TRAIN"><TOPICS></TOPICS><TEXT>Left out</TEXT></REUTERS>
<REUTERS TOPICS="YES" LEWISSPLIT="TEST"><TOPICS></TOPICS><TEXT TYPE="UNPROC">Raw</TEXT></REUTERS>
""".encode("latin-1")


def pack(archive, files):
    with tarfile.open(archive, "w:gz" if archive.suffix == ".gz" else "w") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTCAT_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def served(tmp_path, monkeypatch, data):
    """A two-story archive on a loopback server."""
    archive = tmp_path / reuters.FILE_NAME
    pack(archive, {"reut2-000.sgm": STORIES})
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("TEXTCAT_OFFLINE", "0")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("TEXTCAT_MIRROR", raising=False)
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(reuters, "URLS", (f"{address}/{archive.name}",))
        monkeypatch.setattr(newsgroups, "URLS", (f"{address}/{newsgroups.ARCHIVE_NAME}",))
        monkeypatch.setattr(reuters, "SHA256", hashlib.sha256(archive.read_bytes()).hexdigest())
        monkeypatch.setattr(reuters, "SIZES", (1, 1))
        yield archive
        server.shutdown()


def test_download_parse_and_cache(served, data, capsys, monkeypatch):
    corpus = load_reuters()
    assert corpus.train.texts[0].split() == ["CAFÉ", "<X>", "Maize", "rose."]
    assert (corpus.train.Y.tolist(), corpus.test.texts) == ([[1]], ["Raw"])
    assert "100%" in capsys.readouterr().err
    served.unlink()
    monkeypatch.setattr(reuters, "_parse", None)
    assert load_reuters().fingerprint == corpus.fingerprint
    assert [path.name for path in data.iterdir()] == [served.name]


@pytest.mark.parametrize(("damage", "message"), [("cut", "wrong checksum"), ("gone", "failed")])
def test_a_bad_download_leaves_nothing(served, data, damage, message):
    served.write_bytes(served.read_bytes()[:-20]) if damage == "cut" else served.unlink()
    with pytest.raises(CorpusMissing, match=message):
        load_reuters()
    assert not list(data.iterdir())


def test_grading_never_downloads(served, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    with pytest.raises(CorpusMissing, match="switched off"):
        load_reuters()


@pytest.mark.parametrize("load", [load_reuters, load_newsgroups])
def test_the_grader_gets_no_corpus_at_all(load, monkeypatch, capsys):
    monkeypatch.setenv("TEXTCAT_GRADING", "1")
    with pytest.raises(CorpusMissing, match=r"^No corpus is available at grading\.$"):
        load(practice_if_missing=True)
    assert capsys.readouterr().err == ""


def test_another_archive_is_refused(served, monkeypatch):
    monkeypatch.setattr(reuters, "SIZES", (9603, 3299))
    with pytest.raises(CorpusError, match="holds 1 training"):
        load_reuters()


@pytest.mark.parametrize("content", [b"", b"\x1f\x8b\x08cut short", b"<html>"])
@pytest.mark.parametrize(
    ("name", "load"),
    [
        (reuters.FILE_NAME, load_reuters),
        (newsgroups.FILE_NAME, load_newsgroups),
        (newsgroups.ARCHIVE_NAME, load_newsgroups),
    ],
)
def test_a_damaged_file_gets_one_message_and_no_fallback(data, name, load, content, capsys):
    data.mkdir()
    (data / name).write_bytes(content)
    with pytest.raises(CorpusError, match="Delete it"):
        load(practice_if_missing=True)
    assert capsys.readouterr().out == ""


def test_the_next_address_is_tried(served, monkeypatch):
    (good,) = reuters.URLS
    served.with_name("other").write_text("<html>")
    bad = [good.replace(served.name, name) for name in ("gone", "other")]
    monkeypatch.setattr(reuters, "URLS", bad)
    with pytest.raises(CorpusMissing, match=r"gone failed \(404\).*other had the wrong checksum"):
        load_reuters()
    monkeypatch.setattr(reuters, "URLS", [*bad, good])
    assert len(load_reuters().train) == 1


def test_a_mirror_comes_first(served, monkeypatch, capsys):
    (served.parent / "mirror").mkdir()
    (served.parent / "mirror" / served.name).write_bytes(served.read_bytes())
    monkeypatch.setenv("TEXTCAT_MIRROR", reuters.URLS[0].replace(served.name, "mirror/"))
    assert len(load_reuters().train) == 1
    assert re.findall(r"GET (\S+)", capsys.readouterr().err) == [f"/mirror/{served.name}"]


def test_a_folder_is_no_mirror(served, monkeypatch):
    monkeypatch.setenv("TEXTCAT_MIRROR", str(served.parent))
    with pytest.raises(CorpusError, match="TEXTCAT_MIRROR must start with"):
        load_reuters(practice_if_missing=True)


def test_newsgroups_download(served, data, monkeypatch):
    with pytest.raises(CorpusMissing, match=r"failed \(404\).*with a browser"):
        load_newsgroups()
    archive, post = served.with_name(newsgroups.ARCHIVE_NAME), b"Subject: Tea\n\ncaf\xe9"
    pack(archive, {f"20news-bydate-{part}/sci.med/1": post for part in ("train", "test")})
    monkeypatch.setattr(newsgroups, "SHA256", hashlib.sha256(archive.read_bytes()).hexdigest())
    with pytest.raises(CorpusError, match=r"holds 1 \+ 1 posts"):
        load_newsgroups()
    monkeypatch.setattr(newsgroups, "SIZES", (1, 1))
    assert load_newsgroups(remove=["headers"]).train.texts == ["café"]
    (data / archive.name).unlink()
    pack(data / "20news-bydate.tar", {"readme": b"not the corpus"})
    with pytest.raises(CorpusError, match="Delete it"):
        load_newsgroups()


@pytest.mark.slow
def test_the_archive_gives_what_scikit_learn_gives(tmp_path, monkeypatch, request):
    expected, files = request.getfixturevalue("newsgroups"), {}
    for subset in ("train", "test"):
        posts = fetch_20newsgroups(
            data_home=data_folder(), subset=subset, download_if_missing=False
        )
        for name, group, text in zip(posts.filenames, posts.target, posts.data, strict=True):
            number = re.split(r"[/\\]", name)[-1]
            place = f"20news-bydate-{subset}/{posts.target_names[group]}/{number}"
            files[place] = text.encode("latin-1")
    pack(tmp_path / "20news-bydate.tar", files)
    monkeypatch.setenv("TEXTCAT_DATA", str(tmp_path))
    assert load_newsgroups().fingerprint == expected.fingerprint


@pytest.mark.parametrize("load", [load_reuters, load_newsgroups])
def test_the_practice_corpus_comes_only_when_asked(data, load, capsys):
    with pytest.raises(CorpusMissing):
        load()
    assert load(practice_if_missing=True).is_practice
    assert "PRACTICE CORPUS" in capsys.readouterr().err


def test_the_practice_corpus_is_seeded():
    assert practice_reuters().fingerprint == practice_reuters().fingerprint
    assert practice_reuters(seed=1).fingerprint != practice_reuters().fingerprint
    assert set(practice_reuters().train.Y.sum(axis=1)) > {0, 1, 2}
    assert set(practice_newsgroups().train.Y.sum(axis=1)) == {1}
