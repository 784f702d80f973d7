"""The kinds of association."""

# Strongest first: where rows disagree about a pair, it gets the strongest of their kinds.
KINDS = ("established", "susceptibility", "unspecified", "provisional", "nondisease")
UNSCORED_KINDS = ("provisional", "nondisease")
