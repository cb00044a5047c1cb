"""Pure readers of pages: HTML, Markdown and PDF to sections, passages and quotes."""
