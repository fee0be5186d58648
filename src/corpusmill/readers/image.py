"""Pictures of text: scans, photographs and screenshots."""

import math
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError

from corpusmill.readers.base import Raw, ReadParams, UnreadableError
from corpusmill.readers.ocr import require_ocr
from corpusmill.readers.pdf.layout import lay_out_sheets
from corpusmill.readers.pdf.scans import read_scan

MAX_MEGAPIXELS = 150  # A3 at 600 dots an inch has 70


def read_image(path: Path, params: ReadParams) -> Iterator[Raw]:
    sheets = []
    for number, picture in enumerate(_pictures(path), 1):
        require_ocr(params)
        sheets.append(read_scan(picture, number))
    removed: Counter[str] = Counter()
    if not (blocks := lay_out_sheets(sheets, removed)):
        raise UnreadableError("empty", "OCR found no text in the picture: remove it, or scan it more sharply")
    yield Raw(blocks, fields=dict(+removed))


def _pictures(path: Path) -> Iterator[Image.Image]:
    """Each page of a TIFF. The further frames of other formats are an animation or a preview."""
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(path)
        with image:
            for frame in ImageSequence.Iterator(image) if image.format == "TIFF" else [image]:
                if math.prod(frame.size) > MAX_MEGAPIXELS * 1_000_000:
                    raise Image.DecompressionBombError
                yield _on_white(ImageOps.exif_transpose(frame) or frame)
    except Image.DecompressionBombError:
        message = f"the picture has over {MAX_MEGAPIXELS} million pixels: scale it down, or cut it up"
        raise UnreadableError("too_large", message) from None
    except UnidentifiedImageError:
        message = "it is no picture in a known format: give it its true suffix, or save it as PNG"
        raise UnreadableError("mislabelled", message) from None
    except OSError as error:
        if "truncated" not in str(error).lower():
            raise
        raise UnreadableError("truncated", "the picture is cut off before its end: copy it again") from None


def _on_white(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):  # 16 bits, which a plain conversion clips to white
        picture = picture.convert("I").point(lambda value: value / 256)
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return picture.convert("RGB")
