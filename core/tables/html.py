"""Pages from the templates in resources. Whatever goes in stays text, unless it is marked safe."""

import re

from core.files import RESOURCES

_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f]")


def html_page(template: str, **values: object) -> str:
    import jinja2  # only now, so that the window starts without it

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(RESOURCES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return _CONTROLS.sub(" ", environment.get_template(template).render(values))
