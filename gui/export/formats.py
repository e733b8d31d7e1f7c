"""A picture as an image, and as the bytes of a PNG, SVG or PDF file."""

import re
from base64 import b64encode
from collections.abc import Callable
from functools import cache
from html import escape
from importlib.resources import files
from io import BytesIO
from math import sqrt

from PySide6.QtCore import QBuffer, QMarginsF, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from gui import theme
from gui.export.picture import Layer, Picture

DOTS_AN_INCH = 96  # a finer PDF would garble the plots' axes
_SHARPNESS, _MOST_PIXELS = 3.0, 8e6
_LIKE_FAMILIES = "'Source Sans 3', Calibri, Carlito, Lato, Arial, sans-serif"


def image(picture: Picture, size: QSize) -> QImage:
    """The picture fills its width."""
    made = QImage(size, QImage.Format.Format_RGBX8888)
    made.fill(theme.PAPER)
    with QPainter(made) as painter:
        painter.scale(*[size.width() / picture.size.width()] * 2)
        picture.paint(painter)
    return made


def image_for_print(picture: Picture) -> QImage:
    pixels = picture.size.width() * picture.size.height()
    return image(picture, picture.size * min(_SHARPNESS, max(sqrt(_MOST_PIXELS / pixels), 1)))


def open_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer


def pdf_writer(buffer: QBuffer, page: QPageSize, title: str) -> QPdfWriter:
    writer = QPdfWriter(buffer)
    writer.setResolution(DOTS_AN_INCH)
    writer.setPageSize(page)
    writer.setPageMargins(QMarginsF())
    writer.setTitle(title)
    writer.setCreator("Selten Lab")
    return writer


def png(made: QImage, title: str) -> bytes:
    """Slow, and for a worker to call."""
    from PIL import Image, PngImagePlugin

    file, notes = BytesIO(), PngImagePlugin.PngInfo()
    notes.add_text("Title", title)
    size, pixels = (made.width(), made.height()), made.constBits()
    Image.frombytes("RGB", size, pixels, "raw", "RGBX").save(file, "PNG", pnginfo=notes)
    return file.getvalue()


def pdf(picture: Picture, title: str) -> bytes:
    buffer, inches = open_buffer(), QSizeF(picture.size) / DOTS_AN_INCH
    page = QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
    writer = pdf_writer(buffer, page, title)
    with QPainter(writer) as painter:
        picture.paint(painter)
    return bytes(buffer.data().data())


def svg(picture: Picture, title: str) -> bytes:
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    source = svg_element(picture, title, "layer", spaces, f"<style>{font_faces()}</style>\n")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{source}'.encode()


def svg_element(picture: Picture, title: str, name: str, attributes: str, head: str = "") -> str:
    """Its ids start with `name`, so that several pictures can share a page."""
    layers = [_svg_layer(f"{name}{at}", layer) for at, layer in enumerate(picture.layers())]
    width, height = picture.size.width(), picture.size.height()
    source = (
        f'<svg {attributes} width="{width}" height="{height}" viewBox="0 0 {width} {height}">\n'
        f"<title>{escape(title)}</title>\n{''.join(layers)}</svg>\n"
    )
    source = re.sub("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", source)  # XML forbids them
    family = f'font-family="{theme.FAMILY}'
    source = source.replace(f'{family}"', f'{family}, {_LIKE_FAMILIES}"')
    return source.replace("</title>\n", f"</title>\n{head}", 1)


def _svg_layer(name: str, layer: Layer) -> str:
    """Each is made alone, since Qt misplaces the clipping of a widget that is not at the origin."""
    corner, seen, paint = layer
    buffer, writer = open_buffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    writer.setOutputDevice(buffer)
    writer.setResolution(DOTS_AN_INCH)
    writer.setSize(seen.size())
    with QPainter(writer) as painter:
        paint(painter)
    source = bytes(buffer.data().data()).decode()
    body = source[source.index("<defs>") : source.rindex("</svg>")]
    body = re.sub(r'( id="|="url\(#)', rf"\1{name}-", body)
    return (
        f'<g transform="translate({corner.x()},{corner.y()})">\n<defs><clipPath id="{name}">'
        f'<rect x="{seen.x()}" y="{seen.y()}" width="{seen.width()}" height="{seen.height()}"/>'
        f'</clipPath></defs>\n<g clip-path="url(#{name})">\n{body}</g>\n</g>\n'
    )


@cache
def font_faces() -> str:
    """So that a browser has the typeface. Other programs take the first one that is installed."""
    folder, looks = files("font_source_sans_pro") / "files", ("", "font-weight: bold;")
    return "".join(
        f"@font-face {{ font-family: '{theme.FAMILY}'; {look} src: url(data:font/ttf;base64,"
        f"{b64encode((folder / name).read_bytes()).decode()}); }}\n"
        for name, look in zip(theme.FONT_FILES, looks, strict=False)
    )


VECTORS: dict[str, Callable[[Picture, str], bytes]] = {"svg": svg, "pdf": pdf}
FORMATS = ("png", *VECTORS)
