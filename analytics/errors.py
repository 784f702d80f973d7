"""The one error of analytics."""


class AnalysisError(ValueError):
    """The data or the parameters do not allow what was asked."""
