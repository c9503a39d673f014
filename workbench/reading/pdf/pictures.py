"""Image files as pages: opened within limits, turned the right way up and laid on white."""

import io

from PIL import Image, ImageOps

from workbench.errors import UnreadableFileError

FORMATS = ("PNG", "JPEG", "TIFF")
# Above an A3 scan at 600 dots an inch (70 million), and far above a phone's photograph.
MOST_PIXELS = 80_000_000
# What Pillow raises for a file that ends early or contradicts itself.
DAMAGE = (OSError, SyntaxError, ValueError, EOFError, TypeError)
TOO_LARGE = f"This image has more than {MOST_PIXELS // 10**6} million pixels. Scan or save it at 300 dots an inch."


def open_picture(data: bytes) -> tuple[Image.Image, int]:
    """The image, not yet decoded, and its number of pages."""
    try:
        image = Image.open(io.BytesIO(data), formats=FORMATS)
        # The further frames of a JPEG or a PNG are previews or an animation.
        return image, getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    except Image.DecompressionBombError as error:
        raise UnreadableFileError(TOO_LARGE) from error
    except DAMAGE as error:
        raise _damaged() from error


def picture_page(image: Image.Image, page_no: int, longest_side: int) -> Image.Image:
    """One page in RGB, scaled down to fit."""
    try:
        image.seek(page_no - 1)
        if image.width * image.height > MOST_PIXELS:
            raise UnreadableFileError(TOO_LARGE)
        page = ImageOps.exif_transpose(image)
    except DAMAGE as error:
        raise _damaged() from error
    if page.mode.startswith("I;16"):
        page = page.convert("I").point(lambda level: level / 256)
    if page.has_transparency_data:
        page = Image.alpha_composite(Image.new("RGBA", page.size, "white"), page.convert("RGBA"))
    page = page.convert("RGB")
    page.thumbnail((longest_side, longest_side))
    return page


def _damaged() -> UnreadableFileError:
    return UnreadableFileError("This image is damaged or incomplete. Scan or save it again as PNG, JPEG or TIFF.")
