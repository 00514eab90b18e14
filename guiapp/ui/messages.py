"""What the window says, and when it stops saying it."""

from functools import partial

from PySide6.QtCore import QObject, QTimer

from guiapp.ui.banner import Banner
from guiapp.ui.player import Player
from guiapp.ui.session import Session


class Messages(QObject):
    """The banner holds problems and advice. The toast says what was done."""

    def __init__(self, parent: QObject, session: Session, player: Player) -> None:
        super().__init__(parent)
        self._session, self._player = session, player
        self.banner, self.toast = Banner(), Banner()
        self._toast_timer = QTimer(self, singleShot=True, interval=8000)
        self._toast_timer.timeout.connect(self.toast.hide)
        self.toast.dismissed.connect(self.toast.hide)
        player.stepped.connect(self._uncover_caption)
        session.failed.connect(self.report)
        for signal in session.experiment_changed, session.presenting_changed:
            signal.connect(self._start_afresh)
        for signal in session.picture_changed, session.presenting_changed, session.painting_changed:
            signal.connect(self._advise)

    def report(self, error: BaseException) -> None:
        self.banner.report(error)

    def confirm(self, text: str) -> None:
        if not self._session.fitter.has_failed:
            self.banner.clear("problem")
        self.toast.clear("done")
        self.toast.tell("done", text)
        self.toast.show()
        self._toast_timer.start()

    def _start_afresh(self) -> None:
        self.banner.clear("problem")
        self.toast.hide()

    def _advise(self) -> None:
        state, picture = self._session.state, self._session.picture
        # A banner that came and went would move the maps under the brush.
        is_painting = state.painting and state.painting.tools_out
        advice = None
        # A slide's settings are its author's choice, and advice could answer its question.
        if picture and not (state.presenting or is_painting or state.is_on_slide):
            advice = picture.experiment.record.wording(picture.trace).advice()
        if advice:
            remedy = advice.button, partial(self._session.change, **advice.settings)
            self.banner.tell("advice", advice.text, remedy)
        else:
            self.banner.clear("advice")

    def _uncover_caption(self) -> None:
        if not self._player.playing:
            self.toast.hide()
