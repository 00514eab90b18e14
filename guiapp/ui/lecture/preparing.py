"""Fitting the slides on either side of the current one, before they are asked for."""

from functools import partial

from PySide6.QtCore import QObject

from guiapp.experiment.state import Experiment
from guiapp.ui.fitting import Picture, fit_picture, have_same_picture
from guiapp.ui.jobs import Lane
from guiapp.ui.session import Session


class Preparer(QObject):
    """It keeps three slides' pictures at most, and starts nothing while the screen's is fitted."""

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self._ready: list[Picture] = []
        self._unfittable: list[Experiment] = []  # the problem is told when the slide is shown
        self._in_hand = session.experiment
        self._lane = Lane(self)
        self._lane.finished.connect(self._on_ready)
        self._lane.failed.connect(self._on_failure)
        session.deck_changed.connect(self._prepare)
        session.fitter.settled.connect(self._prepare)

    def hand_over(self, experiment: Experiment) -> None:
        """Spares the fitter its work, if this is the next experiment that it follows."""
        if picture := self._picture_for(experiment):
            self._session.fitter.adopt_picture(picture)

    def _picture_for(self, experiment: Experiment) -> Picture | None:
        found = (each for each in self._ready if have_same_picture(each.experiment, experiment))
        return next(found, None)

    def _prepare(self) -> None:
        deck, shown = self._session.state.deck, self._session.picture
        here = deck.next_index - 1
        indices = [
            index for index in (here + 1, here - 1, here) if index in range(len(deck.slides))
        ]
        wanted = [deck.slides[index].experiment for index in indices]
        if shown and shown.complete:
            self._ready.append(shown)
        pictures = [self._picture_for(each) for each in wanted]
        self._ready = [each for each in pictures if each]
        self._unfittable = [each for each in self._unfittable if each in wanted]
        missing = [
            experiment
            for experiment, picture in zip(wanted, pictures, strict=True)
            if not picture and experiment not in self._unfittable
        ]
        if self._lane.busy and any(have_same_picture(self._in_hand, each) for each in missing):
            return
        self._lane.cancel()
        # The one on screen is the fitter's.
        missing = [
            each for each in missing if not have_same_picture(each, self._session.experiment)
        ]
        if missing and not self._session.fitter.busy:
            self._in_hand = missing[0]
            self._lane.start(partial(fit_picture, missing[0]))

    def _on_ready(self, picture: Picture) -> None:
        self._ready.append(picture)
        session = self._session
        # It was asked for in the meantime, and had a head start on the fitter.
        if session.fitter.busy and have_same_picture(picture.experiment, session.experiment):
            session.fitter.adopt_picture(picture)
            session.fitter.follow(session.experiment)
        self._prepare()

    def _on_failure(self) -> None:
        self._unfittable.append(self._in_hand)
        self._prepare()
