"""The diagnosis: a patient against diseases as a clinician tells them apart, and against solved cases."""
