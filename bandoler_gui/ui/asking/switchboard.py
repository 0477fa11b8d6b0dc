"""Puts the panels' inquiries to the engine one at a time, so that each can be cancelled alone."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QObject

from bandoler_gui.errors import BandolerError
from bandoler_gui.study.messages import Transport
from bandoler_gui.ui.remote_study import RemoteStudy


@dataclass(eq=False)
class Call:
    inquiry: Callable[[Any], object]
    answered: Callable[[Any], None]
    refused: Callable[[BandolerError], None]
    is_wanted: bool = True


class Switchboard(QObject):
    def __init__(self, study: RemoteStudy) -> None:
        super().__init__(study)
        self.study = study
        self._waiting: list[Call] = []
        self._current: Call | None = None
        study.replaced.connect(self._drop_all)
        study.crashed.connect(self._drop_all)

    @property
    def is_idle(self) -> bool:
        return self._current is None

    def place(self, call: Call) -> None:
        self._waiting.append(call)
        self._go_on()

    def withdraw(self, call: Call, *, interrupt: bool) -> None:
        """Its answer is dropped. With `interrupt`, the engine stops working on it too."""
        call.is_wanted = False
        if call in self._waiting:
            self._waiting.remove(call)
        elif call is self._current and interrupt:
            self.study.send(Transport.CANCEL_ASKING)

    def _go_on(self) -> None:
        if self._current is None and self._waiting:
            self._current = call = self._waiting.pop(0)
            answered, refused = (
                partial(self._end, call, it) for it in (call.answered, call.refused)
            )
            self.study.inquire(call.inquiry, answered, refused)

    def _end(self, call: Call, then: Callable[[Any], None], outcome: object) -> None:
        if call is self._current:
            self._current = None
            self._go_on()
            if call.is_wanted:
                then(outcome)

    def _drop_all(self) -> None:
        dropped, self._waiting, self._current = [self._current, *self._waiting], [], None
        for call in dropped:
            if call and call.is_wanted:
                call.refused(BandolerError("The study ended before the answer came."))
