"""Draws a network and its legend as a picture, always in the light colours."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QImageWriter, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.ui.canvas.legend import LegendDrawing
from bandoler_gui.ui.canvas.scene import NetworkScene
from bandoler_gui.ui.state.focus import Focus
from bandoler_gui.ui.widgets.theme import THEME, light_colours

PICTURE_KINDS = {".png": "Picture", ".svg": "Scalable drawing", ".pdf": "Printable page"}
_ASPECT = 1.5
_MARGIN = 24
_MIN_WIDTH = 620
_SCALE = 2.0
_MAX_PIXELS = 8000
# A unit of the scene is a pixel of a screen of this resolution.
_DPI = 96


class Picture:
    """A network and its legend, to be saved as PNG, SVG or PDF."""

    def __init__(self, snapshot: Snapshot, shown: tuple[NetworkScene, Focus] | None = None) -> None:
        """It is drawn as `shown` on a canvas, with focus, bars and overlay, or laid out afresh."""
        # A scene of its own carries no selection, preview or half-faded arc.
        self._scene = scene = NetworkScene()
        focus, banded = Focus(scene), True
        if shown:
            scene.layout_state, focus = shown[0].layout_state.copy(), shown[1]
            scene.least_strength = shown[0].least_strength
            banded = bool(scene.layout_state.shown.tiers)
        scene.show_variables(
            snapshot, _ASPECT, neighbourhood=focus.neighbourhood, bars=focus.bars, banded=banded
        )
        drawn = focus.past.drawn_in(snapshot) if focus.past else snapshot
        scene.show_strokes(drawn, overlay=focus.overlay, paths=focus.paths, hiding=not focus.past)
        scene.settle()
        self._title = snapshot.title
        self._bounds = bounds = scene.bounds()
        width = max(bounds.width(), _MIN_WIDTH)
        self._legend = LegendDrawing(scene.strokes, width, len(scene.hidden))
        height = bounds.height() + self._legend.height
        self._size = QSizeF(width + 2 * _MARGIN, height + 3 * _MARGIN)

    def as_file(self, path: Path) -> bytes:
        """The picture in the format that the path's ending names."""
        formats = {".png": self.png, ".svg": self.svg, ".pdf": self.pdf}
        if path.suffix.lower() not in formats:
            raise BandolerError(
                f"{path} was not written: a picture's name ends in .png, .svg or .pdf."
            )
        return formats[path.suffix.lower()]()

    def png(self) -> bytes:
        scale = min(_SCALE, _MAX_PIXELS / max(self._size.width(), self._size.height()))
        image = QImage((self._size * scale).toSize(), QImage.Format.Format_RGB32)
        self._paint(image, scale)
        buffer = QBuffer()
        QImageWriter(buffer, b"png").write(image)
        return bytes(buffer.data().data())

    def svg(self) -> bytes:
        buffer, drawing = QBuffer(), QSvgGenerator()
        drawing.setOutputDevice(buffer)
        drawing.setResolution(_DPI)
        drawing.setSize(self._size.toSize())
        drawing.setViewBox(QRectF(0, 0, self._size.width(), self._size.height()))
        drawing.setTitle(self._title)
        drawing.setDescription("A Bayesian network, drawn by BANDOLER")
        self._paint(drawing)
        return bytes(buffer.data().data())

    def pdf(self) -> bytes:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        page = QPdfWriter(buffer)
        page.setResolution(_DPI)
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        page.setPageSize(QPageSize(self._size / _DPI, QPageSize.Unit.Inch, "", exactly))
        page.setPageMargins(QMarginsF())
        page.setTitle(self._title)
        page.setCreator("BANDOLER")
        self._paint(page)
        return bytes(buffer.data().data())

    def _paint(self, device: QImage | QSvgGenerator | QPdfWriter, scale: float = 1.0) -> None:
        bounds, width, height = self._bounds, self._size.width(), self._size.height()
        drawing = QRectF((width - bounds.width()) / 2, _MARGIN, bounds.width(), bounds.height())
        with light_colours(), QPainter(device) as painter:
            painter.scale(scale, scale)
            painter.fillRect(QRectF(0, 0, width + 1, height + 1), QColor(THEME.surface))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.save()
            painter.translate(0, _MARGIN - bounds.top())
            self._scene.paint_bands(painter, QRectF(_MARGIN / 2, 0, width - _MARGIN, 0))
            painter.restore()
            self._scene.render(painter, drawing, bounds)
            painter.translate(_MARGIN, bounds.height() + 2 * _MARGIN)
            self._legend.paint(painter)
