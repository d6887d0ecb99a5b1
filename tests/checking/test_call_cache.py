"""What the search remembers of library calls must be what a new call would give."""

import operator

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from textcat_exercises.checking.code.call_cache import CallCache


def matrix():
    return sparse.csr_matrix([[1.0, 0], [2, 3]])


def test_equal_arguments_give_a_copy_of_the_result():
    memory = CallCache()
    first, was_known = memory.call(operator.mul, matrix(), 2)
    first.data[:] = 0
    second, is_known = memory.call(operator.mul, matrix(), 2)
    assert (was_known, is_known, second.sum()) == (False, True, 12)
    assert not memory.call(operator.mul, matrix(), 3)[1]


def test_a_call_that_changes_its_matrix_or_gives_a_view_is_made_again():
    memory = CallCache()
    for _ in range(2):
        X = matrix()
        memory.call(X.setdiag, 7)
        assert X[0, 0] == 7
        assert np.shares_memory(memory.call(X.transpose)[0].data, X.data)


def test_an_estimator_learns_from_a_remembered_fit():
    memory = CallCache()
    for is_second in (False, True):
        vectorizer = CountVectorizer()
        assert memory.call(vectorizer.fit, ["oil rose"]) == (vectorizer, is_second)
        assert vectorizer.transform(["rose rose"]).toarray().tolist() == [[0, 2]]
