"""Columns that name a person, a thing or a record, and measure nothing."""

import re
from typing import Literal

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.dataset.columns import is_dates
from fitbook.dataset.sheet import Cells, Text

Identifier = Literal["e-mail addresses", "phone numbers", "names", "record numbers"]
CONTACTS = ("e-mail addresses", "phone numbers")
MOST_CODES = 20  # With so few values, a column such as region_id is a category.
FEWEST_SUBJECTS = 8  # With fewer, a column called "customer" may hold kinds of customer.

_SUBJECT = (
    "(patient|subject|subj|participant|respondent|person|individual|customer|cust|client|user"
    "|member|subscriber|account|acct|employee|student|pupil|household|family|donor|animal)"
)
_RECORD = (
    "(record|case|sample|serial|invoice|order|ticket|policy|claim|loan|card|chart|hospital|nhs"
    "|code|security|passport|licen[cs]e|registration|reference|transaction|application|encounter)"
)
_NUMBER = "(id|no|nr|num|nbr|number|code|key|ref)"
_EMAIL = re.compile(r"[^\s@]+@[^\s@]+\.\w+")
_PHONE = re.compile(r"(\+\d|\(\d{2,4}\)|0\d+[ .-]|\d{3}[.-](?=\d{3}[.-]\d{4}|\d{4}$))[\d ().x-]+")
_HASH = re.compile(r"[0-9a-f-]{16,}", re.IGNORECASE)


def identify(name: str, cells: Cells) -> Identifier | None:
    """What kind of identifier the column is, judged by its name and by a sample of its values."""
    words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name.replace("#", " no"))).lower()
    if isinstance(cells, Text):
        if not cells.values or is_dates(cells):
            return None
        return _identify_text(words, cells)
    sample = cells[:: max(len(cells) // 5000, 1)]
    distinct = pd.unique(sample[np.isfinite(sample)])
    if not len(distinct) or (distinct % 1).any():
        return None
    if _says_phone(words) and np.median(distinct) >= 1e6:
        return "phone numbers"
    if _says_record(words, len(distinct), len(sample)) or _are_long_codes(distinct, cells):
        return "record numbers"
    return None


def _identify_text(words: str, cells: Text) -> Identifier | None:
    sample, distinct = cells.values[:200], len(cells.values)
    if _most([bool(_EMAIL.search(value)) for value in sample]):
        return "e-mail addresses"
    if _most([_is_phone(value, _says_phone(words)) for value in sample]):
        return "phone numbers"
    if _says_record(words, distinct, len(cells.codes)):
        return "record numbers"
    if distinct <= MOST_CODES:
        return None
    if re.fullmatch(f"({_SUBJECT} ?|full ?)?name", words):
        return "names"
    # P001, P002 and so on. Codes such as a diagnosis's differ in their letters too.
    stems = {re.sub(r"\d{2,}$", "", value) for value in sample if re.search(r"\D\d{2,}$", value)}
    is_serial = len(stems) == 1 and all(re.fullmatch(r"[^\W\d]+[-_ #]?\d+", v) for v in sample)
    if is_serial or _most([bool(_HASH.fullmatch(value)) for value in sample]):
        return "record numbers"
    return None


def _says_record(words: str, distinct: int, rows: int) -> bool:
    if re.fullmatch(f"(.* )?{_SUBJECT} ?{_NUMBER}|(.* )?(mrn|ssn)", words):
        return distinct > 1
    if re.fullmatch(_SUBJECT, words):
        return distinct >= FEWEST_SUBJECTS
    if re.search(rf"\b(id|uuid|guid|iban)\b|\b{_RECORD} ?{_NUMBER}$", words):
        return distinct > MOST_CODES or distinct == rows >= 8
    return False


def _says_phone(words: str) -> bool:
    return bool(re.search(r"phone|\b(tel|mobile|cell|fax|msisdn|contact)( (no|number))?$", words))


def _is_phone(value: str, is_named: bool) -> bool:
    has_digits = 7 <= sum(map(str.isdigit, value)) <= 17
    is_decimal = bool(re.fullmatch(r"[-+]?\d+\.\d+", value))
    return has_digits and not is_decimal and (is_named or bool(_PHONE.fullmatch(value)))


def _are_long_codes(distinct: Array, cells: Array) -> bool:
    """Numbers of one length and far apart, which yet repeat exactly, as no measurement would."""
    if len(distinct) <= MOST_CODES or distinct.min() < 1e6:
        return False
    same_length = len(str(int(distinct.min()))) == len(str(int(distinct.max())))
    are_round = np.mean(distinct % 10 == 0) > 0.5
    if not same_length or are_round:
        return False
    values = len(pd.unique(cells))
    return bool(values <= len(cells) / 2 and np.ptp(distinct) > 1000 * values)


def _most(matches: list[bool]) -> bool:
    return sum(matches) >= 0.8 * len(matches)
