"""What was done, in the words of a paper's Methods section."""

from collections.abc import Iterator

import numpy as np

from fitbook.document import Block, Bullets, Text
from fitbook.evaluate.comparison import METHODS
from fitbook.findings import Findings
from fitbook.spec.models import has_threshold
from fitbook.spec.views import Methods
from fitbook.views.shared.phrases import folds_phrase, sentences, verdict_rows
from fitbook.words import count, listing, significant

REFERENCES = {
    "Brier, 1950": "Brier GW (1950). Verification of forecasts expressed in terms of probability. "
    "Monthly Weather Review 78, 1–3.",
    "Clopper and Pearson, 1934": "Clopper CJ, Pearson ES (1934). The use of confidence or fiducial "
    "limits illustrated in the case of the binomial. Biometrika 26, 404–413.",
    "DeLong et al., 1988": "DeLong ER, DeLong DM, Clarke-Pearson DL (1988). Comparing the areas "
    "under two or more correlated receiver operating characteristic curves: a nonparametric "
    "approach. Biometrics 44, 837–845.",
    "Edwards and Hsu, 1983": "Edwards DG, Hsu JC (1983). Multiple comparisons with the best "
    "treatment. Journal of the American Statistical Association 78, 965–971.",
    "Korn and Graubard, 1998": "Korn EL, Graubard BI (1998). Confidence intervals for proportions "
    "with small expected number of positive counts estimated from survey data. Survey Methodology "
    "24, 193–201.",
    "Nadeau and Bengio, 2003": "Nadeau C, Bengio Y (2003). Inference for the generalization error. "
    "Machine Learning 52, 239–281.",
    "Obuchowski, 1997": "Obuchowski NA (1997). Nonparametric analysis of clustered ROC curve data. "
    "Biometrics 53, 567–578.",
    "Pedregosa et al., 2011": "Pedregosa F and others (2011). Scikit-learn: machine learning in "
    "Python. Journal of Machine Learning Research 12, 2825–2830.",
    "Tango, 1998": "Tango T (1998). Equivalence test and confidence interval for the difference in "
    "proportions for the paired-sample design. Statistics in Medicine 17, 891–908.",
}
TEST_SOURCES = {
    "mcnemar": " (Tango, 1998)",
    "delong": " (DeLong et al., 1988)",
    "corrected_t": " (Nadeau and Bengio, 2003)",
}


def show(study: Findings, view: Methods) -> Iterator[Block]:
    parts = (_rows, _fitting, _deciding, _intervals, _software)
    text = sentences(*(part(study) for part in parts))
    yield Text(text)
    if cited := [entry for key, entry in REFERENCES.items() if key in text]:
        yield Bullets(cited)


def _rows(study: Findings) -> Iterator[str]:
    data, split = study.data, study.spec.split
    if study.spec.sample:
        read = count(data.rows_read, "row")
        yield f"Of {read}, a stratified random sample of {len(data.truth):,} was used."
    elif data.dropped:
        read, lacking = count(data.rows_read, "row"), listing(data.dropped, "or")
        yield f"Of {read}, the {len(data.truth):,} with no gap in {lacking} were used."
    else:
        yield f"All {count(data.rows_read, 'row')} were used."
    tested = count(len(data.test), "row")
    if not len(data.train):
        yield "The models were made elsewhere, and their predictions were scored as given."
    elif not len(data.test):
        yield "No test rows were set aside."
    elif data.time:
        gap = f", after a gap of {split.gap}" if split.gap else ""
        yield f"The latest {tested} by {data.time.column} were held out for testing{gap}."
    elif split.is_picked:
        which = f"{tested} of a separate table" if split.test_file else f"last {tested}"
        yield f"The {which} were held out for testing."
    else:
        yield f"A random sample of {tested}, stratified by class, was held out for testing."
    if data.folds:
        scheme = "each learning from earlier rows only" if data.time else "stratified by class"
        scheme = "leaving one out at a time" if split.folds == "loo" else scheme
        yield f"Cross-validation used {folds_phrase(study)}, {scheme}."
    if data.grouping and len(data.train) and not data.time:
        yield f"All {data.grouping} stayed on one side of every split."


