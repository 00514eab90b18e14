"""Giving a lecture with two keys: through a slide's steps, and on to the next slide."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from guiapp.ui.documents import Documents
from guiapp.ui.lecture.preparing import Preparer
from guiapp.ui.lecture.state import Deck
from guiapp.ui.player import Player
from guiapp.ui.session import Session


class Clicker(QObject):
    """With no slides, its keys go one step forward and back."""

    pressed = Signal()  # before it acts, so that a half-typed setting is not left on screen

    def __init__(
        self, parent: QObject, session: Session, player: Player, documents: Documents
    ) -> None:
        super().__init__(parent)
        self._session, self._player, self._documents = session, player, documents
        self._preparer = Preparer(self, session)
        self._is_waiting = False  # a press came before the slide's steps were there
        session.experiment_changed.connect(self._stop_waiting)
        session.fitter.settled.connect(self._catch_up)

    @property
    def _deck(self) -> Deck:
        return self._session.state.deck

    def _stops(self) -> list[int]:
        """The slide's, on the run on screen. Another method's run has none of them."""
        session, slide = self._session, self._deck.slide
        is_own_method = slide and slide.experiment.method == session.experiment.method
        if slide and is_own_method and session.picture and not session.fitter.has_failed:
            return slide.stops(session.picture.trace)
        return []

    def forward(self) -> None:
        self.pressed.emit()
        deck, player = self._deck, self._player
        is_early = self._session.fitter.busy and deck.slide and deck.slide.last_step is not None
        later = [stop for stop in self._stops() if stop > player.step]
        if not deck.slides:
            player.forward()
        elif player.goal is not None:
            player.go(player.goal)
        elif is_early and not self._is_waiting:
            self._is_waiting = True
        elif later and not is_early:
            player.play_to(later[0])
        elif deck.next_index < len(deck.slides):
            self.show(deck.next_index)
        elif deck.next_lesson:
            self._documents.open_lesson(deck.next_lesson)

    def back(self) -> None:
        self.pressed.emit()
        deck, player = self._deck, self._player
        earlier = [stop for stop in self._stops() if stop < player.step]
        if not deck.slides:
            player.back()
        elif earlier and not self._session.fitter.busy:
            player.go(earlier[-1])
        elif deck.current:
            self.show(deck.current - 1, at_its_end=True)
        else:
            self.show(0)

    def begin(self) -> None:
        """Presents, from the first slide."""
        if self._deck.slides:
            self.show(0)
        if not self._session.state.presenting:
            self._session.toggle_presenting()

    def return_to_slide(self) -> None:
        if self._deck.slides:
            self.show(self._deck.current or 0)

    def show(self, index: int, at_its_end: bool = False) -> None:
        slide = self._deck.slides[index]
        experiment = slide.experiment
        if at_its_end and slide.last_step is not None:
            experiment = replace(experiment, step=slide.last_step)

        def turn() -> None:
            # A painting may have become a slide in the meantime, which moves the later ones.
            place = next(n for n, each in enumerate(self._deck.slides) if each is slide)
            self._player.stop()
            self._preparer.hand_over(experiment)
            self._session.open(experiment, self._deck.at(place))

        if experiment.picked == self._session.experiment.picked:
            turn()
        else:
            self._documents.unless_data_unsaved(turn)

    def _stop_waiting(self) -> None:
        self._is_waiting = False

    def _catch_up(self) -> None:
        was_waiting, self._is_waiting = self._is_waiting, False
        # If it failed, the message has yet to be read.
        if was_waiting and not self._session.fitter.has_failed:
            self.forward()
