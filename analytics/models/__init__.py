"""Fitted models: how features become scores, how weights are fitted, and the weights as data."""
