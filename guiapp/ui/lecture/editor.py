"""Adding, changing, moving and deleting slides."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from guiapp.errors import InputError
from guiapp.experiment.lecture import THE_END, Slide
from guiapp.ui.lecture.state import Deck
from guiapp.ui.session import Session


class SlideEditor(QObject):
    refused = Signal(object)

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._session = session

    @property
    def _deck(self) -> Deck:
        return self._session.state.deck

    def _view_as_slide(self) -> Slide | None:
        """At the start of a run it plays to the end. Further on, it is a still."""
        session = self._session
        if session.fitter.has_failed:
            self.refused.emit(InputError("There is no picture to make a slide of."))
            return None
        experiment = session.experiment_to_save()
        if not session.fitter.busy:
            experiment = replace(experiment, step=session.step)
        last_step = THE_END if experiment.step in (0, 1) else None
        return Slide(experiment, experiment.title, last_step=last_step)

    def add(self) -> bool:
        """The view on screen, after the current slide. It tells whether it could."""
        deck, slide = self._deck, self._view_as_slide()
        if slide:
            index = len(deck.slides) if deck.current is None else deck.next_index
            self._session.set_deck(deck.edited(deck.lecture.with_slide(index, slide), index))
        return slide is not None

    def replace_view(self) -> None:
        """The slide keeps its words, and its steps too if the view is at one of them."""
        if not ((old := self._deck.slide) and (new := self._view_as_slide())):
            return
        picture, own = self._session.picture, old.experiment
        is_same_method = picture and own.method == new.experiment.method
        if picture and is_same_method and self._session.step in old.steps(picture.trace):
            self._change(experiment=replace(new.experiment, step=own.step))
        else:
            self._change(experiment=new.experiment, last_step=new.last_step)

    def set_title(self, text: str) -> None:
        self._change("title", title=text)

    def set_note(self, text: str) -> None:
        self._change("note", note=text)

    def set_steps(self, first: int, last: int) -> None:
        if slide := self._deck.slide:
            experiment = replace(slide.experiment, step=first)
            self._change("steps", experiment=experiment, last_step=last if last > first else None)

    def _change(self, typing_in: str = "", **values: Any) -> None:
        deck = self._deck
        if deck.current is not None:
            slide = replace(deck.slides[deck.current], **values)
            lecture = deck.lecture.replaced(deck.current, slide)
            if lecture != deck.lecture:
                self._session.set_deck(deck.edited(lecture, deck.current, typing_in))

    def move(self, index: int, to: int) -> None:
        deck = self._deck
        if to != index and to in range(len(deck.slides)):
            order = list(range(len(deck.slides)))
            order.insert(to, order.pop(index))
            current = None if deck.current is None else order.index(deck.current)
            self._session.set_deck(deck.edited(deck.lecture.moved(index, to), current))

    def move_by(self, places: int) -> None:
        if (index := self._deck.current) is not None:
            self.move(index, index + places)

    def delete(self) -> None:
        deck = self._deck
        if deck.current is not None:
            lecture = deck.lecture.without_slide(deck.current)
            current = min(deck.current, len(lecture.slides) - 1) if lecture.slides else None
            self._turn_to(deck.edited(lecture, current))

    def undo(self) -> None:
        if self._deck.history.earlier:
            self._turn_to(self._deck.undo())

    def redo(self) -> None:
        if self._deck.history.undone:
            self._turn_to(self._deck.redo())

    def _turn_to(self, deck: Deck) -> None:
        """The view follows, unless it is the user's own and would be lost."""
        session = self._session
        state = replace(session.state, deck=deck)
        if deck.slide and session.state.is_on_slide and not state.work_on_no_slide:
            state = state.opened(deck.slide.experiment)
        session.restore(state)
