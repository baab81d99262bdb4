from tests.helpers.editor import browser, edit, page, serve  # noqa: F401 (fixtures)