def _fitting(study: Findings) -> Iterator[str]:
    spec, data = study.spec, study.data
    fitted = [name for name in study.rivals if name in study.runs]
    if not fitted:
        return
    models = listing((_model_phrase(study, name) for name in fitted), most=30)
    yield f"From {count(len(data.features), 'feature')}, these were fitted: {models}."
    if spec.given_models:
        elsewhere = listing(map(study.label, spec.given_models))
        yield f"The predictions of {elsewhere} were made elsewhere."
    gappy = [
        each
        for each, column in zip(data.features, data.values.T, strict=True)
        if np.isnan(column).any()
    ]
    if filled := [feature.label for feature in gappy if feature.missing != "keep"]:
        yield f"Gaps in {listing(filled, most=6)} were filled with a single value each."
    if kept := [feature.label for feature in gappy if feature.missing == "keep"]:
        yield f"Gaps in {listing(kept, most=6)} were kept for the models that can take them."
    if encoded := [feature.label for feature in data.features if feature.is_target_encoded]:
        yield f"Cross-fitted target encoding was used for {listing(encoded, most=6)}."
    for name in fitted:
        if tuned := spec.models[name].tune:
            yield (
                f"For {study.label(name)}, nested cross-validation on {spec.metric.phrase} chose "
                f"{listing(tuned)}."
            )
    if calibrated := [study.label(name) for name in fitted if spec.models[name].calibrate]:
        yield f"Cross-fitted recalibration was applied to {listing(calibrated)}."
    yield "Every fill, scale and setting was learned from the training rows of each fit alone."


def _model_phrase(study: Findings, name: str) -> str:
    model, label = study.spec.models[name], study.label(name)
    kind = getattr(model, "estimator", model.title)
    details = [] if label == kind else [kind]
    if model.sample:
        details.append(f"on a sample of {len(study.runs[name].final.train):,} rows")
    if model.is_weighted:
        details.append("with class weights")
    return f"{label} ({', '.join(details)})" if details else label


def _deciding(study: Findings) -> Iterator[str]:
    spec, table, verdict = study.spec, study.standings, study.verdict
    if study.data.task == "binary":
        yield from _thresholds(study)
    if verdict is None:
        return
    source = " (Brier, 1950)" if table.metric.name == "brier" else ""
    yield (
        f"Models were compared by {table.metric.phrase}{source} on {verdict_rows(study)}, using "
        f"{METHODS[table.method]}{TEST_SOURCES.get(table.method, '')}, each at a one-sided level "
        f"of {significant(table.tail, 3)}."
    )
    if len(verdict.bounds) > 1:
        yield (
            "By multiple comparisons with the best (Edwards and Hsu, 1983), a model was ruled out "
            "if another clearly beat it, and a simpler one was preferred if it was shown to be "
            f"within {significant(verdict.margin, 2)} of the best."
        )
    if verdict.sign_off:
        margin = significant(verdict.margin, 2)
        yield (
            f"Each challenger was tested against {study.label(verdict.sign_off.reference)} for "
            f"superiority, and for non-inferiority with a margin of {margin}."
        )
    if spec.compared_on == "folds" and len(study.data.test):
        yield "The test rows had no part in the choice."


def _thresholds(study: Findings) -> Iterator[str]:
    models = [study.predictions[name] for name in study.rivals]
    used = {each.threshold for each in models if has_threshold(each.output)}
    if used and study.spec.decision.threshold == "tuned":
        yield "Thresholds were tuned by nested cross-validation."
    elif len(used) == 1:
        yield f"A row was called positive above a threshold of {significant(used.pop(), 3)}."
    elif used:
        yield "Each model had a threshold of its own."


def _intervals(study: Findings) -> Iterator[str]:
    data = study.data
    has_auc = any(study.predictions[name].output != "label" for name in study.rivals)
    if data.groups is None:
        yield "The 95% intervals of proportions were exact (Clopper and Pearson, 1934)."
    else:
        yield "The 95% intervals of proportions allowed for the groups (Korn and Graubard, 1998)."
    auc = "DeLong et al., 1988" if data.groups is None else "Obuchowski, 1997"
    if has_auc and data.task == "binary" and study.shown_part != "train":
        yield f"Those of the AUC were nonparametric ({auc}), on the logit scale."
    if study.shown_part == "folds":
        yield "Each was widened to cover the spread between the folds."


def _software(study: Findings) -> Iterator[str]:
    versions = study.provenance["versions"]
    library = f" on scikit-learn {versions['scikit-learn']} (Pedregosa et al., 2011)"
    yield (
        f"The analysis used fitbook {versions['fitbook']}{library if study.runs else ''}, with "
        f"seed {study.spec.seed}."
    )
