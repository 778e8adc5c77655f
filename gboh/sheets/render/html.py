"""HTML from the files in templates/."""

from functools import cache

from jinja2 import Environment, FileSystemLoader, ModuleLoader, StrictUndefined

from gboh import resources


@cache
def environment() -> Environment:
    """The templates, which the app for the browser brings already compiled."""
    compiled = resources.PACKAGE / "compiled"
    templates = Environment(
        loader=ModuleLoader(compiled) if compiled.is_dir() else FileSystemLoader(resources.folder("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=lambda value: "" if value is None else value,
    )
    templates.filters["kind"] = lambda block: type(block).__name__
    templates.filters["thousands"] = "{:,}".format
    return templates


def page(template: str, **values: object) -> str:
    return environment().get_template(template).render(values)
