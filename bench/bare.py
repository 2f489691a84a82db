"""The least script that reads, fits and predicts what the large spec does."""

import sys

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB

frame = pd.read_csv(sys.argv[1])
truth = pd.factorize(frame.pop("y"))[0]
values = pd.get_dummies(frame.fillna(frame.median(numeric_only=True)), drop_first=True)
train, test, known, _ = train_test_split(
    values.to_numpy(float), truth, test_size=0.2, stratify=truth, random_state=0
)
for model in (
    LogisticRegression(C=np.inf, solver="newton-cholesky"),
    GaussianNB(),
    HistGradientBoostingClassifier(early_stopping=False),
):
    model.fit(train, known)
    model.predict_proba(train)
    model.predict_proba(test)
