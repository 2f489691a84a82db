"""A data set from a spec's tables, without fitting anything."""

from pathlib import Path

import pytest

from fitbook.dataset.assemble import load_dataset
from fitbook.errors import InputError, SpecError
from fitbook.spec.validate import validate_spec


def spec_of(**tables):
    return validate_spec({"data": "", "target": "result", "models": {"logistic": {}}} | tables)


def load(frame=None, **tables):
    return load_dataset(spec_of(**tables), Path(), frame)


def refused(action, *arguments, **keywords):
    with pytest.raises(InputError) as caught:
        action(*arguments, **keywords)
    if not isinstance(caught.value, SpecError):
        return str(caught.value)
    problems = caught.value.problems
    return "\n".join(f"{'.'.join(map(str, p.key))} {p.message} {p.addition}" for p in problems)


def said(record, code):
    return " ".join(note.message for note in record.notes if note.code == code)


def column(data, name):
    return data.values[:, data.find_feature(name)]
