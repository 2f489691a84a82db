"""How a model's scores change with more rows, or with more steps of training."""

import numpy as np
import pandas as pd

from fitbook.arrays import Array, known_mean
from fitbook.dataset.resamples import stratified_sample
from fitbook.fitting.fitted import Job, fit_once
from fitbook.fitting.study import Study
from fitbook.fitting.tuning import folds_of
from fitbook.models.base import Stages
from fitbook.scoring.metrics import score
from fitbook.spec.models import Model, Neighbours

SHARES = (0.1, 0.25, 0.5, 0.75, 1.0)


def learning_curve(study: Study, name: str, metric: str) -> pd.DataFrame:
    """rows, training, validation: means over folds of the training rows, at the final settings."""
    job, final = study.job(name), study.runs[name].final
    folds = folds_of(job, final.train, study.spec.split.inner_folds)
    most = min(len(train) for train, _ in folds)
    least = max(
        5 * final.classes, final.settings.k if isinstance(final.settings, Neighbours) else 0
    )
    sizes = sorted({min(max(round(share * most), least), most) for share in SHARES})
    calls = [
        (
            final.settings,
            final.threshold,
            train[stratified_sample(job.data.truth[train], size, job.seed)],
            held,
            metric,
        )
        for size in sizes
        for train, held in folds
    ]
    scores = np.array(study.workers.map(_both_scores, job, calls, "learning curve"))
    means = known_mean(scores.reshape(len(sizes), len(folds), 2), axis=1)
    return pd.DataFrame({"rows": sizes, "training": means[:, 0], "validation": means[:, 1]})


def _both_scores(
    job: Job, settings: Model, threshold: float, train: Array, held: Array, metric: str
) -> list[float]:
    fitted = fit_once(job, settings, train, threshold)
    return [score(metric, fitted.scored(job, rows), lenient=True) for rows in (train, held)]


def stages(study: Study, name: str) -> Stages | None:
    final = study.runs[name].final
    return final.fit.stages(final.rows(study.job(name)))


def errors_by_step(study: Study, name: str, steps: Stages) -> pd.DataFrame:
    """step, and the share of training rows and of any test rows that are wrong after it."""
    final, data, found = study.runs[name].final, study.data, {}
    for part, rows in (("training", final.train), ("test", data.test)):
        if len(rows):
            found[part] = [
                np.mean(final.classify(final.arranged(scores)) != data.truth[rows])
                for scores in steps.scores(final.preparer(data.values, rows))
            ]
    return pd.DataFrame({"step": np.arange(len(found["training"])) + 1} | found)
