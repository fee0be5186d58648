"""PDFs drawn line by line, and pictures of text."""

from io import BytesIO

from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

from corpusmill.core.text import has_han
from corpusmill.readers import ReadParams, read_file

WIDTH, HEIGHT = 595, 842
SONG = "STSong-Light"
pdfmetrics.registerFont(UnicodeCIDFont(SONG))


class Pdf:
    """Places are in points from the top left corner, and text is placed by its baseline."""

    def __init__(self, folder, **options):
        self.path = folder / "made.pdf"
        self.canvas = Canvas(str(self.path), pagesize=(WIDTH, HEIGHT), **options)

    def text(self, x, y, *lines, size=10, font=None, pitch=1.4):
        for number, line in enumerate(lines):
            self.canvas.setFont(font or (SONG if has_han(line) else "Helvetica"), size)
            self.canvas.drawString(x, HEIGHT - y - number * pitch * size, line)
        return self

    def rule(self, left, top, right, bottom):
        self.canvas.line(left, HEIGHT - top, right, HEIGHT - bottom)
        return self

    def table(self, top, rows, *, ruled=True, sides=True, left=60, width=120, height=34):
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                self.text(left + column * width + 4, top + row * height + 13, *cell.split("\n"))
        count = len(rows[0])
        for row in range(len(rows) + 1) if ruled else ():
            self.rule(left, top + row * height, left + count * width, top + row * height)
        for column in range(not sides, count + sides) if ruled else ():
            self.rule(left + column * width, top, left + column * width, top + len(rows) * height)
        return self

    def scan(self, picture):
        self.canvas.drawImage(ImageReader(picture), 0, 0, WIDTH, HEIGHT, preserveAspectRatio=True)
        return self

    def next_page(self):
        self.canvas.showPage()
        return self

    def save(self):
        self.canvas.save()
        return self.path

    def read(self, **params):
        return list(read_file(self.save(), ReadParams(**params)))

    def blocks(self):
        (document,) = self.read()
        return document.blocks

    def texts(self):
        return [block.text for block in self.blocks()]


def picture_of(*lines, size=(760, 740), mode="RGB", background="white"):
    picture = Image.new(mode, size, background)
    for number, line in enumerate(lines):
        write(picture, 40, 200 + 40 * number, line)
    return picture


def write(picture, x, y, text):
    ImageDraw.Draw(picture).text((x, y), text, fill="black", font=ImageFont.load_default(28))


def encoded(picture, file_format="PNG", **options):
    file = BytesIO()
    picture.save(file, file_format, **options)
    return file.getvalue()
