"""The stages from a spec to its results, in order. Each runs when a later one first needs it.

    dataset → a run for each model → study → findings → results and views

A stage imports its libraries as it runs, so that a build from the cache loads none of them.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from fitbook.cache import Cache, versions
from fitbook.document import Block
from fitbook.errors import InputError, SpecError
from fitbook.imported import UNKNOWN, package_versions
from fitbook.keys import Keys
from fitbook.project import Project
from fitbook.spec.models import Imported
from fitbook.spec.outline import Slot
from fitbook.spec.rules import check_slider, imported_packages
from fitbook.spec.schema import Spec
from fitbook.spec.views import View
from fitbook.words import count, for_github

if TYPE_CHECKING:
    from fitbook.dataset.records import Dataset
    from fitbook.findings import Findings
    from fitbook.fitting.fitted import Fitted
    from fitbook.fitting.run import Run
    from fitbook.fitting.study import FittedStudy
    from fitbook.fitting.workers import Workers


@dataclass(frozen=True)
class Options:
    """How to do the work. None of this changes a result."""

    use_cache: bool = True
    jobs: int | None = None
    dask: str | None = None
    say: Callable[[str], None] = lambda message: None


@dataclass(frozen=True)
class Stages:
    project: Project
    options: Options = field(default_factory=Options)

    @cached_property
    def dataset(self) -> "Dataset":
        """The rows and columns, checked against the spec."""
        from fitbook.dataset.assemble import load_dataset
        from fitbook.dataset.checks import check_spec

        project, spec, keys = self.project, self.project.spec, self.keys
        try:
            data = load_dataset(spec, project.folder, project.frame)
        except SpecError as error:
            raise project.source.refuse(error.problems) from error
        problems = list(check_spec(spec, data))
        for name, model in spec.models.items():
            if isinstance(model, Imported):
                from fitbook.models.imported import check_imported

                problems += check_imported(model, ("models", name))
        if problems:
            raise project.source.refuse(problems)
        if keys.is_outdated():  # The cache would file these rows under the old contents.
            raise InputError(f"{data.source}: changed after the spec was loaded. Try again.")
        return data

    @cached_property
    def spec(self) -> Spec:
        """The spec, with the defaults that depend on the data."""
        from fitbook.fitting.defaults import settle

        return settle(self.project.spec, self.dataset)

    def run(self, name: str) -> "Run":
        """One model's tuning, final fit and folds."""
        from fitbook.fitting.job import Job
        from fitbook.fitting.run import run_model

        def compute() -> "Run":
            self.options.say(f"Fitting {name}")
            return run_model(Job(self.spec, self.dataset, name), self.workers)

        return self.cache.fetch(self.keys.run(self.spec, name, self.dataset), compute)

    def refit(self, name: str) -> "Fitted":
        """One model tuned and fitted on every labelled row, for scoring new ones."""
        from fitbook.fitting.job import Job
        from fitbook.fitting.run import refit

        def compute() -> "Fitted":
            self.options.say(f"Fitting {name} to all {count(len(self.dataset.truth), 'row')}")
            return refit(Job(self.spec, self.dataset, name), self.workers)

        return self.cache.fetch(self.keys.run(self.spec, name, self.dataset, "refit"), compute)

    @cached_property
    def study(self) -> "FittedStudy":
        """Every model's predictions, with the fits behind those that were made here."""
        from fitbook.fitting.given import given_predictions
        from fitbook.fitting.job import Job
        from fitbook.fitting.study import FittedStudy

        spec, data, say = self.spec, self.dataset, self.options.say
        columns = count(len(data.features), "feature") if data.features else "their predictions"
        say(f"Read {count(len(data.truth), 'row')} and {columns}.")
        for package, mark in self.keys.packages.items():
            if mark.startswith(UNKNOWN):
                say(f"Note: {package} has been {UNKNOWN}. Restart to use the new code.")
        runs = {name: self.run(name) for name in spec.fitted_models}
        predictions = {
            name: runs[name].predictions
            if name in runs
            else given_predictions(Job(spec, data, name))
            for name in spec.models
        }
        return FittedStudy(spec, data, predictions, runs)

    @cached_property
    def findings(self) -> "Findings":
        """Scores, the verdict, coefficients and notes."""
        from fitbook.findings import conclude
        from fitbook.fitting.defaults import metric_notes

        spec = self.project.spec
        used = versions() | package_versions(imported_packages(spec.models.values()))
        provenance = self.keys.digests | {"seed": spec.seed, "versions": used}
        notes = metric_notes(spec, self.spec, self.dataset)
        return conclude(self.study, notes, provenance, self.workers.cores)

    @cached_property
    def results(self) -> dict[str, Any]:
        """The contents of results.json."""

        def compute() -> dict[str, Any]:
            from fitbook.results import results

            return results(self.findings)

        return self.cache.fetch(self.keys.study("results"), compute)

    def summary(self) -> str:
        """The contents of summary.md."""

        def compute() -> str:
            from fitbook.views.shared.digest import summary_markdown

            return summary_markdown(self.findings)

        body = self.cache.fetch(self.keys.study("summary"), compute)
        return f"## {for_github(self.project.title)}\n\n{body}"

    def blocks(self, view: View) -> list[Block]:
        """A view's words, tables and charts, after any further fits that it needs."""
        from fitbook.fitting.refits import REFITS
        from fitbook.views.shared.dispatch import blocks_of
        from fitbook.views.shared.models import chosen

        findings = self.findings
        if view.refit_kind:
            refit = REFITS[view.refit_kind]
            refits = {
                name: refit(findings.job(name), findings.runs[name], self.workers, view)
                for name in chosen(findings, view)
            }
            findings = replace(findings, refits=refits)
        return blocks_of(findings, view)

    def check_views(self, slots: list[Slot]) -> None:
        """Refuse what the views ask of the data and cannot have, before anything is fitted."""
        from fitbook.dataset.checks import check_view

        errors = []
        for slot in slots:
            own = self.of(slot.view.study)
            problems = [
                *check_view(slot.view, slot.key, own.dataset),
                *check_slider(slot.view, slot.key, own.project.spec),
            ]
            if problems:
                errors.append(str(slot.source.refuse(problems)))
        if errors:
            raise InputError("\n".join(errors))

    def with_settings(self, changes: dict[str, Any]) -> "Stages":
        """A silent copy with other top-level settings. It shares the lesson and its studies."""
        project = replace(self.project, spec=self.project.spec.model_copy(update=changes))
        vars(project)["lesson"] = self.project.lesson
        stages = Stages(project, replace(self.options, say=lambda message: None))
        vars(stages)["studies"] = self.studies
        return stages

    def of(self, study: str | None) -> "Stages":
        """These stages, or those of one of a lesson's other studies."""
        return self if study is None else self.studies[study]

    @cached_property
    def studies(self) -> dict[str, "Stages"]:
        return {name: Stages(each, self.options) for name, each in self.project.studies.items()}

    @cached_property
    def keys(self) -> Keys:
        return Keys.of(self.project)

    @cached_property
    def workers(self) -> "Workers":
        from fitbook.fitting.workers import Workers

        return Workers(self.options.jobs, self.options.dask, self.options.say)

    @property
    def cache(self) -> Cache:
        return Cache.of_user(self.options.use_cache)
