import pytest

from textcat_exercises.corpora import CorpusError, from_folders, from_texts


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_bytes(content)


def test_the_split_is_seeded_and_stratified():
    texts, labels = [f"text {n}" for n in range(40)], ["a"] * 32 + ["b"] * 8
    corpus = from_texts(texts, labels)
    assert corpus.test.Y.sum(axis=0).tolist() == [8, 2]
    assert sorted(corpus.train.texts + corpus.test.texts) == sorted(texts)
    assert from_texts(texts, labels).fingerprint == corpus.fingerprint
    assert from_texts(texts, labels, seed=1).fingerprint != corpus.fingerprint


def test_folders(tmp_path):
    write(tmp_path, {"a/1.txt": b"\xef\xbb\xbfcaf\xc3\xa9\r\n", "b/1.txt": b"caf\xc3\xa9\n"})
    write(tmp_path, {"b/2.txt": b"", "b/.DS_Store": b"\xff\0"})
    corpus = from_folders(tmp_path)
    found = {
        t: row
        for s in (corpus.train, corpus.test)
        for t, row in zip(s.texts, s.Y.tolist(), strict=True)
    }
    assert found == {"café\n": [1, 1], "": [0, 1]}


def test_a_file_in_another_encoding_is_named(tmp_path):
    write(tmp_path, {"a/1.txt": b"caf\xe9", "b/2.txt": b"tea"})
    with pytest.raises(CorpusError, match=r"1\.txt is not plain text"):
        from_folders(tmp_path)
    assert from_folders(tmp_path, encoding="latin-1").categories == ["a", "b"]


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [
        (["a"], ["x"], "two texts"),
        (["a", "b"], ["x"], "2 texts but 1"),
        (["a", "b"], [[], []], "No text"),
    ],
)
def test_bad_input(texts, labels, message):
    with pytest.raises(ValueError, match=message):
        from_texts(texts, labels)
