"""The columns that a model sees, under R's names and under the labels that readers see."""

from fitbook.dataset.records import Dataset
from fitbook.fitting.fitted import Fitted
from fitbook.models.encoding import Product
from fitbook.models.recipe import Input

INTERCEPT = "(Intercept)"


def input_names(data: Dataset, column: Input) -> tuple[str, str]:
    feature = data.features[column.feature]
    if column.role == "gap_flag":
        return f"{feature.name}_missing", f"{feature.label} missing"
    if column.of_class is not None:
        name, shown = data.labels[column.of_class], data.class_names[column.of_class]
        return f"{feature.name}_share_{name}", f"{feature.label} (share of {shown})"
    return feature.name, feature.label


def level_names(data: Dataset, column: Input) -> tuple[str, ...] | None:
    return data.features[column.feature].levels if column.role == "category" else None


def product_names(data: Dataset, fitted: Fitted, product: Product) -> tuple[str, str]:
    """For an encoded column or a term."""
    names, labels = [], []
    for factor in product:
        column = fitted.inputs[factor.column]
        (name, label), levels = input_names(data, column), level_names(data, column)
        if factor.level is not None and levels:
            names.append(name + levels[factor.level])
            labels.append(f"{label}: {levels[factor.level]}")
        elif factor.power > 1:
            names.append(f"{name}^{factor.power}")
            labels.append(label + "²³⁴⁵⁶⁷⁸⁹"[factor.power - 2])
        else:
            names.append(name)
            labels.append(label)
    return ":".join(names), " × ".join(labels)


def weight_names(data: Dataset, fitted: Fitted) -> list[tuple[str, str]]:
    """For the intercept and each encoded column."""
    columns = [product_names(data, fitted, product) for product in fitted.encoder.columns_]
    return [(INTERCEPT, INTERCEPT), *columns]


def reference_levels(data: Dataset, fitted: Fitted) -> list[str]:
    return [
        f"{data.features[index].label}: {data.features[index].show(levels[0])}"
        for column, levels in fitted.encoder.levels_.items()
        for index in [fitted.inputs[column].feature]
    ]
