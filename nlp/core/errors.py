"""The one exception that users see."""


class UserError(Exception):
    """Bad input, told in a plain sentence.

    The template is a literal English format string, so that the page can look up its translation.
    """

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template)
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return self.template.format(**self.values)
