"""A user who draws and types models."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from bandoler_gui.ui.modelling.variable_dialog import VariableDialog


class Modeller:
    def __init__(self, user):
        self.user = user
        self.page = user.workspace.inspector.variable.cpt
        self.tools, self.cells = self.page.tools, self.page.model

    @property
    def model(self):
        return self.user.study.model

    def table(self, name):
        table = self.model.tables[self.model.index(name)]
        return table.reshape(-1, table.shape[-1]).tolist()

    def shown(self, line):
        return [self.cells.index(line, at).data() for at in range(self.cells.columnCount())]

    def settle(self):
        self.user.wait(lambda: self.user.study.is_idle)
        self.user.wait_for_rest()

    def begin(self):
        self.user.press("Ctrl+Shift+N")
        self.user.wait(lambda: self.model is not None)
        self.settle()

    def add(self, name, x, y):
        self.user.double_click(QPoint(x, y))
        self.user.type(f"{name}\n")
        self.settle()

    def link(self, parent, child):
        self.user.drag_arc(parent, child)
        self.settle()

    def click_cell(self, name, line=0, state=0):
        self.user.click(self.user.canvas.viewport(), self.user.node(name))
        self.settle()
        view = self.page.table
        self.user.click(
            view.viewport(), view.visualRect(self.cells.index_of((line, state))).center()
        )

    def type(self, name, keys):
        self.click_cell(name)
        self.user.type(keys)
        self.settle()

    def paste(self, name, text):
        self.click_cell(name)
        QApplication.clipboard().setText(text)
        self.user.press("Ctrl+V")
        self.settle()

    def edit(self, name):
        self.user.right_click(self.user.node(name))
        self.user.choose("Edit its")
        return self.user.dialog(VariableDialog)

    def press(self, keys):
        self.user.press(keys)
        self.settle()


@pytest.fixture
def modeller(user):
    return Modeller(user)
