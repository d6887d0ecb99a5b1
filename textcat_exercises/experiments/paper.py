"""The figures that Galavotti, Sebastiani and Simi print, and the settings that they belong to."""

import functools
from math import nan

from .setting import Setting

KS = (5, 10, 20, 30, 40, 50, 60, 70)
MEASURES = ("recall", "precision", "f1")

# Recall, precision and F1 of: micro proportional, micro single, macro proportional, macro single.
TABLE_2 = {
    5: (0.711, 0.823, 0.763, 0.682, 0.419, 0.519, 0.545, 0.716, 0.512, 0.563, 0.763, 0.544),
    10: (0.718, 0.830, 0.770, 0.676, 0.418, 0.517, 0.557, 0.721, 0.524, 0.563, 0.763, 0.543),
    20: (0.722, 0.833, 0.774, 0.679, 0.418, 0.518, 0.568, 0.732, 0.529, 0.565, 0.763, 0.545),
    30: (0.714, 0.846, 0.775, 0.677, 0.417, 0.516, 0.519, 0.850, 0.545, 0.564, 0.764, 0.544),
    40: (0.722, 0.834, 0.774, 0.677, 0.418, 0.517, 0.563, 0.718, 0.521, 0.564, 0.769, 0.546),
    50: (0.724, 0.836, 0.776, 0.678, 0.418, 0.517, 0.564, 0.717, 0.522, 0.565, 0.768, 0.546),
    60: (0.724, 0.835, 0.776, 0.675, 0.419, 0.517, 0.571, 0.729, 0.530, 0.565, 0.767, 0.546),
    70: (0.722, 0.833, 0.774, 0.676, 0.279, 0.395, 0.569, 0.734, 0.537, 0.572, 0.758, 0.546),
}

TABLE_3 = {
    "all": 135,
    "with a training or a test story": 118,
    "with a training story": 115,
    "with two training stories": 95,
    "with a training and a test story": 90,
}

TABLE_4_COLUMNS = {
    "k-NN #avg": Setting(score="document_frequency", how="avg"),
    "k-NN χ²max": Setting(),
    "k-NN sχ²max": Setting(score="simplified_chi_square"),
    "k-NN sχ²avg": Setting(score="simplified_chi_square", how="avg"),
    "Rocchio #avg": Setting(classifier="rocchio", score="document_frequency", how="avg"),
    "Rocchio χ²max": Setting(classifier="rocchio"),
    "Rocchio sχ²max": Setting(classifier="rocchio", score="simplified_chi_square"),
}
# Micro-F1 by aggressivity; NaN where the paper has no figure.
TABLE_4 = {
    0.999: (nan, nan, nan, nan, 0.458, 0.391, 0.494),
    0.995: (nan, nan, nan, nan, 0.624, 0.479, 0.657),
    0.99: (0.671, 0.648, 0.697, 0.501, 0.656, 0.652, 0.692),
    0.98: (0.703, 0.720, 0.734, 0.554, 0.691, 0.710, 0.736),
    0.96: (0.721, 0.766, 0.729, 0.577, 0.737, 0.733, 0.748),
    0.94: (0.731, 0.766, 0.728, 0.596, nan, nan, nan),
    0.92: (0.729, 0.772, 0.732, 0.607, nan, nan, nan),
    0.9: (0.734, 0.775, 0.732, 0.620, nan, nan, nan),
    0.85: (0.735, 0.767, 0.726, 0.640, nan, nan, nan),
    0.8: (0.734, 0.757, 0.730, 0.658, nan, nan, nan),
    0.7: (0.734, 0.748, 0.730, 0.682, nan, nan, nan),
    0.6: (0.732, 0.741, 0.733, 0.691, nan, nan, nan),
    0.5: (0.733, 0.735, 0.734, 0.701, nan, nan, nan),
    0.4: (0.733, 0.735, 0.731, 0.716, nan, nan, nan),
    0.3: (0.731, 0.732, 0.730, 0.721, nan, nan, nan),
    0.2: (0.731, 0.732, 0.730, 0.727, nan, nan, nan),
    0.1: (0.730, 0.730, 0.730, 0.730, nan, nan, nan),
    0.0: (0.730, 0.730, 0.730, 0.730, nan, nan, nan),
}

TABLE_5_COLUMNS = {
    "k-NN": Setting(),
    **{f"negative, p = {p}": Setting(evidence="negative", p=p) for p in (1, 2, 3)},
}
# Micro-averaged recall, precision and F1 of each column in turn.
TABLE_5 = {
    5: (0.711, 0.823, 0.763, 0.667, 0.821, 0.737, 0.709, 0.825, 0.764, 0.711, 0.823, 0.764),
    10: (0.718, 0.830, 0.770, 0.671, 0.918, 0.775, 0.720, 0.837, 0.774, 0.722, 0.834, 0.774),
    20: (0.722, 0.833, 0.774, 0.663, 0.930, 0.774, 0.725, 0.841, 0.780, 0.725, 0.836, 0.778),
    30: (0.714, 0.846, 0.775, 0.647, 0.931, 0.763, 0.722, 0.861, 0.787, 0.721, 0.854, 0.782),
    40: (0.722, 0.834, 0.774, 0.638, 0.934, 0.765, 0.731, 0.854, 0.786, 0.730, 0.841, 0.781),
    50: (0.724, 0.836, 0.776, 0.628, 0.938, 0.752, 0.730, 0.854, 0.786, 0.730, 0.843, 0.782),
    60: (0.724, 0.835, 0.776, 0.617, 0.940, 0.745, 0.730, 0.850, 0.785, 0.730, 0.842, 0.782),
    70: (0.722, 0.833, 0.774, 0.611, 0.945, 0.742, 0.731, 0.851, 0.786, 0.730, 0.842, 0.782),
}


@functools.cache
def printed(setting: Setting, measure: str = "f1") -> float:
    """The paper's micro-averaged figure for a setting, under any validation rule; else NaN."""
    if setting.thresholds == "single":
        is_baseline = setting == Setting(
            k=setting.k, thresholds="single", validation=setting.validation
        )
        in_table = is_baseline and setting.k in KS
        return TABLE_2[setting.k][3 + MEASURES.index(measure)] if in_table else nan
    setting = setting.but(validation="batch", guard="positive-score")
    for column, base in enumerate(TABLE_5_COLUMNS.values()):
        if setting.k in KS and setting == base.but(k=setting.k):
            return TABLE_5[setting.k][3 * column + MEASURES.index(measure)]
    level = setting.aggressivity
    for column, base in enumerate(TABLE_4_COLUMNS.values()):
        if measure == "f1" and level in TABLE_4 and setting == base.but(aggressivity=level):
            return TABLE_4[level][column]
    return nan
