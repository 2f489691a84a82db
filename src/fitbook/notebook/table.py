"""The rows that a notebook reads: the features as fitbook read them, the class and the split."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fitbook.dataset.records import Dataset, Feature
from fitbook.publish.tables import csv_cell


def column_name(feature: Feature) -> str:
    """Here and in `level_names`, text is as the CSV file has it."""
    return csv_cell(feature.name)


def level_names(feature: Feature) -> list[str]:
    return list(map(csv_cell, feature.levels or ()))


def feature_table(data: Dataset) -> pd.DataFrame:
    columns = {}
    for feature, values in zip(data.features, data.values.T, strict=True):
        if feature.levels:
            names = np.array([*level_names(feature), np.nan], dtype=object)
            values = names[np.nan_to_num(values, nan=-1).astype(int)]
        columns[column_name(feature)] = values
    return pd.DataFrame(columns)


def free_name(data: Dataset, wanted: str, taken: Sequence[str] = ()) -> str:
    names = {csv_cell(data.target), *map(column_name, data.features), *taken}
    while wanted in names:
        wanted += "_"
    return wanted


def fold_columns(data: Dataset) -> list[str]:
    """One for each repeat. None for folds that run forward, whose rows no one number describes."""
    repeats = data.repeats if data.folds and not data.time else 0
    return [free_name(data, "fold" if repeats == 1 else f"fold_{n + 1}") for n in range(repeats)]


def whole_table(data: Dataset) -> pd.DataFrame:
    table, part = feature_table(data), np.full(len(data.truth), "unused", dtype=object)
    table[csv_cell(data.target)] = np.array(list(map(csv_cell, data.labels)))[data.truth]
    part[data.train], part[data.test] = "train", "test"
    table[free_name(data, "part")] = part
    size = len(data.folds) // data.repeats
    for repeat, name in enumerate(fold_columns(data)):
        numbers = np.zeros(len(part), dtype=int)
        for number, fold in enumerate(data.folds[repeat * size : (repeat + 1) * size], 1):
            numbers[fold.held_out] = number
        table[name] = numbers
    return table
