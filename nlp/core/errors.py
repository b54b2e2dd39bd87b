"""What users are told about their input."""


class Notice:
    """A plain sentence. The template is a literal English format string, so the page can translate it."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return self.template.format(**self.values)


class UserError(Notice, Exception):
    """Bad input: the one exception that users see."""
