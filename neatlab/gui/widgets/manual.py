"""A reader for the manual, whose pages are installed with the package."""

import re
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QImage,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from neatlab.gui.models.theme import RESOURCES, Theme
from neatlab.gui.widgets.plain import named, row

DOCS = RESOURCES.parent / "docs"  # in a checkout and in an installed package alike
TOUR = "tour.md"
LESSON = "lesson.md"
READING_ORDER = (
    *(TOUR, LESSON, "games.md", "own-tasks.md", "commands.md", "python.md", "neat-python.md"),
    *("methods.md", "settings.md", "results.md", "speed.md", "published.md", "formats.md"),
    "architecture.md",
)
PICTURE_WIDTH = 760


class Manual(QDialog):
    """Lists the pages beside the open one. It stays open while the window is used."""

    def __init__(self, window: QWidget, theme: Theme) -> None:
        super().__init__(window)
        self.setWindowTitle("The neatlab manual")
        self.setObjectName("manual")
        self._theme = theme
        self._paths = [DOCS / name for name in READING_ORDER]
        self.pages = named(QListWidget(), "Pages")
        self.pages.addItems([_title_of(path) for path in self._paths])
        self.pages.setFixedWidth(theme.scaled(210))
        self.pages.setWordWrap(True)
        self.pages.currentRowChanged.connect(self._load)
        self.text = named(QTextBrowser(openLinks=False), "Page")
        self.text.anchorClicked.connect(self._follow)
        layout = row(self.pages, self.text)
        layout.setContentsMargins(6, 6, 6, 6)
        self.setLayout(layout)
        self.resize(theme.scaled(210) + PICTURE_WIDTH + 90, 680)

    def show_page(self, link: str) -> None:
        """Open a link such as "tour.md#births". Without a file's name, it is within the page."""
        name, _, anchor = link.partition("#")
        self.show()
        self.raise_()
        if name:
            self.pages.setCurrentRow(self._paths.index(DOCS / name))
        document = self.text.document()
        blocks = map(document.findBlockByNumber, range(document.blockCount()))
        headings = (block for block in blocks if block.blockFormat().headingLevel())
        heading = next((block for block in headings if anchor_of(block.text()) == anchor), None)
        top = document.documentLayout().blockBoundingRect(heading).top() - 12 if heading else 0
        self.text.moveCursor(QTextCursor.MoveOperation.End)  # lays the whole page out
        self.text.verticalScrollBar().setValue(round(top))

    def _follow(self, url: QUrl) -> None:
        if not url.isRelative():
            QDesktopServices.openUrl(url)
        elif not url.path() or DOCS / url.path() in self._paths:
            self.show_page(url.toString())
        else:
            self._show_example(DOCS / url.path())

    def _show_example(self, path: Path) -> None:
        back = self._paths[self.pages.currentRow()]
        self.pages.setCurrentRow(-1)
        code = path.read_text("utf-8")
        self._show(f"# {path.name}\n\nBack to [{_title_of(back)}]({back.name})\n\n```\n{code}```")

    def _load(self, page: int) -> None:
        if page >= 0:
            self._show(self._paths[page].read_text("utf-8"))

    def _show(self, source: str) -> None:
        document = QTextDocument(self.text, documentMargin=20, defaultFont=self.font())
        document.setMarkdown(source)
        ratio = self.devicePixelRatioF()
        for name in re.findall(r"\]\((pictures/[^)]+)\)", source):
            smooth = Qt.TransformationMode.SmoothTransformation
            picture = QImage(str(DOCS / name)).scaledToWidth(round(PICTURE_WIDTH * ratio), smooth)
            picture.setDevicePixelRatio(ratio)
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), picture)
        self._restyle(document)
        self.text.setDocument(document)

    def _restyle(self, document: QTextDocument) -> None:
        """Give the text more room than Qt's Markdown does, and let lines of code wrap."""
        for block in map(document.findBlockByNumber, range(document.blockCount())):
            cursor, style = QTextCursor(block), block.blockFormat()
            is_code = style.hasProperty(QTextFormat.Property.BlockCodeFence)
            if not (is_code or cursor.currentTable()):
                style.setTopMargin(20 if style.headingLevel() else 4 if block.textList() else 10)
                style.setBottomMargin(4 if block.textList() else 10)
            style.setNonBreakableLines(False)
            cursor.setBlockFormat(style)
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                look = table.format()
                look.setCellPadding(5)
                look.setBorderBrush(self._theme.colour("line"))
                table.setFormat(look)


def _title_of(page: Path) -> str:
    return page.read_text("utf-8").partition("\n")[0].removeprefix("# ")


def anchor_of(heading: str) -> str:
    """Return the name by which a link leads to this heading, here and on GitHub."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
