"""Total costs, and the yield at capacity."""

from collections.abc import Iterator

import pandas as pd

from fitbook.charts.dots import dot_chart
from fitbook.document import Block, Figure, Table, Text
from fitbook.evaluate.gains import at_capacity
from fitbook.evaluate.worth import Total, Totals, total_costs
from fitbook.findings import Findings
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.spec.views import Worth
from fitbook.views.shared.models import chosen, look_of
from fitbook.views.shared.phrases import (
    amount,
    amount_span,
    positive_name,
    rows_found,
    rows_phrase,
    sentences,
    share_span,
)
from fitbook.views.shared.tables import labelled
from fitbook.words import count, fixed, percent


def show(study: Findings, view: Worth) -> Iterator[Block]:
    decision, names = study.spec.decision, chosen(study, view)
    if study.data.positive is None:
        yield Text("Costs and capacity apply to two classes only.", "note")
        return
    if not decision.costs and not decision.capacity:
        yield Text(
            "To see what the models are worth, set costs or capacity under [decision].", "note"
        )
        return
    if decision.costs:
        totals = total_costs(study, names)
        yield _costs(study, totals)
        yield _savings(study, totals)
    if decision.capacity:
        yield _capacity(study, names, decision.capacity)
    if study.shown_part == "train":
        yield Text("The models learned from these rows, so the figures are too hopeful.", "note")


def _costs(study: Findings, totals: Totals) -> Table:
    rows = [
        [
            *_cost_cells(study.label(name), total),
            amount(total.saving),
            amount_span(total.saving_low, total.saving_high),
        ]
        for name, total in totals.models.items()
    ]
    policies = {f"Act on {policy}": total for policy, total in totals.policies.items()}
    rows += [[*_cost_cells(label, total), "", ""] for label, total in policies.items()]
    said = [
        f"The total cost of {rows_phrase(study)}, acting on those that each model flags.",
        f"The saving is over acting on {totals.cheaper_policy}, the cheaper of the two policies "
        "that need no model, and its interval pairs the rows.",
    ]
    if any(total.cost < 0 for total in (*totals.models.values(), *policies.values())):
        said.append("A negative cost is a gain.")
    if study.data.groups is not None:
        said.append("The intervals allow for the groups.")
    if study.spec.decision.capacity:
        said.append("These totals are not limited by the capacity.")
    header = ["Model", "Acted on", "Total cost", "95% interval", "Saving", "95% interval"]
    data = pd.DataFrame(
        {"model": name} | vars(total) for name, total in [*totals.models.items(), *policies.items()]
    )
    return Table("total-cost", header, rows, data, sentences(said))


def _cost_cells(label: str, total: Total) -> list[str]:
    interval = amount_span(total.cost_low, total.cost_high)
    return [label, f"{total.flagged:,}", amount(total.cost), interval]


def _savings(study: Findings, totals: Totals) -> Figure:
    data = pd.DataFrame({"model": name} | vars(total) for name, total in totals.models.items())
    data = data[["model", "saving", "saving_low", "saving_high"]]
    dots = labelled(study, data).set_axis(["model", "value", "low", "high"], axis=1)
    dots["row"] = dots.model
    dots["text"] = dots.value.map(amount)
    title = f"Saving over acting on {totals.cheaper_policy}"
    chart = dot_chart(dots, look_of(study), "Model", title)
    caption = (
        f"What each model saves on {rows_phrase(study)}, with its 95% interval. A model is shown "
        "to pay when its whole interval is above zero."
    )
    return Figure("saving", chart, data, caption, "The saving of each model, with its interval.")


def _capacity(study: Findings, names: list[str], capacity: int) -> Block:
    tops = {name: top for name in names if (top := at_capacity(study, name))}
    if not tops:
        return Text(
            "As this report is private, the yield is not shown for a capacity that takes or "
            f"leaves fewer than {LEAST_PRIVATE_ROWS} rows.",
            "note",
        )
    rows = [
        [
            study.label(name),
            rows_found(top.found),
            percent(top.precision, 0),
            share_span(top.precision_low, top.precision_high),
            percent(top.recall, 0),
            share_span(top.recall_low, top.recall_high),
        ]
        for name, top in tops.items()
    ]
    size, positives = len(study.scored(names[0])), tops[names[0]].positives
    if capacity >= size:
        caption = (
            f"The capacity of {capacity:,} covers all of {rows_phrase(study)}, so every row is "
            "acted on and the models cannot differ. Scale the capacity to this many rows."
        )
    else:
        caption = (
            f"Acting on the {count(capacity, 'row')} that each model scores highest among "
            f"{rows_phrase(study)}. In all, {positives:,} are {positive_name(study)}. Picking at "
            f"random would find {fixed(capacity * positives / size, 1)}. Rows that tie at "
            "the cut share the last places equally."
        )
    header = ["Model", "Found", "Precision", "95% interval", "Recall", "95% interval"]
    data = pd.DataFrame({"model": name} | vars(top) for name, top in tops.items())
    return Table("capacity", header, rows, data, caption)
