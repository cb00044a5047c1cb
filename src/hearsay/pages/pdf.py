"""The text of a PDF, page by page."""

import re

from hearsay.model.errors import MissingExtraError, SourceError

MAX_PAGES = 1500


def pages_of(data: bytes) -> list[str]:
    try:
        import pypdfium2
    except ImportError:
        raise SourceError(str(MissingExtraError("Reading a PDF", "pdf")), "not_configured") from None
    try:
        with pypdfium2.PdfDocument(data) as document:
            if len(document) > MAX_PAGES:
                raise SourceError(f"The PDF has more than {MAX_PAGES} pages.", "no_source")
            return [_flowing(page.get_textpage().get_text_range()) for page in document]
    except pypdfium2.PdfiumError:
        raise SourceError("The PDF is damaged or encrypted.", "no_source") from None


def _flowing(text: str) -> str:
    """Lines joined, without the page's number. PDFium marks a hyphen at a line's end with a character of its own."""
    text = re.sub(r"\A\s*\d{1,4}\s*\n|\n\s*\d{1,4}\s*\Z", "", re.sub("[\x02\ufffe]\\s*", "\u00ad", text))
    return " ".join(text.split())
