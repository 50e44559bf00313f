"""The few things that the book's site needs and its theme does not do."""

import gc
from typing import Any

from sphinx.application import Sphinx


def drop_thebe(
    app: Sphinx, page: str, _: str, context: dict[str, Any], tree: object
) -> None:
    """Thebe (live code) is unused, and its scripts throw an error on every page."""
    for kind in ("script_files", "css_files"):
        context[kind][:] = [
            asset
            for asset in context[kind]
            if "thebe" not in f"{asset.filename} {asset.attributes}".lower()
        ]


def setup(app: Sphinx) -> dict[str, bool]:
    # Every page's tree lives to the end, so looking for garbage often only slows the build.
    gc.set_threshold(50_000)
    app.connect("html-page-context", drop_thebe, priority=900)
    return {"parallel_read_safe": True}
