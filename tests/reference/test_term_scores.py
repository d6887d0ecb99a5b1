import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse, stats
from sklearn.feature_selection import mutual_info_classif

from textcat_exercises import reference
from textcat_exercises.estimators.scoring import TERM_SCORES


@pytest.fixture(params=range(8))
def data(request):
    rng = np.random.default_rng(request.param)
    X, Y = rng.poisson(0.6, (40, 7)), (rng.random((40, 3)) < 0.4).astype(int)
    return sparse.csr_matrix(X), Y


def tables(X, Y):
    return np.stack([reference.contingency_table(X, y) for y in Y.T], axis=1)


def test_the_textbook_case():
    sizes = [49, 27_652, 141, 774_106]
    X, Y = (np.repeat(column, sizes)[:, None] for column in ([1, 1, 0, 0], [1, 0, 1, 0]))
    assert reference.mutual_information(X, Y).item() == pytest.approx(0.000110535586)
    assert reference.chi_square(X, Y).item() == pytest.approx(284.286318)
    assert reference.simplified_chi_square(X, Y).item() == pytest.approx(5.2917388e-5)


def test_against_scipy_and_scikit_learn(data):
    X, Y = data
    pearson = [
        [stats.chi2_contingency(t, correction=False)[0] for t in row] for row in tables(X, Y)
    ]
    assert_allclose(reference.chi_square(X, Y), pearson, atol=1e-12)
    bits = mutual_info_classif(X.sign(), Y[:, 0], discrete_features=True) / np.log(2)
    assert_allclose(reference.mutual_information(X, Y)[:, 0], bits, atol=1e-12)
    assert_allclose([*reference.select_features(X, Y[:, 0], "none").values()], bits, atol=1e-12)
    odds = [[stats.fisher_exact(t)[0] for t in row] for row in tables(X, Y)]
    assert_allclose(reference.odds_ratio(X, Y, smoothing=0), odds)
    p, q = Y.mean(axis=0) / Y.mean(axis=0).sum(), np.full(3, 1 / 3)
    assert reference.kl_divergence(p, q) == pytest.approx(stats.entropy(p, q, base=2))


def test_identities(data):
    X, Y = data
    cc, simplified = reference.correlation_coefficient(X, Y), reference.simplified_chi_square(X, Y)
    assert_allclose(cc**2, reference.chi_square(X, Y))
    assert_allclose(simplified, np.cov(X.sign().toarray().T, Y.T, bias=True)[:7, 7:], atol=1e-15)
    assert (np.sign(cc) == np.sign(simplified)).all()
    both_classes = reference.information_gain(X, Y) + reference.information_gain(X, 1 - Y)
    assert_allclose(both_classes, reference.mutual_information(X, Y), atol=1e-15)


@pytest.mark.parametrize("score", TERM_SCORES.values())
def test_document_order_changes_no_score(score, data):
    X, Y = data
    order = np.random.default_rng(0).permutation(len(Y))
    assert_allclose(score(X[order], Y[order]), score(X, Y))


def test_table_1_by_hand():
    X, Y = (
        np.array([[1, 1, 1, 1, 0, 0, 0, 0, 0, 0]]).T,
        np.array([[1, 1, 1, 0, 1, 0, 0, 0, 0, 0]]).T,
    )
    assert reference.document_frequency(X, Y) == 0.75
    assert_allclose(reference.pointwise_mutual_information(X, Y), np.log2(0.3 / 0.16))
    assert_allclose(reference.relevancy_score(X, Y), np.log2(0.85 / (5 / 6 + 0.1)))
    assert_allclose(reference.odds_ratio(X, Y), 3.5 * 5.5 / 1.5**2)
    assert reference.pointwise_mutual_information(1 - Y, Y) == -np.inf


def test_simplified_avg_vanishes_on_balanced_single_labels(data):
    Y = np.eye(4, dtype=int)[np.arange(40) % 4]
    scores = reference.simplified_chi_square(data[0], Y)
    assert_allclose(reference.globalize(scores, Y.mean(axis=0), "avg"), 0, atol=1e-16)
