"""The kinds of association."""

# Strongest first: where rows disagree about a pair, it gets the strongest of their kinds.
KINDS = ("established", "susceptibility", "modifier", "unspecified", "provisional", "nondisease", "unsupported")
CONTRIBUTING_KINDS = ("susceptibility", "modifier")  # they bear on a disease, and do not cause it
UNSCORED_KINDS = ("provisional", "nondisease")  # unless the user asks for all kinds
UNSUPPORTED = "unsupported"  # curators looked, and found against the pair: it is never scored, and never known
